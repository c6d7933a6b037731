package io.fabtest.suites.benchmark;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;

/** Both sides send windows of messages over one link. Each paces the other by what it sends. */
final class Duplex implements Loop {
  private final Link link;
  private final Shape shape;
  private final Ring out;
  private final Ring in;
  private final boolean server;
  private final boolean verified;
  private int burst;
  private long first;

  Duplex(Session session, Link link, Shape shape) {
    this.link = link;
    this.shape = shape;
    out = Ring.source(link, shape);
    in = Ring.sink(link, shape);
    server = session.isServer();
    verified = session.options().has(Flag.VERIFY);
  }

  @Override
  public void resize(int size) {
    burst = shape.burst(size, verified);
    out.resize(size, true);
    in.resize(size, true);
  }

  /** The provider holds a message that comes before its receive. */
  @Override
  public void prepare(long iterations) {}

  @Override
  public void run(long iterations) {
    for (long left = iterations; left > 0; left -= burst) {
      window((int) Math.min(burst, left));
    }
    // The client's clock runs until the server has its last window.
    if (server) {
      link.signal();
    } else {
      link.expectSignal();
      link.receives().awaitAll();
    }
  }

  private void window(int count) {
    if (verified) {
      out.fill(2 * first + (server ? count : 0), count);
    }
    in.window(0).receive(count);
    out.window(0).send(count);
    link.sends().awaitAll();
    link.receives().awaitAll();
    if (verified) {
      in.check(2 * first + (server ? 0 : count), count);
    }
    first += count;
  }
}
