package io.fabtest.suites.benchmark;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.result.Measurement.Direction;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.harness.worker.Window;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;

/** The client streams messages to the server. */
record Bandwidth(TestSpec spec, long caps) implements FabricTest {

  Bandwidth {
    spec = spec.honours(Flag.WINDOW);
  }

  @Override
  public Hints needs(Hints hints, Options options) {
    // Without tags, only the order of sends tells which message lands in which buffer.
    boolean placed = options.has(Flag.VERIFY) || options.has(Flag.BIDIRECTIONAL);
    long order = caps == Fi.MSG && placed ? Fi.ORDER_SAS : 0;
    return hints
        .caps(caps)
        .with(Attr.RESOURCE_MGMT, Fi.RM_ENABLED)
        .with(Attr.TX_MSG_ORDER, order)
        .with(Attr.RX_MSG_ORDER, order);
  }

  @Override
  public void run(Session session) {
    Link link = session.link();
    Shape shape = Shape.forMessages(session, link);
    new Sweep(session, Direction.CLIENT_TO_SERVER, new Messages(session, link, shape))
        .through(shape);
  }

  static final class Messages extends Stream {

    Messages(Session session, Link link, Shape shape) {
      super(session, link, shape);
    }

    @Override
    public void resize(int size) {
      super.resize(size);
      ring.resize(size, true);
    }

    @Override
    void send(Window window, int count) {
      window.send(count);
    }

    @Override
    void expect(Window window, int count) {
      window.receive(count);
    }

    @Override
    void take(long first, int count) {
      link.receives().await(count);
    }
  }
}
