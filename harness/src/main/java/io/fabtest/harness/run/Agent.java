package io.fabtest.harness.run;

import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.harness.wire.Frame;
import org.jspecify.annotations.Nullable;

/** The supervisor's end of one side: its own worker, or that of a fabtest started by hand. */
abstract sealed class Agent permits Worker, Mirror {
  final Log log = new Log();
  final Stopwatch silence = new Stopwatch();

  private @Nullable Inbox inbox;
  private boolean gone;

  /** Changes who hears it; with null nobody does. Each new listener hears of its exit. */
  final synchronized void reportTo(@Nullable Inbox listener) {
    inbox = listener;
    if (gone) {
      report(null);
    }
  }

  final synchronized void report(@Nullable Frame frame) {
    gone |= frame == null;
    if (inbox != null) {
      inbox.add(this, frame);
    }
  }

  abstract void send(Frame frame);

  /** Whether there is a process on the host yet. */
  abstract boolean isLaunched();

  /** Why its last word has come. */
  abstract Failure whyGone(boolean starting);

  /** Asks it to leave. */
  abstract void dismiss();

  /** Returns once it is gone, or all that can be done about it has been. */
  abstract void end();
}
