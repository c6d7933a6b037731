package io.fabtest.suites.benchmark;

import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Pattern;
import io.fabtest.harness.worker.Session;
import io.fabtest.ofi.Buffer;
import java.util.function.BooleanSupplier;

/** Each side writes once the other's write has shown: by its CQ data, or else by its last byte. */
final class WriteRally extends SingleRma {
  private static final int MARKS = 255;

  private final Session session;
  private final int prefix;
  private final boolean marked;
  private final BooleanSupplier markArrived = this::hasMark;
  private Buffer out;
  private Buffer in;
  private int last;

  /** Counts the writes of both sides. */
  private long turn;

  WriteRally(Session session, Link link, Shape shape) {
    super(session, link, shape, 1);
    this.session = session;
    prefix = shape.prefix();
    marked = op == RmaBandwidth.Op.WRITE;
    out = source.area;
    in = sink.area;
  }

  @Override
  public void resize(int size) {
    super.resize(size);
    last = prefix + size - 1;
    out = source.area.slice(prefix, marked ? size - 1 : size);
    in = sink.area.slice(prefix, out.size());
    if (marked) {
      sink.area.bytes().put(last, (byte) 0);
    }
  }

  @Override
  public void prepare(long iterations) {
    if (!marked) {
      expectData(iterations);
    }
  }

  @Override
  public void run(long iterations) {
    for (long end = turn + 2 * iterations; turn < end; turn++) {
      if (server == ((turn & 1) == 1)) {
        write();
      } else {
        awaitWrite();
      }
    }
  }

  private void write() {
    if (verified) {
      Pattern.fill(out, turn);
    }
    if (marked) {
      source.area.bytes().put(last, mark());
    }
    transfer();
  }

  private void awaitWrite() {
    if (marked) {
      session.await("the last byte of the peer's write", markArrived);
    } else {
      takeData();
    }
    if (verified) {
      Pattern.check(in, turn);
    }
  }

  /** Polling the queue drives the provider, and keeps the compiler from caching the byte. */
  private boolean hasMark() {
    link.receives().hasNext();
    return sink.area.bytes().get(last) == mark();
  }

  /** Never zero, which a new size starts from. */
  private byte mark() {
    return (byte) (turn % MARKS + 1);
  }
}
