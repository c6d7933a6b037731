package io.fabtest.suites.benchmark;

import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;

/** The client reads or writes, and waits for its own completion each time. */
final class OneAtATime extends SingleRma {
  private static final int RECEIVES = 64;

  private long size;

  OneAtATime(Session session, Link link, Shape shape) {
    super(session, link, shape, RECEIVES);
  }

  @Override
  public void resize(int bytes) {
    super.resize(bytes);
    size = bytes;
    source.fill(size, 1);
  }

  @Override
  public void prepare(long iterations) {
    if (server && op == RmaBandwidth.Op.WRITEDATA) {
      expectData(iterations);
    } else if (server) {
      link.expectSignal();
    }
  }

  @Override
  public void run(long iterations) {
    if (!server) {
      initiate(iterations);
    } else if (op == RmaBandwidth.Op.WRITEDATA) {
      for (long i = 0; i < iterations; i++) {
        takeData();
      }
    } else {
      link.receives().awaitAll();
    }
  }

  private void initiate(long iterations) {
    for (long i = 0; i < iterations; i++) {
      transfer();
      if (verified) {
        sink.check(size, 1);
        sink.fill(-1, 1);
      }
    }
    if (op != RmaBandwidth.Op.WRITEDATA) {
      link.signal();
    }
  }
}
