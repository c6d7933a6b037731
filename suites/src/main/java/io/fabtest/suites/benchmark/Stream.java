package io.fabtest.suites.benchmark;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.Window;
import io.fabtest.ofi.Attr;

/**
 * The client sends windows of transfers, and the server acknowledges each window. Each side gets
 * later windows ready while it would otherwise wait for the other.
 */
abstract class Stream implements Loop {
  final Link link;
  final Ring ring;

  private final Shape shape;
  private final boolean server;
  private final boolean verified;

  /** Whether the receives of two windows fit the queue, and may share their buffers. */
  private final boolean twoAhead;

  private int burst;

  /** How many transfers earlier windows held: the number of this window's first. */
  private long first;

  private long window;

  Stream(Session session, Link link, Shape shape) {
    this.link = link;
    this.shape = shape;
    server = session.isServer();
    ring = server ? Ring.sink(link, shape) : Ring.source(link, shape);
    verified = session.options().has(Flag.VERIFY);
    twoAhead = !verified && 2L * shape.window() < session.info().get(Attr.RX_SIZE);
  }

  /** Client: numbers a window's transfers from {@code first}, some time before they are sent. */
  void label(Window window, long first, int count) {}

  abstract void send(Window window, int count);

  /** Server: makes ready for a window. */
  abstract void expect(Window window, int count);

  /** Server: takes the window of {@code count} that are numbered from {@code first}. */
  abstract void take(long first, int count);

  @Override
  public void resize(int size) {
    burst = shape.burst(size, verified);
  }

  @Override
  public final void prepare(long iterations) {
    if (!server) {
      labelWindow(window, first, iterations);
      return;
    }
    expectWindow(window, iterations);
    if (twoAhead) {
      expectWindow(window + 1, iterations - burst);
    }
  }

  @Override
  public final void run(long iterations) {
    for (long left = iterations; left > 0; window++) {
      int count = countOf(left);
      left -= count;
      if (server) {
        receiveWindow(count, left);
      } else {
        sendWindow(count, left);
      }
      first += count;
    }
  }

  private void sendWindow(int count, long left) {
    if (verified) {
      ring.fill(first, count);
    }
    link.expectSignal();
    send(ring.window(window), count);
    labelWindow(window + 1, first + count, left);
    link.sends().awaitAll();
    link.receives().awaitAll();
  }

  /** The next window's receives are always there before the acknowledgement leaves. */
  private void receiveWindow(int count, long left) {
    take(first, count);
    if (verified) {
      ring.check(first, count);
    }
    if (twoAhead) {
      link.signal();
      expectWindow(window + 2, left - burst);
    } else {
      expectWindow(window + 1, left);
      link.signal();
    }
  }

  private void labelWindow(long ofWindow, long from, long left) {
    label(ring.window(ofWindow), from, countOf(left));
  }

  private void expectWindow(long ofWindow, long left) {
    expect(ring.window(ofWindow), countOf(left));
  }

  private int countOf(long left) {
    return (int) Math.max(0, Math.min(burst, left));
  }
}
