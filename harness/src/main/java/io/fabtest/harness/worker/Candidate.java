package io.fabtest.harness.worker;

import io.fabtest.diagnosis.host.HostFacts;
import io.fabtest.diagnosis.host.HostFacts.Port;
import io.fabtest.ofi.Bytes;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Info;
import java.io.IOException;
import java.math.BigInteger;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A device and address that one side could use.
 *
 * @param ip empty where the provider has another kind of address
 * @param prefix the length of its subnet's prefix
 * @param linkLayer that of its RDMA port; empty if it has none
 */
record Candidate(
    String domain, String fabric, Bytes ip, int prefix, String linkLayer, double gbitPerSec) {
  private static final int DISCARD_PORT = 9;

  static List<Candidate> of(List<Info> offers, HostFacts host) {
    Map<InetAddress, Short> prefixes = prefixes();
    return offers.stream().map(info -> of(info, host, prefixes)).toList();
  }

  private static Candidate of(Info info, HostFacts host, Map<InetAddress, Short> prefixes) {
    Optional<Port> port =
        host.devices().stream()
            .filter(device -> device.name().equals(Offers.deviceOf(info)))
            .flatMap(device -> device.ports().stream())
            .filter(Port::active)
            .findFirst();
    // verbs' datagrams use no IP address, but their port's shows which devices are joined.
    Optional<InetAddress> ip =
        info.is(EndpointType.DGRAM) && port.isPresent()
            ? addressOn(port.get(), host, prefixes.keySet())
            : SocketAddresses.ipOf(info);
    return new Candidate(
        info.domain(),
        info.fabric(),
        ip.map(address -> Bytes.of(address.getAddress())).orElse(Bytes.NONE),
        ip.map(address -> prefixes.getOrDefault(address, (short) Byte.SIZE)).orElse((short) 0),
        port.map(Port::linkLayer).orElse(""),
        port.map(Port::gbitPerSec).orElse(0.0));
  }

  private static Optional<InetAddress> addressOn(Port port, HostFacts host, Set<InetAddress> ours) {
    List<String> addresses =
        host.interfaces().stream()
            .filter(nic -> nic.name().equals(port.netdev()))
            .flatMap(nic -> nic.addresses().stream())
            .toList();
    return ours.stream().filter(ip -> addresses.contains(ip.getHostAddress())).findAny();
  }

  boolean hasIp() {
    return ip.length() > 0;
  }

  InetAddress address() {
    return SocketAddresses.ip(ip.toArray());
  }

  boolean sharesSubnetWith(Candidate other) {
    BigInteger differing = new BigInteger(ip.hex(), 16).xor(new BigInteger(other.ip.hex(), 16));
    return differing.bitLength() <= ip.length() * Byte.SIZE - prefix;
  }

  /** Whether the kernel would send from this address. Connecting a UDP socket sends nothing. */
  boolean routesTo(Candidate other) {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(other.address(), DISCARD_PORT));
      return socket.getLocalAddress().equals(address());
    } catch (IOException noRoute) {
      return false;
    }
  }

  @Override
  public String toString() {
    return hasIp() ? domain + " " + address().getHostAddress() + "/" + prefix : domain;
  }

  private static Map<InetAddress, Short> prefixes() {
    try {
      return NetworkInterface.networkInterfaces()
          .flatMap(nic -> nic.getInterfaceAddresses().stream())
          .collect(
              Collectors.toMap(
                  InterfaceAddress::getAddress,
                  InterfaceAddress::getNetworkPrefixLength,
                  (a, b) -> a));
    } catch (SocketException noInterfaceHasAnAddress) {
      return Map.of();
    }
  }
}
