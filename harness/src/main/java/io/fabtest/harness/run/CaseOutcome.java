package io.fabtest.harness.run;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.analysis.CaseAnalyzer;
import io.fabtest.diagnosis.evidence.Evidence;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Failure.Kind;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.harness.result.Status;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on a case, and the findings behind it.
 *
 * @param providerUnavailable whether no case of this provider can run on these hosts
 */
record CaseOutcome(
    Status status, @Nullable String reason, List<Finding> findings, boolean providerUnavailable) {
  /** Besides a worker that does not start, these would end any other case of the provider too. */
  private static final Set<Kind> NO_WAY_TO_RUN =
      EnumSet.of(
          Kind.NO_PEER, Kind.PEER_NOT_FABTEST, Kind.NO_PROVIDER, Kind.NO_DEVICE, Kind.NO_ROUTE);

  /** Losing a provider or a host that has worked in this run is a failure, not a skip. */
  static CaseOutcome of(Evidence evidence, boolean providerHasRun) {
    List<Finding> findings = CaseAnalyzer.findings(evidence);
    List<Failure> failures =
        evidence.sides().stream().map(Side::failure).filter(Objects::nonNull).toList();
    if (failures.isEmpty()) {
      boolean faulty = findings.stream().anyMatch(found -> found.severity() == Severity.ERROR);
      return new CaseOutcome(faulty ? Status.FAILED : Status.PASSED, null, findings, false);
    }
    List<Failure> causes =
        failures.stream().filter(failure -> failure.kind() != Kind.STOPPED).toList();
    if (causes.stream()
        .anyMatch(cause -> cause.kind().isStartFailure() || NO_WAY_TO_RUN.contains(cause.kind()))) {
      return providerHasRun
          ? new CaseOutcome(Status.FAILED, null, findings, true)
          : new CaseOutcome(
              Status.SKIPPED, cannotRun(evidence.provider(), findings), findings, true);
    }
    Optional<Failure> noGpu =
        causes.stream().filter(cause -> cause.kind().rulesOutGpuMemory()).findFirst();
    if (noGpu.isPresent()) {
      return new CaseOutcome(Status.SKIPPED, noGpu.get().message(), findings, false);
    }
    boolean unsupported =
        !causes.isEmpty() && causes.stream().allMatch(cause -> cause.kind() == Kind.NO_MATCH);
    return unsupported
        ? new CaseOutcome(Status.SKIPPED, causes.get(0).message(), findings, false)
        : new CaseOutcome(Status.FAILED, null, findings, false);
  }

  static CaseOutcome skipped(String reason) {
    return new CaseOutcome(Status.SKIPPED, reason, List.of(), false);
  }

  CaseOutcome withFinding(Status other, Finding first) {
    return new CaseOutcome(
        other, null, Stream.concat(Stream.of(first), findings.stream()).toList(), false);
  }

  CaseOutcome withLastFindings(List<Finding> last) {
    List<Finding> all = Stream.concat(findings.stream(), last.stream()).toList();
    return new CaseOutcome(status, reason, all, providerUnavailable);
  }

  /** Adds a line to what the first finding has seen. */
  CaseOutcome withObservation(Function<Finding, String> observation) {
    if (findings.isEmpty()) {
      return this;
    }
    Finding first = findings.get(0);
    List<Finding> all = new ArrayList<>(findings);
    all.set(0, FindingCopy.of(first).alsoSeen(observation.apply(first)).build());
    return new CaseOutcome(status, reason, List.copyOf(all), providerUnavailable);
  }

  static String cannotRun(String provider, List<Finding> findings) {
    return provider
        + " cannot run"
        + findings.stream().findFirst().map(first -> ": " + first.title()).orElse("");
  }
}
