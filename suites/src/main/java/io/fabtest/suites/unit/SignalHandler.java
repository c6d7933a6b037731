package io.fabtest.suites.unit;

import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.CompletionQueue;
import io.fabtest.ofi.Domain;
import io.fabtest.ofi.Endpoint;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Libfabric;
import io.fabtest.ofi.ThisProcess;
import io.fabtest.ofi.WaitObject;
import io.fabtest.suites.support.ChildJvm;
import io.fabtest.suites.support.ChildMain;
import io.fabtest.suites.support.ChosenDevice;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A provider that installs a handler for SIGINT, as shm does, must pass the signal on. */
final class SignalHandler implements FabricTest {
  private static final int KILLED_BY_SIGINT = 128 + ThisProcess.SIGINT;
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

  @Override
  public TestSpec spec() {
    return UnitTests.spec(
        "sighandler_test", "A process with an open endpoint still dies of SIGINT.");
  }

  @Override
  public void run(Session session) {
    session.step("start a child process");
    try (ChildJvm child = new ChildJvm(Child.class, ChosenDevice.of(session), variables -> {})) {
      child.awaitAnswer(session, "its endpoint was open", Boolean.class);
      session.step("the child gets SIGINT");
      while (!child.hasEnded()) {
        ChildJvm.awaitAny(session, "the child's end", List.of(child));
      }
      session.expect(
          child.exitCode() == KILLED_BY_SIGINT,
          child.exitCode() == 0
              ? "a process with an open endpoint was not killed by SIGINT within 5 s"
              : "SIGINT ended a process with an open endpoint with code %d instead of %d"
                  .formatted(child.exitCode(), KILLED_BY_SIGINT));
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      ThisProcess.leaveSigintToProviders();
      ChildMain.run(ChosenDevice.class, Child::interruptWithEndpoint);
    }

    private static void interruptWithEndpoint(Libfabric libfabric, ChosenDevice device) {
      Domain domain = device.open(libfabric);
      Endpoint endpoint = Checks.endpointWithNoPeer(domain);
      if (!endpoint.info().is(EndpointType.MSG)) {
        endpoint.bind(domain.addressVector(1));
        endpoint.bind(
            domain.completionQueue(0, CompletionQueue.Format.CONTEXT, WaitObject.NONE),
            Fi.SEND | Fi.RECV);
        endpoint.enable();
      }
      ChildMain.answer(true);
      ThisProcess.raiseSigint();
      // A handler may leave the work to another thread.
      for (long end = System.nanoTime() + GRACE_NANOS; System.nanoTime() - end < 0; ) {
        LockSupport.parkNanos(GRACE_NANOS / 20);
        ChildMain.progress();
      }
    }
  }
}
