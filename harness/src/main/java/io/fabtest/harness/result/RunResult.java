package io.fabtest.harness.result;

import io.fabtest.diagnosis.Finding;
import java.util.List;

/**
 * The whole of results.json.
 *
 * @param version the fabtest that wrote it
 * @param planned how many cases the run meant to run; more than {@code cases} if it was cut short
 * @param findings those about the run as a whole
 */
public record RunResult(
    int format,
    String version,
    String command,
    State state,
    long startMillis,
    long durationMillis,
    int planned,
    List<Host> hosts,
    List<Finding> findings,
    List<CaseResult> cases) {

  public static final int FORMAT = 1;

  /** How far the run got. A saved {@code RUNNING} means that it is still going, or was killed. */
  public enum State {
    RUNNING,
    INTERRUPTED,
    FINISHED
  }

  public long count(Status status) {
    return cases.stream().filter(result -> result.status() == status).count();
  }
}
