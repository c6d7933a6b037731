package io.fabtest.harness;

/** Background work that holds up neither other work nor the exit, even if it blocks for ever. */
public final class Daemon {
  private Daemon() {}

  public static void start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
