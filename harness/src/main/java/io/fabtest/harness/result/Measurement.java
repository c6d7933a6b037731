package io.fabtest.harness.result;

import org.jspecify.annotations.Nullable;

/**
 * One size of a benchmark, in fabtests' units.
 *
 * @param mbPerSec decimal megabytes a second
 * @param usecPerXfer microseconds a transfer; a ping-pong iteration is two transfers
 * @param linkShare the share of the port's rate, from 0 to 1, where sysfs gives a rate
 */
public record Measurement(
    long size,
    long iterations,
    double seconds,
    double mbPerSec,
    double usecPerXfer,
    double gbitPerSec,
    double messagesPerSec,
    Direction direction,
    @Nullable Latency latency,
    @Nullable Double linkShare) {

  /** Which way the measured bytes went. */
  public enum Direction {
    CLIENT_TO_SERVER,
    SERVER_TO_CLIENT,
    /** Both sides transferred at once; the figures count one side's bytes. */
    BOTH_WAYS,
    PING_PONG,
    /** The results file that this was read from does not say. */
    UNKNOWN
  }

  /** Percentiles of half a round trip, in microseconds. */
  public record Latency(double p50, double p99, double p999, double max) {}
}
