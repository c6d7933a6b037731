package io.fabtest.suites.unit;

import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.ofi.Domain;
import io.fabtest.ofi.Endpoint;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.FabricException;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Info;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;

/** Checks that several one-process tests share. */
final class Checks {
  private static final int WAIT_MILLIS = 50;

  /** Providers keep time in whole milliseconds, and some round down more than once. */
  private static final int EARLIEST_MILLIS = 40;

  private Checks() {}

  /**
   * Runs a sub-check as a step. If the provider answers that it has no such call, a step says so.
   */
  static void optional(Session session, String name, Runnable check) {
    session.step(name);
    try {
      check.run();
    } catch (FabricException error) {
      if (error.errno() != Fi.ENOSYS && error.errno() != Fi.EOPNOTSUPP) {
        throw error;
      }
      session.step("not supported: " + error.getMessage());
    }
  }

  /** verbs opens no MSG endpoint without a destination to resolve, so it gets its own address. */
  static Endpoint endpointWithNoPeer(Domain domain) {
    Info info = domain.info();
    return domain.endpoint(info.is(EndpointType.MSG) ? info.withDestination(info.source()) : info);
  }

  /** Enables a connectionless endpoint, with queues and an address vector of its own. */
  static Endpoint enable(Session session, Endpoint endpoint) {
    endpoint.bind(session.domain().addressVector(1));
    return new Link(session, endpoint, unchanged -> {}).endpoint();
  }

  /** The action must fail with one of these error numbers. */
  static void expectRefused(Session session, String what, Runnable action, Integer... errnos) {
    try {
      action.run();
    } catch (FabricException error) {
      session.expect(
          List.of(errnos).contains(error.errno()),
          "%s gave '%s' instead of error %d".formatted(what, error.getMessage(), errnos[0]));
      return;
    }
    session.expect(false, "%s succeeded instead of giving error %d".formatted(what, errnos[0]));
  }

  /**
   * A wait for something that never comes must last for its timeout, and find nothing. Use
   * FI_WAIT_FD: in libfabric 1.17, a yielding wait ignores its timeout.
   */
  static void expectTimeout(Session session, String call, IntPredicate finds) {
    long start = System.nanoTime();
    session.expect(
        !finds.test(WAIT_MILLIS), call + " found something, though nothing had happened");
    long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    session.expect(
        waited >= EARLIEST_MILLIS,
        "%s gave up after %d ms of %d".formatted(call, waited, WAIT_MILLIS));
  }
}
