package io.fabtest.suites.benchmark;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.ofi.Transfer;

/** The client sends windows of transfers, and the server acknowledges each window. */
abstract class Stream implements Loop {
  final Link link;
  final Ring ring;
  final boolean server;
  final boolean verified;

  private final Shape shape;
  private int burst;

  /** How many transfers earlier windows held: the number of this window's first. */
  private long first;

  private long window;

  Stream(Session session, Link link, Shape shape, boolean receiving) {
    this.link = link;
    this.shape = shape;
    ring = new Ring(link, shape);
    server = receiving;
    verified = session.options().has(Flag.VERIFY);
  }

  /** Client: posts a numbered transfer. */
  abstract void send(Transfer transfer, long number);

  /** Server: makes ready for one. */
  abstract void expect(Transfer transfer);

  /** Server: takes one of the {@code count} that are numbered from {@code first}. */
  abstract void take(long first, int count);

  @Override
  public void resize(int size) {
    burst = shape.burst(size, verified);
  }

  @Override
  public final void prepare(long iterations) {
    if (server) {
      expectWindow(window, countOf(iterations));
    }
  }

  @Override
  public final void run(long iterations) {
    for (long left = iterations; left > 0; window++) {
      int count = countOf(left);
      left -= count;
      if (server) {
        receiveWindow(count, countOf(left));
      } else {
        sendWindow(count);
      }
      first += count;
    }
  }

  private void sendWindow(int count) {
    if (verified) {
      ring.fill(first, count);
    }
    link.expectSignal();
    for (int n = 0; n < count; n++) {
      send(ring.transfer(window, n), first + n);
    }
    link.sends().awaitAll();
    link.receives().awaitAll();
  }

  /** Replaces each receive as it completes, so that the acknowledgement waits for nothing. */
  private void receiveWindow(int count, int following) {
    for (int n = 0; n < count; n++) {
      take(first, count);
      if (n < following && !verified) {
        expect(ring.transfer(window + 1, n));
      }
    }
    if (verified) {
      ring.check(first, count);
      expectWindow(window + 1, following);
    }
    link.signal();
  }

  private void expectWindow(long ofWindow, int count) {
    for (int n = 0; n < count; n++) {
      expect(ring.transfer(ofWindow, n));
    }
  }

  private int countOf(long left) {
    return (int) Math.min(burst, left);
  }
}
