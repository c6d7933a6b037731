package io.fabtest.diagnosis.analysis;

import static io.fabtest.diagnosis.FindingId.CM_REFUSED;
import static io.fabtest.diagnosis.FindingId.CM_REJECTED_CONSUMER;
import static io.fabtest.diagnosis.FindingId.COUNTERS_ERRORS;
import static io.fabtest.diagnosis.FindingId.DEVICE_NONE;
import static io.fabtest.diagnosis.FindingId.DRIVER_MISSING;
import static io.fabtest.diagnosis.FindingId.DRIVER_UNUSED;
import static io.fabtest.diagnosis.FindingId.PORT_DOWN;
import static io.fabtest.diagnosis.Severity.ERROR;
import static io.fabtest.diagnosis.Severity.NOTE;

import io.fabtest.diagnosis.Draft;
import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.FindingText;
import io.fabtest.diagnosis.ProviderName;
import io.fabtest.diagnosis.decode.Decoded;
import io.fabtest.diagnosis.evidence.Evidence;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Failure.Kind;
import io.fabtest.diagnosis.evidence.Probe;
import io.fabtest.diagnosis.evidence.Selection;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.diagnosis.host.CounterKind;
import io.fabtest.diagnosis.host.LimitsReader;
import io.fabtest.diagnosis.log.LogReader;
import io.fabtest.diagnosis.log.LogSummary;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Turns the evidence of all sides of a case into findings. */
public final class CaseAnalyzer {
  /** The failures that the fabric or the host's configuration can cause. */
  private static final Set<Kind> FABRIC_FAILURES =
      EnumSet.of(
          Kind.NO_PROVIDER,
          Kind.NO_DEVICE,
          Kind.NO_ROUTE,
          Kind.CALL,
          Kind.EQ_ERROR,
          Kind.CQ_ERROR,
          Kind.STALLED);

  /** The failures that only the last lines of the process's output can explain. */
  private static final Set<Kind> EXPLAINED_BY_LOG_TAIL =
      EnumSet.of(Kind.LAUNCH_FAILED, Kind.CRASHED);

  private static final int LOG_TAIL_LINES = 3;
  private static final Pattern CRASH_LINE = Pattern.compile("^# ( SIG[A-Z]+ |[CVJj] +\\S)");
  private static final int SEEN_LINES_AT_EACH_END = 6;

  /** The verbs provider logs these as libfabric loads, whichever provider is then used. */
  private static final Set<FindingId> LOGGED_AT_LOAD =
      EnumSet.of(DEVICE_NONE, DRIVER_MISSING, DRIVER_UNUSED, PORT_DOWN);

  private final Evidence evidence;
  private final CaseSides sides;
  private final FindingSet findings;

  private CaseAnalyzer(Evidence evidence) {
    this.evidence = evidence;
    sides = new CaseSides(evidence.sides());
    findings = new FindingSet(sides);
  }

  /**
   * The findings for a case, likeliest root cause first. An error fails even a case whose sides all
   * finished.
   */
  public static List<Finding> findings(Evidence evidence) {
    // Asked for "verbs" or "tcp", libfabric may put rxm on top, which has faults of its own.
    String provider =
        evidence.sides().stream()
            .map(Side::selection)
            .filter(Objects::nonNull)
            .map(Selection::provider)
            .filter(selected -> ProviderName.of(selected).uses("rxm"))
            .findFirst()
            .orElse(evidence.provider());
    return new CaseAnalyzer(
            new Evidence(
                provider,
                evidence.timeoutSeconds(),
                evidence.sides(),
                evidence.probes().stream().filter(probe -> !probe.kind().repeatsTheCase()).toList(),
                evidence.networks()))
        .analyze(
            evidence.probes().stream().filter(probe -> probe.kind().repeatsTheCase()).toList());
  }

  private List<Finding> analyze(List<Probe> repeats) {
    boolean fabricFailure = sides.anyEndedBy(FABRIC_FAILURES);
    StallAnalyzer stall = new StallAnalyzer(evidence, sides, findings);
    boolean connected = stall.connected();
    boolean connectFailed = !connected && sides.anyEndedBy(EnumSet.of(Kind.STALLED, Kind.EQ_ERROR));
    for (Side side : sides.all()) {
      Failure failure = side.failure();
      if (failure != null) {
        addFailure(side, failure);
      }
    }
    for (Side side : sides.all()) {
      addLog(side, fabricFailure, connectFailed);
    }
    boolean failed = sides.anyEndedBy(EnumSet.allOf(Kind.class));
    if (sides.anyEndedBy(EnumSet.complementOf(EnumSet.of(Kind.NO_MATCH, Kind.STOPPED)))) {
      ProviderName provider = ProviderName.of(evidence.provider());
      sides.all().forEach(side -> HostLimits.analyze(provider, side, findings));
    }
    new LinkEvents(sides, evidence.networks(), findings).analyze(failed);
    if (findings.firstError().isEmpty()) {
      new PacketLoss(evidence).analyze(findings, failed);
    }
    if (!failed) {
      MtuDifference.between(sides.all()).ifPresent(findings::put);
    }
    sides.all().forEach(side -> addCounters(side, failed));
    if (fabricFailure) {
      stall.analyze();
    }
    PathAnalyzer path = new PathAnalyzer(evidence, sides, findings);
    path.analyze();
    if (fabricFailure) {
      new RootCauseAnalyzer(evidence, sides, findings, connected).analyze();
    }
    new GpuAnalyzer(repeats, sides, findings).analyze();
    if (fabricFailure && SilentRanks.appliesTo(sides)) {
      findings
          .firstErrorDraft()
          .ifPresent(new SilentRanks(sides, evidence.timeoutSeconds())::nameHostOf);
    }
    path.describeRoot();
    CaseFacts facts = new CaseFacts(evidence, sides, connected);
    List<Finding> all =
        findings.inCausalOrder(draft -> facts.about(draft.host()).and(path.about(draft)));
    return sides.all().size() > 2 ? all.stream().map(CaseAnalyzer::shortened).toList() : all;
  }

  /** Hundreds of ranks may see the same. The conclusions come last, so both ends are kept. */
  private static Finding shortened(Finding it) {
    List<String> seen = new ArrayList<>(it.seen());
    if (seen.size() > 2 * SEEN_LINES_AT_EACH_END + 1) {
      List<String> middle =
          seen.subList(SEEN_LINES_AT_EACH_END, seen.size() - SEEN_LINES_AT_EACH_END);
      String omitted = "(and " + middle.size() + " more lines, from the evidence in results.json)";
      middle.clear();
      middle.add(omitted);
    }
    return FindingCopy.of(it).seen(seen).build();
  }

  private void addFailure(Side side, Failure failure) {
    Kind kind = failure.kind();
    boolean explained = sides.anyEndedBy(EnumSet.complementOf(EnumSet.of(Kind.STOPPED)));
    if (kind == Kind.STALLED || (kind == Kind.STOPPED && explained)) {
      return;
    }
    Decoded decoded = FailureDecoder.decode(evidence.provider(), failure);
    Draft draft =
        findings.seenBy(
            side, decoded.id(), kind == Kind.NO_MATCH || kind == Kind.STOPPED ? NOTE : ERROR);
    decoded.addTo(draft).seen(FailureDecoder.describe(side.host(), failure));
    if (kind == Kind.NO_MATCH) {
      draft.fix("None is needed: the case is skipped. Another provider or release may run it.");
    }
    if (kind == Kind.PEER_NOT_FABTEST) {
      draft
          .cause(
              "The other side is not fabtest. It may be a C program of fabtests, such as fi_rma_bw, or another program that uses the port.")
          .fix(
              "Run fabtest on both sides. Only `fabtest pingpong` runs against a C program: fi_pingpong. If the port is taken, give both sides another with -E=PORT.");
    }
    if (EXPLAINED_BY_LOG_TAIL.contains(kind)) {
      linesOnItsEnd(side).forEach(line -> draft.seen(side.host() + " log: " + line.strip()));
    }
  }

  /** The signal and the frame of a JVM's crash report, or else the last lines of the log. */
  private static List<String> linesOnItsEnd(Side side) {
    List<String> crash = side.log().stream().filter(CRASH_LINE.asPredicate()).distinct().toList();
    List<String> log =
        side.log().stream().filter(line -> !line.isBlank() && !LimitsReader.isLimit(line)).toList();
    List<String> lines = crash.isEmpty() ? log : crash;
    return lines.subList(Math.max(0, lines.size() - LOG_TAIL_LINES), lines.size());
  }

  private void addLog(Side side, boolean fabricFailure, boolean connectFailed) {
    for (LogSummary summary : LogReader.summaries(side.host() + " log", side.log())) {
      FindingId id = summary.id();
      boolean rejected = id == CM_REJECTED_CONSUMER || id == CM_REFUSED;
      if (LOGGED_AT_LOAD.contains(id)
          && (!ProviderName.of(evidence.provider()).isVerbs() || side.selection() != null)) {
        continue;
      }
      // rxm tries to connect again to a worker that has died.
      if (rejected && !connectFailed && sides.anyEndedBy(EnumSet.of(Kind.CRASHED))) {
        continue;
      }
      boolean harmless = !fabricFailure || (rejected && !connectFailed);
      Draft draft = summary.addTo(findings.seenBy(side, id, harmless ? NOTE : summary.severity()));
      if (rejected && harmless && !findings.hasError(id)) {
        draft
            .cause("Both rxm sides most likely connected at once, which is harmless.")
            .fix(FindingText.NO_FIX);
      }
    }
  }

  /** Tests provoke failed requests and missing receives, so those matter only after a failure. */
  private void addCounters(Side side, boolean failed) {
    boolean reported =
        findings.has(FindingId.NET_PACKET_LOSS) || findings.has(FindingId.NET_CONGESTION);
    new TreeMap<>(side.counters())
        .forEach(
            (name, change) -> {
              CounterKind kind = CounterKind.of(name);
              boolean expected =
                  kind == CounterKind.FAILED_REQUEST
                      || kind == CounterKind.NO_RECEIVE
                      || (kind == CounterKind.LOST && reported);
              if (change > 0 && !name.startsWith("tcp_") && (failed || !expected)) {
                // Only damage on its own cable points to the host that counts it.
                findings
                    .about(
                        kind == CounterKind.DAMAGE ? side.host() : sides.onlyHost(),
                        COUNTERS_ERRORS,
                        NOTE)
                    .seen(side.host() + ": " + name + " rose by " + change);
              }
            });
  }
}
