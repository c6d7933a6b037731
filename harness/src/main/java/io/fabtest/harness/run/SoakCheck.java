package io.fabtest.harness.run;

import io.fabtest.diagnosis.Draft;
import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.result.Measurement;
import io.fabtest.harness.result.PassCriteria;
import io.fabtest.harness.result.Soak;
import io.fabtest.harness.result.SoakText;
import io.fabtest.harness.result.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** Applies --max-pause to the longest pause of a case, and --min-gbps to its worst interval. */
record SoakCheck(Options options, PassCriteria criteria) {
  /** The links are sampled once a second, so an event is seen up to this much after its effect. */
  private static final double EVENT_DELAY_SECONDS = 1.5;

  private static final int MAX_EVENTS_SHOWN = 4;

  /** A limit that was missed between two times of a measurement. */
  private record Violation(Draft draft, Soak soak, double start, double end) {
    List<Soak.Event> events() {
      return soak.events().stream().filter(this::isDuring).toList();
    }

    boolean overlaps(Violation other) {
      return soak.equals(other.soak) && start < other.end && other.start < end;
    }

    private boolean isDuring(Soak.Event event) {
      boolean suspension = event.kind() == Soak.Kind.SUSPENDED;
      double lasted = suspension ? (double) event.amount() / 1000 : EVENT_DELAY_SECONDS;
      return event.seconds() >= start && event.seconds() - lasted <= end;
    }
  }

  /** An error that the case has already, such as a link flap, stays first. */
  CaseOutcome check(CaseOutcome outcome, List<Measurement> measurements) {
    if (options.has(Flag.MAX_PAUSE) && measurements.stream().allMatch(it -> it.soak() == null)) {
      Draft unchecked =
          FindingId.PERF_NOT_CHECKED
              .draft()
              .severity(Severity.WARNING)
              .seen("the test recorded no pauses, so --max-pause was not applied")
              .cause("It times its transfers itself, without BenchmarkRunner.")
              .fix("Measure with BenchmarkRunner, or leave the flag out.");
      return outcome.withLastFindings(List.of(unchecked.build()));
    }
    List<Finding> found = new ArrayList<>();
    Optional<Violation> pause = longPause(measurements);
    pause.ifPresent(it -> found.add(explain(it, outcome)));
    if (outcome.findings().stream().noneMatch(it -> it.is(FindingId.PERF_TOO_SLOW))) {
      slowInterval(measurements)
          .map(
              slow ->
                  pause.filter(slow::overlaps).isPresent()
                      ? causedBy(slow.draft(), found.get(0))
                      : explain(slow, outcome))
          .ifPresent(found::add);
    }
    if (found.isEmpty() || outcome.status() == Status.FAILED) {
      return outcome.withLastFindings(found);
    }
    found.addAll(outcome.findings());
    return new CaseOutcome(Status.FAILED, null, List.copyOf(found), false);
  }

  private Optional<Violation> longPause(List<Measurement> measurements) {
    Optional<Duration> limit = options.time(Flag.MAX_PAUSE);
    return measurements.stream()
        .max(Comparator.comparingDouble(SoakCheck::pauseOf))
        .filter(it -> limit.isPresent() && pauseOf(it) * 1000 >= (double) limit.get().toMillis())
        .map(this::paused);
  }

  private Violation paused(Measurement measured) {
    Soak soak = Objects.requireNonNull(measured.soak());
    double end = soak.longestPauseEndSeconds();
    double start = end - pauseOf(measured);
    String where = soak.longestPauseHost() == null ? "" : " on " + soak.longestPauseHost();
    Draft draft =
        FindingId.TRANSFER_PAUSED
            .draft()
            .seen(
                String.format(
                    Locale.ROOT,
                    "no %d-byte transfer completed%s for %.3f s from %s, and --max-pause is %s s",
                    measured.size(),
                    where,
                    pauseOf(measured),
                    SoakText.time(soak, start),
                    options.text(Flag.MAX_PAUSE).orElseThrow()));
    return new Violation(draft, soak, start, end);
  }

  /** Only the best size of each target has to reach the floor, but it has to in every interval. */
  private Optional<Violation> slowInterval(List<Measurement> measurements) {
    Map<String, Measurement> best = new LinkedHashMap<>();
    for (Measurement it : measurements) {
      best.merge(
          it.target(), it, BinaryOperator.maxBy(Comparator.comparingDouble(Measurement::mbPerSec)));
    }
    return best.values().stream().flatMap(it -> slowInterval(it).stream()).findFirst();
  }

  /**
   * The floor is that of one link, so a figure of many ranks is divided by the links that it fills.
   */
  private Optional<Violation> slowInterval(Measurement best) {
    Soak soak = best.soak();
    if (soak == null || soak.worstInterval() == null || soak.intervalSeconds() == null) {
      return Optional.empty();
    }
    FlowCheck.Links links = FlowCheck.links(best, options.is(Flag.OP, "write"));
    Soak.HostInterval ofHost = links.ofEachHost() == 0 ? null : soak.worstOfAHost();
    double end = ofHost == null ? soak.worstInterval().seconds() : ofHost.seconds();
    double mbPerSec =
        ofHost == null
            ? soak.worstInterval().mbPerSec() / links.inAll()
            : ofHost.mbPerSec() / links.ofEachHost();
    double gbitPerSec = mbPerSec * Byte.SIZE / 1000;
    if (!criteria.isBelowFloor(gbitPerSec)) {
      return Optional.empty();
    }
    Draft draft =
        FindingId.PERF_TOO_SLOW
            .draft()
            .seen(
                "in the interval up to %s, %d-byte transfers%s reached %s Gbit/s%s, below %s"
                    .formatted(
                        SoakText.time(soak, end),
                        best.size(),
                        ofHost == null ? "" : " on " + ofHost.host(),
                        CriteriaCheck.shown(gbitPerSec),
                        links.inAll() > 1 ? " for each NIC" : "",
                        criteria.floorText()));
    return Optional.of(new Violation(draft, soak, end - soak.intervalSeconds(), end));
  }

  /** Adds what else happened then. A stopped worker or a link that went down is the cause. */
  private static Finding explain(Violation violation, CaseOutcome outcome) {
    Draft draft = violation.draft();
    List<Soak.Event> events = violation.events();
    events.stream()
        .sorted(Comparator.comparing(event -> event.kind() == Soak.Kind.COUNTER))
        .limit(MAX_EVENTS_SHOWN)
        .forEach(
            it ->
                draft.seen("at " + SoakText.elapsed(it.seconds()) + ", " + SoakText.describe(it)));
    List<String> stopped =
        events.stream()
            .filter(event -> event.kind() == Soak.Kind.SUSPENDED)
            .map(Soak.Event::host)
            .distinct()
            .toList();
    if (!stopped.isEmpty()) {
      return draft
          .host(stopped.size() == 1 ? stopped.get(0) : null)
          .cause("A worker was stopped, as by Ctrl-Z, or its machine stood still.")
          .fix("Find what stopped the worker, and run the case again.")
          .build();
    }
    boolean linkChanged = events.stream().anyMatch(event -> event.kind() != Soak.Kind.COUNTER);
    return outcome.findings().stream()
        .filter(it -> linkChanged && (it.is(FindingId.PORT_FLAPPING) || it.is(FindingId.PORT_DOWN)))
        .findFirst()
        .map(link -> causedBy(draft, link))
        .orElseGet(draft::build);
  }

  private static Finding causedBy(Draft effect, Finding cause) {
    return FindingCopy.of(effect.build()).causedBy(cause.id()).build();
  }

  private static double pauseOf(Measurement measurement) {
    return Objects.requireNonNullElse(measurement.longestPauseSeconds(), 0.0);
  }
}
