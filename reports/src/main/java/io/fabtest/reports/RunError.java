package io.fabtest.reports;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingText;
import io.fabtest.diagnosis.Severity;
import io.fabtest.harness.result.RunResult;
import java.util.ArrayList;
import java.util.List;

/** A fault of the run itself. No case stands for it, yet no report may show green. */
record RunError(String name, String message, String text) {
  static List<RunError> of(RunResult run) {
    List<RunError> errors = new ArrayList<>();
    for (Finding finding : run.findings()) {
      if (finding.severity() == Severity.ERROR) {
        errors.add(
            new RunError(finding.id(), Cases.headline(finding), FindingText.of(List.of(finding))));
      }
    }
    Cases.cutShort(run).ifPresent(note -> errors.add(new RunError("incomplete", note, note)));
    return errors;
  }
}
