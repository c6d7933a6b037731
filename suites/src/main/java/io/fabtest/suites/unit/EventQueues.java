package io.fabtest.suites.unit;

import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.Bytes;
import io.fabtest.ofi.Event;
import io.fabtest.ofi.EventQueue;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.WaitObject;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An event queue gives back the application's own events, in order, however it is read. */
final class EventQueues implements FabricTest {
  private static final int SIZE = 32;
  private static final int LARGEST = 1 << 16;
  private static final int AMPLE_MILLIS = 2000;

  @Override
  public TestSpec spec() {
    return UnitTests.spec("eq_test", "Event queues are written, peeked at, read and waited on.");
  }

  @Override
  public void run(Session session) {
    session.step("open and close at many sizes");
    for (int size = 0; size <= LARGEST; size = Math.max(1, 2 * size)) {
      session.fabric().eventQueue(size, WaitObject.UNSPEC, 0).close();
    }
    EventQueue queue =
        session.ifSupported("FI_WRITE on event queues", () -> writable(session, WaitObject.UNSPEC));
    session.step("read an empty queue");
    session.expect(queue.read() == null, "a new queue holds an event");
    Checks.refused(session, "fi_eq_readerr on an empty queue", queue::readError, Fi.EAGAIN);
    session.step("fill it, then peek at and read each event");
    for (int n = 0; n < SIZE; n++) {
      queue.write(data(n));
    }
    for (int n = 0; n < SIZE; n++) {
      expect(session, queue.peek(), n);
      expect(session, queue.read(), n);
    }
    session.expect(queue.read() == null, "more events were read than written");
    Checks.optional(session, "fi_eq_sread", () -> block(session, writable(session, WaitObject.FD)));
    Checks.optional(
        session, "poll its descriptor", () -> poll(session, writable(session, WaitObject.FD)));
  }

  private static void block(Session session, EventQueue queue) {
    Checks.timesOut(session, "fi_eq_sread", millis -> queue.read(millis) != null);
    queue.write(data(1));
    expect(session, queue.read(AMPLE_MILLIS), 1);
  }

  private static void poll(Session session, EventQueue queue) {
    Checks.timesOut(session, "poll", queue::awaitDescriptor);
    queue.write(data(1));
    session.expect(queue.awaitDescriptor(AMPLE_MILLIS), "an event did not wake the descriptor");
    expect(session, queue.read(), 1);
  }

  private static EventQueue writable(Session session, WaitObject wait) {
    return session.fabric().eventQueue(SIZE, wait, Fi.WRITE);
  }

  private static Bytes data(long n) {
    return Bytes.of(ByteBuffer.allocate(Long.BYTES).putLong(~n).array());
  }

  private static void expect(Session session, @Nullable Event event, int n) {
    session.expect(
        event != null && event.kind() == Event.Kind.NOTIFY && event.data().equals(data(n)),
        "event " + n + " came back as " + event);
  }
}
