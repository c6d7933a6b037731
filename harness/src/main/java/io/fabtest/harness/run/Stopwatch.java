package io.fabtest.harness.run;

/** Time since something last happened. */
final class Stopwatch {
  private volatile long since = System.nanoTime();

  void restart() {
    since = System.nanoTime();
  }

  long millis() {
    return (System.nanoTime() - since) / 1_000_000;
  }

  boolean isPast(double seconds) {
    return millis() > seconds * 1000;
  }
}
