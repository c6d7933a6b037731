package io.fabtest.suites.benchmark;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.Window;
import io.fabtest.ofi.Call;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.RemoteBuffer;

/** Windows of RMA writes or reads. Data always moves from one side's source to the other's sink. */
final class OneSided implements Loop {
  private final Link link;
  private final Shape shape;
  private final Ring source;
  private final Ring sink;
  private final Ring local;
  private final RemoteBuffer target;
  private final boolean reading;
  private final boolean server;
  private final boolean verified;
  private final boolean active;
  private final boolean receivesData;
  private int burst;
  private long first;

  OneSided(Session session, Link link, Shape shape, boolean reading) {
    this.link = link;
    this.shape = shape;
    this.reading = reading;
    sink = Ring.sink(link, shape);
    source = Ring.source(link, shape);
    local = reading ? sink : source;
    target = session.peer().exchange((reading ? source : sink).area.remote(), RemoteBuffer.class);
    server = session.isServer();
    verified = session.options().has(Flag.VERIFY);
    boolean bothWays = !session.options().has(Flag.ONE_WAY);
    active = bothWays || !server;
    receivesData = bothWays || reading != server;
  }

  @Override
  public void resize(int size) {
    burst = shape.burst(size, verified);
    source.resize(size, false);
    sink.resize(size, false);
    local.aimAt(target);
  }

  @Override
  public void prepare(long iterations) {
    link.expectSignal();
  }

  @Override
  public void run(long iterations) {
    start();
    for (long left = iterations; left > 0; ) {
      int count = (int) Math.min(burst, left);
      left -= count;
      if (verified) {
        verifiedWindow(count);
      } else if (active) {
        window(count, left == 0);
      }
    }
    meet(false);
  }

  /** The server holds its own traffic back until the client's clock runs. */
  private void start() {
    if (server) {
      link.receives().awaitAll();
      link.expectSignal();
    } else {
      link.signal();
    }
  }

  private void verifiedWindow(int count) {
    source.fill(2 * first + (server ? count : 0), count);
    meet(true);
    if (active) {
      window(count, true);
    }
    meet(true);
    if (receivesData) {
      sink.check(2 * first + (server ? 0 : count), count);
    }
    first += count;
  }

  /**
   * An injected write has no completion, so a round ends with one that has: the clock waits for it.
   */
  private void window(int count, boolean last) {
    Window window = local.window(0);
    if (reading) {
      window.post(Call.READMSG, count, 0);
    } else if (verified) {
      window.post(Call.WRITEMSG, count, Fi.DELIVERY_COMPLETE);
    } else {
      Call write = window.canInject() ? Call.INJECT_WRITE : Call.WRITEMSG;
      window.post(write, last ? count - 1 : count, 0);
      if (last) {
        link.post(Call.WRITEMSG, window.get(count - 1), Fi.DELIVERY_COMPLETE);
      }
    }
    link.sends().awaitAll();
    // Injecting reads no queue, and so would leave the peer's writes waiting.
    link.receives().hasNext();
  }

  /** A barrier over the fabric. The receive for the peer's signal is always posted ahead. */
  private void meet(boolean again) {
    if (!server) {
      link.signal();
    }
    link.receives().awaitAll();
    if (again) {
      link.expectSignal();
    }
    if (server) {
      link.signal();
    }
  }
}
