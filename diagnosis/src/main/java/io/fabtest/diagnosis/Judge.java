package io.fabtest.diagnosis;

import io.fabtest.diagnosis.evidence.Evidence;
import java.util.List;

/** Draws findings from both sides of a case together. */
public final class Judge {
  private Judge() {}

  /** The findings for a case, likeliest root cause first. */
  public static List<Finding> findings(Evidence evidence) {
    return List.of();
  }
}
