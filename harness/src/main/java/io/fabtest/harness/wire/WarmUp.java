package io.fabtest.harness.wire;

import io.fabtest.harness.Daemon;
import io.fabtest.harness.Json;
import io.fabtest.harness.result.RunResult;
import java.util.List;

/**
 * Has Jackson study the types that a process is about to need, while start-up leaves a core idle.
 */
public final class WarmUp {
  private static final List<Class<?>> DOWN = List.of(Frame.Start.class, Frame.Shared.class);
  private static final List<Class<?>> UP =
      List.of(Frame.Ready.class, Frame.Selected.class, Frame.Ended.class);

  private WarmUp() {}

  public static void supervisor() {
    start(List.of(RunResult.class), UP);
  }

  public static void worker() {
    start(UP, DOWN);
  }

  private static void start(List<Class<?>> written, List<Class<?>> read) {
    Daemon.start(
        "warm-up",
        () -> {
          written.forEach(Json.MAPPER::writerFor);
          read.forEach(Json.MAPPER::readerFor);
        });
  }
}
