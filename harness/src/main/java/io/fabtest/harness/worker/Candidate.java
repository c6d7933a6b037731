package io.fabtest.harness.worker;

import io.fabtest.ofi.Bytes;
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
import java.util.stream.Collectors;

/**
 * A device and address that one side could use.
 *
 * @param ip empty where the provider has another kind of address
 * @param prefix the length of its subnet's prefix
 */
record Candidate(String domain, String fabric, Bytes ip, int prefix) {
  private static final int DISCARD_PORT = 9;

  static List<Candidate> of(List<Info> offers) {
    Map<InetAddress, Short> prefixes = prefixes();
    return offers.stream()
        .map(
            info ->
                SocketAddresses.ipOf(info)
                    .map(
                        ip ->
                            new Candidate(
                                info.domain(),
                                info.fabric(),
                                Bytes.of(ip.getAddress()),
                                prefixes.getOrDefault(ip, (short) Byte.SIZE)))
                    .orElseGet(() -> new Candidate(info.domain(), info.fabric(), Bytes.NONE, 0)))
        .toList();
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
