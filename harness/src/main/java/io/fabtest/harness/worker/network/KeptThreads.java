package io.fabtest.harness.worker.network;

import io.fabtest.harness.util.DaemonThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Threads that never start or end while the caller opens or closes a domain. A thread calls mmap as
 * it starts and ends, and crashes if libfabric's registration cache is patching mmap just then.
 */
final class KeptThreads {
  private final Executor threads;

  KeptThreads(String name) {
    threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            Long.MAX_VALUE,
            TimeUnit.NANOSECONDS,
            new SynchronousQueue<>(),
            work -> DaemonThreads.create(name, work));
  }

  /** Returns once the work has its thread. The thread is kept for later work. */
  void start(Runnable work) {
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    threads.execute(
        () -> {
          started.complete(true);
          work.run();
        });
    started.join();
  }
}
