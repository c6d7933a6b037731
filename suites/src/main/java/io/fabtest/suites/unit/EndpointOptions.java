package io.fabtest.suites.unit;

import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.Endpoint;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;

/** An endpoint keeps the options that it takes, and refuses the others. */
final class EndpointOptions implements FabricTest {
  private static final int UNKNOWN = 0x7fff;
  private static final long MIN_MULTI_RECV = 4242;

  @Override
  public TestSpec spec() {
    return UnitTests.spec("setopt_test", "fi_setopt and fi_getopt keep or refuse options.");
  }

  @Override
  public void run(Session session) {
    Endpoint endpoint = Checks.endpointWithNoPeer(session.domain());
    session.step("an unknown option");
    Checks.expectRefused(
        session,
        "setting an unknown option",
        () -> endpoint.setOption(UNKNOWN, 1),
        Fi.ENOPROTOOPT,
        Fi.ENOSYS);
    if (endpoint.info().is(EndpointType.MSG)) {
      session.step("FI_OPT_CM_DATA_SIZE is read-only");
      Checks.expectRefused(
          session,
          "setting FI_OPT_CM_DATA_SIZE",
          () -> endpoint.setOption(Fi.OPT_CM_DATA_SIZE, 1),
          Fi.ENOPROTOOPT,
          Fi.ENOSYS,
          Fi.EOPNOTSUPP);
    } else {
      Hints multi = session.hints().domain(session.info().domain()).caps(Fi.MULTI_RECV);
      if (!session.libfabric().getInfo(multi).isEmpty()) {
        Checks.optional(
            session,
            "FI_OPT_MIN_MULTI_RECV keeps its value",
            () -> expectValueKept(session, endpoint));
      }
    }
  }

  private static void expectValueKept(Session session, Endpoint endpoint) {
    endpoint.setOption(Fi.OPT_MIN_MULTI_RECV, MIN_MULTI_RECV);
    // shm follows a null pointer if it is asked before the endpoint is enabled.
    long kept = Checks.enable(session, endpoint).option(Fi.OPT_MIN_MULTI_RECV);
    session.expect(
        kept == MIN_MULTI_RECV, "it was set to " + MIN_MULTI_RECV + ", but reads " + kept);
  }
}
