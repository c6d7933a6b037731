package io.fabtest.harness.worker.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class KeptThreadsTest {
  private final KeptThreads threads = new KeptThreads("test");

  @Test
  void laterWorkGetsTheSameThread() {
    Thread first = threadOfNextWork();
    while (first.isAlive() && first.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }

    assertThat(threadOfNextWork()).isSameAs(first);
  }

  @Test
  void workThatStillRunsDoesNotHoldUpTheNext() {
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    threads.start(release::join);

    assertThat(threadOfNextWork().isDaemon()).isTrue();
    release.complete(true);
  }

  private Thread threadOfNextWork() {
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    threads.start(() -> thread.complete(Thread.currentThread()));
    return thread.join();
  }
}
