package io.fabtest.harness.execution;

import io.fabtest.diagnosis.host.CounterKind;
import io.fabtest.diagnosis.host.LinkSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides whether a case moves only at the pace of a retransmission timer. A message may then
 * arrive every few seconds, which prevents a stall, and the case would take hours. Unlike the
 * {@link SlowdownDetector}, this needs no earlier, faster rate to compare with.
 */
final class HeavyLossDetector {
  /** At least one packet in this many is lost. */
  static final int ONE_IN = 5;

  private static final int MIN_LOST = 5;

  /** A congested or slow link loses packets too, but carries more than this. */
  private static final int MAX_PACKETS_PER_SECOND = 10;

  /** A receiver sends few packets however fast its data arrives, so the bytes count too. */
  private static final int MAX_BYTES_PER_SECOND = 20_000;

  /** One worker's totals when it reported a loss, and the bytes that all workers had received. */
  private record Totals(long millis, long sent, long lost, long bytes) {
    Totals since(Totals earlier) {
      return new Totals(
          millis - earlier.millis, sent - earlier.sent, lost - earlier.lost, bytes - earlier.bytes);
    }
  }

  private final long timeoutMillis;
  private final long[] interfaceBytes;
  private final List<List<Totals>> losses;
  private boolean detected;

  HeavyLossDetector(int workers, int timeoutSeconds) {
    timeoutMillis = timeoutSeconds * 1000L;
    interfaceBytes = new long[workers];
    losses = Stream.<List<Totals>>generate(ArrayList::new).limit(workers).toList();
  }

  void onInterfaceBytes(int index, long bytes) {
    interfaceBytes[index] = bytes;
  }

  void onSample(int index, LinkSample sample, long now) {
    List<Totals> earlier = losses.get(index);
    long lost = sample.total(CounterKind.LOST);
    if (lost <= (earlier.isEmpty() ? 0 : earlier.get(earlier.size() - 1).lost())) {
      return;
    }
    Totals latest =
        new Totals(now, sample.total(CounterKind.SENT), lost, Arrays.stream(interfaceBytes).sum());
    earlier.add(latest);
    while (earlier.size() > 1 && isEnoughToJudge(latest.since(earlier.get(1)))) {
      earlier.remove(0);
    }
    Totals recent = latest.since(earlier.get(0));
    detected |=
        isEnoughToJudge(recent)
            && recent.sent() > 0
            && recent.lost() * ONE_IN >= recent.sent()
            && recent.sent() * 1000 < MAX_PACKETS_PER_SECOND * recent.millis()
            && recent.bytes() * 1000 < MAX_BYTES_PER_SECOND * recent.millis();
  }

  boolean isDetected() {
    return detected;
  }

  private boolean isEnoughToJudge(Totals recent) {
    return recent.millis() >= timeoutMillis && recent.lost() >= MIN_LOST;
  }
}
