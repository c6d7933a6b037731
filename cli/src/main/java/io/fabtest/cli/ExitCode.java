package io.fabtest.cli;

import io.fabtest.diagnosis.Severity;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.result.Status;
import java.util.List;

/** What the command's exit status means. */
final class ExitCode {
  static final int OK = 0;
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int COULD_NOT_RUN = 3;

  private ExitCode() {}

  /** A run is green only if something ran, on every provider that was asked for by name. */
  static int of(RunResult run, List<String> askedFor) {
    if (run.count(Status.FAILED) > 0 || run.state() != RunResult.State.FINISHED) {
      return FAILED;
    }
    List<String> ran =
        run.cases().stream()
            .filter(result -> result.status() != Status.SKIPPED)
            .map(CaseResult::provider)
            .toList();
    boolean broken =
        run.findings().stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
    return ran.isEmpty() || !ran.containsAll(askedFor) || broken ? COULD_NOT_RUN : OK;
  }
}
