# The faults of FaultCampaignIT; NetworkFault describes the fields. Scripts get these variables:
#   $n, $me, $nic, $port             the host's number, address and interface, and its switch port
#   $peer_n, $peer, $peer_port       the same for the healthy host
#   $data                            an nftables match for the test's own packets
# "filter FAMILY HOOK RULE" adds an nftables rule.

# Links
- name: link set down
  onHost: ip link set $nic down
  causes: [port.down]
  blames: the-host
- name: link restarted
  onHost: ip link set $nic down; sleep 3; ip link set $nic up
  when: mid-run
  causes: [port.flapping]
  blames: the-host
- name: cable pulled
  onSwitch: ip link set $port down
  causes: [port.down]
  blames: the-host
- name: cable loose
  onSwitch: for i in 1 2 3; do ip link set $port down; ip link set $port up; done
  when: mid-run
  causes: [port.flapping]
  blames: the-host
- name: RDMA device removed
  onHost: rdma link delete rxe0 >/dev/null 2>&1 & sleep 1
  only: lab
  causes: [device.fatal, device.none]
  blames: the-host
- name: NIC unplugged
  onHost: ip link delete $nic
  only: namespaces
  when: mid-run
  causes: [device.fatal]
  blames: the-host

# Addresses
- name: address removed
  onHost: ip -4 address flush dev $nic
  causes: [net.no-ip]
  blames: the-host
- name: same address as the peer
  onHost: ip -4 address flush dev $nic; ip address add $peer/24 dev $nic
  when: before
  causes: [net.duplicate-ip]
  blames: the-host-or-nobody
- name: peer's address on another interface
  onHost: ip address add $peer/32 dev lo
  causes: [net.duplicate-ip]
  blames: the-host
- name: a third machine has the address
  onSwitch: ip address add $me/24 dev br0; for p in $port $peer_port; do bridge link set dev $p isolated on; done
  when: before
  causes: [net.duplicate-ip]
  blames: nobody
- name: address in another subnet
  onHost: ip -4 address flush dev $nic; ip address add 10.78.0.$n/24 dev $nic
  when: before
  causes: [net.no-route]
  blames: the-host-or-nobody
- name: address on a VLAN
  onHost: ip -4 address flush dev $nic; ip link add link $nic name $nic.100 up type vlan id 100; ip address add $me/24 dev $nic.100
  only: lab
  when: before
  causes: [net.vlan-mismatch]
  blames: the-host-or-nobody
- name: prefix of 32 bits
  onHost: ip -4 address flush dev $nic; ip address add $me/32 dev $nic
  # An open RoCE connection needs no route, so it goes on carrying data. Nor does a verbs client,
  # which is bound to its interface, on which IPv4 then takes the peer to be.
  harmless: &needs-no-route verbs.* (MID_RUN|client BEFORE)
  when: before
  causes: [net.no-route]
  blames: the-host

# Routes
- name: subnet route deleted
  onHost: ip route delete 10.77.0.0/24
  # RoCE keeps to its interface, on which IPv4 then takes the peer to be.
  only: namespaces
  causes: [net.no-route]
  blames: the-host
- name: blackhole route
  onHost: ip route add blackhole $peer
  harmless: *needs-no-route
  causes: [net.no-route]
  blames: the-host
- name: policy rule prohibits the peer
  onHost: ip rule add to $peer prohibit
  harmless: *needs-no-route
  causes: [net.no-route]
  blames: the-host
- name: route by a dead gateway
  onHost: ip route add $peer via 10.77.0.254
  causes: [net.no-route]
  blames: the-host
- name: route out of another interface
  onHost: ip link add spare up type bridge; ip route add $peer dev spare
  only: namespaces
  causes: [net.no-route]
  blames: the-host

# Neighbours
- name: stale permanent neighbour
  onHost: ip neighbour replace $peer lladdr 02:00:00:00:00:99 dev $nic
  when: before
  causes: [net.wrong-neighbour]
  blames: the-host
- name: ARP turned off
  onHost: ip link set $nic arp off
  when: before
  causes: [net.wrong-neighbour]
  blames: the-host
- name: switch port out of the VLAN
  onSwitch: ip link set $port nomaster
  causes: [net.no-neighbour, net.ip-blocked]
  blames: nobody
- name: qdisc drops everything
  onHost: tc qdisc add dev $nic root pfifo limit 0
  causes: [net.no-neighbour, net.ip-blocked]
  blames: the-host

# IP
- name: firewall drops what arrives
  onHost: filter inet input "iifname $nic drop"
  causes: [net.ip-blocked]
  blames: the-host
- name: firewall drops what leaves
  onHost: filter inet output "oifname $nic drop"
  causes: [net.ip-blocked]
  blames: the-host
- name: firewall rejects what arrives
  onHost: filter inet input "iifname $nic reject"
  causes: [net.ip-blocked]
  blames: the-host
- name: switch drops IP to the host
  onSwitch: nft "add table netdev t; add chain netdev t c { type filter hook ingress device $peer_port priority 0; }; add rule netdev t c meta protocol ip drop"
  causes: [net.ip-blocked]
  blames: nobody
- name: most packets lost on arrival
  onHost: filter inet input "iifname $nic numgen inc mod 10 < 7 drop"
  causes: [net.packet-loss]
  blames: the-host

# MTU
- name: switch port with a small MTU
  onSwitch: ip link set $port mtu 1300
  causes: [net.mtu-mismatch]
  blames: nobody
- name: NIC with a small MTU
  onHost: ip link set $nic mtu 1500
  only: lab
  when: before
  causes: [net.mtu-mismatch]
  blames: the-host
- name: firewall drops large packets
  onHost: filter inet input "iifname $nic meta length > 1000 drop"
  causes: [net.mtu-mismatch]
  blames: the-host

# The test's own packets
- name: firewall drops the protocol on arrival
  onHost: filter inet input "iifname $nic $data drop"
  causes: [net.ip-blocked, net.rdma-blocked]
  blames: the-host
- name: firewall drops the protocol as it leaves
  onHost: filter inet output "oifname $nic $data drop"
  causes: [net.ip-blocked, net.rdma-blocked]
  blames: the-host

# These ten were written after the method, to test it on faults that it was not built for.
- name: ARP filtered
  onHost: filter arp input drop
  when: before
  causes: [net.no-neighbour]
  blames: the-host-or-nobody
- name: same MAC address as the peer
  onHost: ns=$(ip netns identify); ip link set $nic address $(ip netns exec ${ns%$n}$peer_n cat /sys/class/net/$nic/address)
  only: namespaces
  when: before
  causes: [net.wrong-neighbour]
  blames: the-host-or-nobody
- name: NIC joins a bridge without its address
  onHost: ip link add br9 up type bridge; ip link set $nic master br9
  # A connection that is open goes on working.
  when: before
  causes: [net.no-neighbour, net.ip-blocked]
  blames: the-host
- name: IPsec policy blocks the peer
  onHost: ip xfrm policy add dst $peer dir out action block
  only: namespaces
  causes: [net.ip-blocked, net.no-route]
  blames: the-host
- name: firewall lets only the handshake in
  onHost: filter inet input "iifname $nic tcp flags & syn == 0 drop"
  only: namespaces
  causes: [net.ip-blocked]
  blames: the-host
- name: NAT rewrites the destination
  # NAT sees only a connection's first packet, which the client sends and the server receives.
  onHost: |
    nft "add table ip t; add chain ip t sent { type nat hook output priority 0; }; add rule ip t sent ip daddr $peer dnat to 10.77.0.99"
    nft "add chain ip t received { type nat hook prerouting priority 0; }; add rule ip t received ip saddr $peer dnat to 10.77.0.99"
  when: before
  causes: [net.ip-blocked, net.rdma-blocked]
  blames: the-host
- name: switch corrupts the payload
  onSwitch: nft "add table netdev t; add chain netdev t c { type filter hook ingress device $port priority 0; }; add rule netdev t c meta length > 1000 @th,4000,8 set 0x55"
  causes: [data.corrupt]
  blames: nobody
- name: cable works in one direction
  onSwitch: nft "add table netdev t; add chain netdev t c { type filter hook ingress device $port priority 0; policy drop; }"
  causes: [net.no-neighbour, net.ip-blocked]
  blames: nobody
- name: address changed
  onHost: ip -4 address flush dev $nic; ip address add 10.77.0.5$n/24 dev $nic
  when: mid-run
  causes: [net.no-ip]
  blames: the-host
- name: no free ports
  onHost: echo 40000 40001 >/proc/sys/net/ipv4/ip_local_port_range; echo 40000-40001 >/proc/sys/net/ipv4/ip_local_reserved_ports
  only: namespaces
  when: before
  causes: [addr.in-use, host.limit]
  blames: the-host
