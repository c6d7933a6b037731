package io.fabtest.harness.result;

/** The verdict on a case. */
public enum Status {
  PASSED,
  FAILED,
  SKIPPED,
  EXPECTED_FAILURE
}
