package io.fabtest.diagnosis.analysis;

import static io.fabtest.diagnosis.host.CounterKind.CONGESTION;
import static io.fabtest.diagnosis.host.CounterKind.DAMAGE;
import static io.fabtest.diagnosis.host.CounterKind.LOST;
import static io.fabtest.diagnosis.host.CounterKind.NO_RECEIVE;
import static io.fabtest.diagnosis.host.CounterKind.SENT;

import io.fabtest.diagnosis.Draft;
import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.evidence.Evidence;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Probe;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.diagnosis.host.CounterKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Tells packet loss from congestion. Both make a sender resend, so a probe afterwards sends one
 * message at a time: what that loses too, the test's own load did not cause.
 */
public final class PacketLoss {
  /** A single packet may be lost while a connection is set up or closed. */
  private static final long MIN_LOST = 2;

  /**
   * One lost packet in this many is worth a probe. RDMA resends whole windows, and suffers more.
   */
  private static final long TCP_ONE_IN = 1_000;

  private static final long RDMA_ONE_IN = 10_000;

  /** With a clean probe, this is more than the retries of a request that fails on purpose. */
  private static final long MIN_LOST_UNCONFIRMED = 20;

  /**
   * TCP takes reordering for loss, and then resends 64 KiB at a time. On busy CPUs a healthy veth
   * shows a few such blocks.
   */
  private static final long TCP_MIN_LOST_UNCONFIRMED = 200;

  private static final long TCP_ONE_IN_UNCONFIRMED = 100;

  /** Round trips that grew by this much show a full queue on the path. */
  private static final long QUEUE_DELAY_MICROS = 500;

  private final Evidence evidence;
  private final CaseSides sides;
  private final List<Side> losing;

  public PacketLoss(Evidence evidence) {
    this.evidence = evidence;
    sides = new CaseSides(evidence.sides());
    losing = sides.all().stream().filter(PacketLoss::isLosing).toList();
  }

  /** Whether enough packets were lost to ask why. */
  public boolean needsProbe() {
    return !losing.isEmpty();
  }

  /** Warns only in a case with no error, since a failure makes senders resend too. */
  void analyze(FindingSet findings, boolean failed) {
    Optional<Probe> probe =
        evidence.probes().stream().filter(each -> each.kind() == Probe.Kind.ROUND_TRIPS).findAny();
    boolean confirmed =
        probe.filter(each -> each.packetsLost() >= MIN_LOST || isStalled(each)).isPresent();
    boolean queued =
        total(sides.all(), CONGESTION) > 0
            || losing.stream()
                .flatMap(side -> side.lastSample().stream())
                .anyMatch(sample -> sample.queueDelayMicros() >= QUEUE_DELAY_MICROS);
    boolean unexplained =
        !queued
            && total(sides.all(), NO_RECEIVE) == 0
            && losing.stream().anyMatch(PacketLoss::isLosingMany);
    List<Side> damaged =
        sides.all().stream().filter(side -> total(List.of(side), DAMAGE) > 0).toList();
    boolean warns = needsProbe() && (confirmed || unexplained || !damaged.isEmpty());
    if (warns) {
      String host = damaged.size() == 1 ? damaged.get(0).host() : null;
      Draft draft =
          describe(findings.about(host, FindingId.NET_PACKET_LOSS, Severity.WARNING), probe);
      addCounters(draft, DAMAGE);
      draft.means(
          host == null ? "Nothing points to either host, so the fault may lie between them." : "");
      draft.means(confirmed ? "The path loses packets even with no load." : "");
    }
    // Retransmissions also raise TCP's round-trip time, and a failed case gets no probe.
    if (total(sides.all(), CONGESTION) > 0 || (needsProbe() && queued && !warns && !failed)) {
      Draft draft = findings.about(null, FindingId.NET_CONGESTION, Severity.NOTE);
      addCounters(warns ? draft : describe(draft, probe), CONGESTION);
    }
  }

  private Draft describe(Draft draft, Optional<Probe> probe) {
    for (Side side : losing) {
      long sent = total(List.of(side), SENT);
      long lost = total(List.of(side), LOST);
      draft.seen(
          String.format(
              Locale.ROOT,
              "%s to %s: %d of %d packets were lost (%.2f%%)",
              sides.name(side),
              Objects.requireNonNullElse(sides.peerHost(side), "its peers"),
              lost,
              sent,
              100.0 * (double) lost / (double) sent));
    }
    probe.ifPresent(
        after ->
            draft.seen(
                "afterwards, with one message under way at a time, "
                    + (isStalled(after)
                        ? "nothing got through"
                        : after.packetsLost() + " of " + after.packetsSent() + " were lost")));
    return draft;
  }

  private void addCounters(Draft draft, CounterKind kind) {
    for (Side side : sides.all()) {
      side.lastSample()
          .map(sample -> sample.of(kind))
          .orElse(Map.of())
          .forEach((name, rise) -> draft.seen(side.host() + ": " + name + " rose by " + rise));
    }
  }

  private static boolean isStalled(Probe probe) {
    return probe.failures().stream().anyMatch(failure -> failure.kind() == Failure.Kind.STALLED);
  }

  private static boolean isLosing(Side side) {
    long sent = total(List.of(side), SENT);
    long lost = total(List.of(side), LOST);
    return sent > 0 && lost >= MIN_LOST && lost * (isTcp(side) ? TCP_ONE_IN : RDMA_ONE_IN) >= sent;
  }

  private static boolean isLosingMany(Side side) {
    long lost = total(List.of(side), LOST);
    return isTcp(side)
        ? lost >= TCP_MIN_LOST_UNCONFIRMED
            && lost * TCP_ONE_IN_UNCONFIRMED >= total(List.of(side), SENT)
        : lost >= MIN_LOST_UNCONFIRMED;
  }

  private static boolean isTcp(Side side) {
    return side.lastSample().stream()
        .anyMatch(last -> last.counters().containsKey("tcp_segments_sent"));
  }

  /** The sum of the counters of one kind, over the whole case. */
  public static long total(List<Side> sides, CounterKind kind) {
    return sides.stream()
        .flatMap(side -> side.lastSample().stream())
        .mapToLong(sample -> sample.total(kind))
        .sum();
  }
}
