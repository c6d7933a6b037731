package io.fabtest.diagnosis.doctor;

import static io.fabtest.diagnosis.FindingId.GID_ZERO;
import static io.fabtest.diagnosis.FindingId.NET_NO_IP;
import static io.fabtest.diagnosis.FindingId.NET_WRONG_PARENT;
import static io.fabtest.diagnosis.FindingId.PORT_DOWN;
import static io.fabtest.diagnosis.doctor.DeviceFinding.error;
import static java.util.Objects.requireNonNullElse;

import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.Versions;
import io.fabtest.diagnosis.evidence.Library;
import io.fabtest.diagnosis.host.HostFacts.Interface;
import io.fabtest.diagnosis.host.HostFacts.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether a port can carry traffic: its state, its addresses and its GIDs. */
final class PortChecks {
  private final HostSnapshot snapshot;
  private final RdmaPort rdmaPort;
  private final Port port;
  private final String netdev;

  PortChecks(HostSnapshot snapshot, RdmaPort rdmaPort) {
    this.snapshot = snapshot;
    this.rdmaPort = rdmaPort;
    port = rdmaPort.port();
    netdev = requireNonNullElse(port.netdev(), "the interface of " + rdmaPort.device().name());
  }

  /**
   * @param ipoibSeverity how bad it is for an InfiniBand port to have no IP address
   */
  List<DeviceFinding> faults(Severity ipoibSeverity) {
    if (!port.active()) {
      return List.of(down());
    }
    if (snapshot.listed() && (!rdmaPort.isEthernet() || port.gids().isEmpty())) {
      return List.of();
    }
    List<DeviceFinding> faults = new ArrayList<>();
    // Devices such as EFA are neither Ethernet nor InfiniBand, and need no IP address.
    if (rdmaPort.isEthernet() && rdmaPort.interfacesWithIp().isEmpty()) {
      faults.add(interfaceOnOtherParent().map(this::wrongParent).orElseGet(this::noIp));
    }
    if (rdmaPort.isInfiniband() && rdmaPort.interfacesWithIp().isEmpty()) {
      faults.add(noIpoib().atMost(ipoibSeverity));
    }
    if (rdmaPort.isEthernet() && port.gids().isEmpty()) {
      faults.add(error(GID_ZERO, rdmaPort.name(), "has only zero GIDs"));
    }
    return faults;
  }

  DeviceFinding wrongParent(Interface nic) {
    String parent =
        nic.parents().isEmpty() ? "" : ", which sits on " + String.join(", ", nic.parents());
    return error(
            NET_WRONG_PARENT,
            rdmaPort.name() + (port.netdev() == null ? "" : " (" + netdev + ")"),
            "has no GID for "
                + nic.name()
                + " ("
                + String.join(", ", nic.addresses())
                + ")"
                + parent)
        .withFix("Make " + nic.name() + ", or another macvlan, with " + netdev + " as its parent.");
  }

  /** A macvlan or pod interface that has an IP address but is on no RDMA port. */
  private Optional<Interface> interfaceOnOtherParent() {
    List<RdmaPort> all = RdmaPort.of(snapshot.facts(), null);
    return snapshot.facts().interfaces().stream()
        .filter(nic -> !nic.addresses().isEmpty())
        .filter(
            nic ->
                !rdmaPort.netdevInThisNamespace()
                    || (nic.kind() == null && !nic.parents().isEmpty()))
        .filter(nic -> all.stream().noneMatch(other -> other.carries(nic)))
        // A pod's second network, net1, sorts after its ordinary one, eth0.
        .reduce((first, later) -> later);
  }

  private DeviceFinding down() {
    DeviceFinding down = error(PORT_DOWN, rdmaPort.name(), "is " + port.state());
    if (!rdmaPort.isInfiniband()) {
      return down.withCause("The interface is down, or has no cable or link partner.")
          .withFix(
              (port.netdev() == null
                      ? "Bring its interface up"
                      : "Run `ip link set " + netdev + " up`")
                  + ", and check the cable and the switch port.");
    }
    // An InfiniBand port's state does not follow its IPoIB interface.
    String where = "-C " + rdmaPort.device().name() + " -P " + port.number();
    if (port.state().startsWith("INIT") || port.state().startsWith("ARMED")) {
      return down.withCause("The link is up, but no subnet manager has configured the port.")
          .withFix(
              "Run `sminfo "
                  + where
                  + "`. If a subnet manager answers, read its log for this port."
                  + " Start opensm only if the fabric has none: a second one can disrupt it.");
    }
    if (port.state().endsWith("Disabled")) {
      return down.withCause("The port was disabled, or its NIC does not accept the cable.")
          .withFix(
              "`mlxlink -d "
                  + rdmaPort.device().name()
                  + "` says which. `ibportstate "
                  + where
                  + " -D 0 "
                  + port.number()
                  + " enable` enables it.");
    }
    if (port.state().endsWith("LinkUp")) {
      return down.withCause(
              "The physical link is up. A virtual function's port stays down until it has GUIDs and"
                  + " the subnet manager supports virtualization.")
          .withFix(
              "For a virtual function, set `node_guid`, `port_guid` and `state auto` with `ip link"
                  + " set PF vf N`, and `virt_enabled 2` in opensm.conf. Otherwise look again:"
                  + " the link may just have come up.");
    }
    return down.withCause(
            "The port has no link: the cable, a transceiver or the switch port is at fault.")
        .withFix(
            "Run `mlxlink -d "
                + rdmaPort.device().name()
                + "`, check that the switch port is enabled, and reseat or replace the cable.");
  }

  private DeviceFinding noIp() {
    return withoutAddress()
        .withFix(
            "Give "
                + netdev
                + " an address in the peer's subnet (`ip addr add`). "
                + nativeAddressAdvice());
  }

  private DeviceFinding noIpoib() {
    String fix =
        port.netdev() == null
            ? "Run `modprobe ib_ipoib`, and give the new interface an address"
            : "Give " + netdev + ", or its P_Key child, an address";
    return withoutAddress()
        .withCause("IPoIB is not set up. On InfiniBand, only verbs;ofi_rxm needs it.")
        .withFix(
            fix
                + " in the peer's subnet, or test with `-p verbs -e msg`. "
                + nativeAddressAdvice());
  }

  private DeviceFinding withoutAddress() {
    String device = rdmaPort.device().name();
    return port.netdev() == null
        ? error(NET_NO_IP, device, "has no interface with an IP address")
        : error(NET_NO_IP, device + "'s " + netdev, "has no IP address");
  }

  /** rxm accepts native InfiniBand addresses from 2.3 on, with a port bug that 2.6.0 fixed. */
  private String nativeAddressAdvice() {
    Library library = snapshot.library();
    if (library == null) {
      return "";
    }
    String release = "libfabric " + library.version();
    if (Versions.isBefore(library.version(), "2.3")) {
      return release + " cannot run verbs;ofi_rxm without one.";
    }
    if (Versions.isBefore(library.version(), "2.6")) {
      return release
          + " tries native InfiniBand addresses instead, and is reported to hang with reject -28."
          + " If an address is impossible, try 2.6.0, which fixes a port bug in them.";
    }
    return release + " can try native InfiniBand addresses instead, but rxm's support is partial.";
  }
}
