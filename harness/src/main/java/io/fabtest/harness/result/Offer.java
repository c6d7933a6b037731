package io.fabtest.harness.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One answer of {@code fi_getinfo}.
 *
 * @param endpoint msg, rdm or dgram; "other" for a type that no test uses
 * @param address its IP address, if it has one
 */
public record Offer(
    String provider,
    String endpoint,
    String fabric,
    String domain,
    @Nullable String address,
    List<String> caps,
    Limits limits) {

  /** The queues are in entries, and the rest in bytes. No limit reads as the largest long. */
  public record Limits(
      long maxMsgSize, long injectSize, long cqDataSize, long txSize, long rxSize) {}
}
