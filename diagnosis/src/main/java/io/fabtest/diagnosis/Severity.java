package io.fabtest.diagnosis;

/** How much a finding matters, worst first. */
public enum Severity {
  ERROR,
  WARNING,
  NOTE
}
