package io.fabtest.suites.benchmark;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.result.Measurement.Direction;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.Hints;

/** The client sends a message, and the server sends one back. */
record PingPong(TestSpec spec, long caps) implements FabricTest {

  @Override
  public Hints needs(Hints hints, Options options) {
    return hints.caps(caps);
  }

  @Override
  public void run(Session session) {
    Link link = session.link();
    Shape shape = Shape.forRally(session, link);
    new Sweep(session, Direction.PING_PONG, new Rally(session, link, shape)).through(shape);
  }

  private static final class Rally implements Loop {
    private final Link link;
    private final Ring out;
    private final Ring in;
    private final boolean server;
    private final boolean verified;
    private long sent;
    private long received;
    private long receivesToPost;

    Rally(Session session, Link link, Shape shape) {
      this.link = link;
      out = Ring.source(link, shape);
      in = Ring.sink(link, shape);
      server = session.isServer();
      verified = session.options().has(Flag.VERIFY);
    }

    @Override
    public void resize(int size) {
      out.resize(size, true);
      in.resize(size, true);
    }

    @Override
    public void prepare(long iterations) {
      receivesToPost = iterations;
      postReceive();
      if (server) {
        postReceive();
      }
    }

    @Override
    public void run(long iterations) {
      for (long i = 0; i < iterations; i++) {
        if (server) {
          receive();
          send();
        } else {
          send();
          receive();
        }
      }
    }

    private void send() {
      if (verified) {
        out.fill(2 * sent++ + (server ? 1 : 0), 1);
      }
      link.send(out.transfer(0, 0));
      // One receive is always there already, so this one is posted while the message travels.
      postReceive();
      link.sends().awaitAll();
    }

    private void receive() {
      link.receives().next();
      if (verified) {
        in.check(2 * received++ + (server ? 0 : 1), 1);
      }
    }

    private void postReceive() {
      if (receivesToPost-- > 0) {
        link.receive(in.transfer(receivesToPost, 0));
      }
    }
  }
}
