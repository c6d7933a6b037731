package io.fabtest.diagnosis.host;

import java.util.List;
import java.util.Map;

/** Reads the host that this process runs on. It needs no privilege and changes nothing. */
public final class ThisHost {
  private ThisHost() {}

  public static HostFacts facts() {
    return new HostFacts("localhost", System.getProperty("os.version"), null, List.of());
  }

  /** The port and hardware error counters of a device, by name; empty if it is no RDMA device. */
  public static Map<String, Long> errorCounters(String device) {
    return Map.of();
  }
}
