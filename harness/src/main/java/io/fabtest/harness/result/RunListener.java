package io.fabtest.harness.result;

/** Follows a run as it goes. Calls come from one thread at a time. */
public interface RunListener {

  /** Case {@code number} of {@code total}, counted from 1, begins. */
  default void started(int number, int total, String provider, String name) {}

  /** The current case finished one size. */
  default void measured(Measurement measurement) {}

  default void finished(CaseResult result) {}
}
