package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("lab")
class LabGuestsIT {

  @Test
  void resetUndoesEveryKindOfFault() {
    String describe =
        """
        rdma link; ip -4 -brief address; cat /sys/class/net/eth0/mtu
        nft list ruleset; ip netns; ls /etc/libibverbs.d""";
    String healthy = Lab.on("node1", describe).run().exited(0).stdout();
    String faults =
        """
        nft 'add table inet t; add chain inet t c { type filter hook input priority 0; }'
        nft add rule inet t c udp dport 4791 drop
        ip link add other type dummy
        ip link add near type veth peer name far
        ip netns add pod
        ip link add net1 link other netns pod type macvlan
        mount --bind "$(mktemp -d)" /etc/libibverbs.d
        prlimit --memlock=65536 setpriv --bounding-set -ipc_lock true
        ip address flush dev eth0
        ip link set eth0 mtu 1500 down""";
    try {
      Lab.on("node1", faults).run().exited(0);
    } finally {
      Lab.reset();
    }

    assertThat(healthy).contains("rxe0/1 state ACTIVE", "10.77.0.1/24", "rxe.driver");
    assertThat(Lab.on("node1", describe).run().exited(0).stdout()).isEqualTo(healthy);
  }

  @Test
  void aGuestsWritesStayInTheGuest() {
    String file = Fabtest.CHECKOUT.resolve("written-in-a-guest").toString();

    Lab.on("node2", "touch \"$(cat)\"").stdin(file).run().exited(0);

    assertThat(Fabtest.CHECKOUT.resolve(file)).doesNotExist();
  }
}
