package io.fabtest.harness.run;

import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Failure.Kind;
import io.fabtest.diagnosis.evidence.Role;
import io.fabtest.harness.Version;
import io.fabtest.harness.Words;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.wire.Frame;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One role's worker, from its launch until it is ready for cases or known never to be. */
final class Member {
  /** Lets a launcher that times out at our limit say so itself. */
  private static final int LAUNCH_SLACK_SECONDS = 2;

  /** A JVM starts slowly from a cold network file system, or on an emulated CPU. */
  private static final int START_SLACK_SECONDS = 15;

  private static final int LONGEST_START_SECONDS = 120;

  Role role;
  final Seat seat;

  @Nullable Worker worker;
  Frame.@Nullable Ready ready;
  @Nullable Failure failure;

  /** The options that only this side gets. */
  Options own = Options.NONE;

  private final int timeoutSeconds;
  private final Stopwatch age = new Stopwatch();

  Member(Site site, Role role, Map<String, String> defaults, Inbox inbox) {
    this.role = role;
    this.seat = site.seat(role);
    this.timeoutSeconds = site.timeoutSeconds();
    try {
      worker = new Worker(site, seat, defaults, inbox);
    } catch (IOException e) {
      failure = Failure.of(Kind.LAUNCH_FAILED, String.valueOf(e.getMessage()));
    }
  }

  boolean isStarting() {
    return ready == null && failure == null;
  }

  void hear(Inbox.Word word) {
    if (word.from() != worker || failure != null) {
      return;
    }
    if (word.frame() == null) {
      failure = whyExited(word.from());
    } else if (word.frame() instanceof Frame.Greeting greeting
        && !greeting.version().equals(Version.CURRENT)) {
      failure =
          Failure.of(
              Kind.VERSION_DIFFERS,
              "%s runs fabtest %s; this is %s"
                  .formatted(seat.name(), greeting.version(), Version.CURRENT));
    } else if (word.frame() instanceof Frame.Ready frame) {
      ready = frame;
      failure = frame.failure();
    }
  }

  void checkDeadline() {
    if (worker == null || !isStarting()) {
      return;
    }
    if (!worker.isLaunched() && age.isPast(timeoutSeconds + LAUNCH_SLACK_SECONDS)) {
      failure =
          Failure.of(Kind.LAUNCH_FAILED, launcher() + " gave no shell in " + timeoutSeconds + " s");
    } else if (worker.silence.isPast(timeoutSeconds + START_SLACK_SECONDS)
        || age.isPast(timeoutSeconds + LONGEST_START_SECONDS)) {
      failure =
          Failure.of(
              Kind.UNRESPONSIVE, "the worker was not ready after " + age.millis() / 1000 + " s");
    }
  }

  private Failure whyExited(Worker exited) {
    int status = exited.exitStatus();
    if (!exited.isLaunched()) {
      return died(Kind.LAUNCH_FAILED, launcher() + " exited with status " + status, status);
    }
    String program = exited.script.command().get(0);
    boolean absent = status == WorkerScript.NOT_FOUND || status == WorkerScript.NOT_EXECUTABLE;
    if (isStarting() && (status == WorkerScript.NO_JAVA || (absent && program.endsWith("/java")))) {
      return died(Kind.JAVA_MISSING, program + " found no Java 17 or later", status);
    }
    return isStarting() && absent
        ? died(Kind.FABTEST_MISSING, "cannot run " + program, status)
        : died(Kind.CRASHED, "the worker exited with status " + status, status);
  }

  private String launcher() {
    return "'" + Words.join(seat.shell(timeoutSeconds)) + "'";
  }

  private static Failure died(Kind kind, String message, int status) {
    return new Failure(kind, message, null, status, 0, null, 0, List.of());
  }
}
