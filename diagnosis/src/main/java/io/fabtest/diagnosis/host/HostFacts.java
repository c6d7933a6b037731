package io.fabtest.diagnosis.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether RDMA can work on a host.
 *
 * @param memlockBytes how much memory this process may pin; null if there is no limit
 */
public record HostFacts(
    String hostname, String kernel, @Nullable Long memlockBytes, List<Device> devices) {

  /** An RDMA device. */
  public record Device(
      String name,
      @Nullable String model,
      @Nullable String firmware,
      @Nullable Integer numaNode,
      List<Port> ports) {}

  /** A port of an RDMA device. */
  public record Port(
      int number,
      boolean active,
      String linkLayer,
      @Nullable Double gbitPerSec,
      @Nullable String netdev,
      @Nullable Integer mtu) {}
}
