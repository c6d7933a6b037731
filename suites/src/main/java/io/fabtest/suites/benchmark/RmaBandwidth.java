package io.fabtest.suites.benchmark;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.result.Measurement.Direction;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;

/**
 * RMA bandwidth. As in fabtests, both sides write or read at once, and only the client writes data.
 */
final class RmaBandwidth implements FabricTest {

  enum Op {
    WRITE,
    READ,
    WRITEDATA
  }

  @Override
  public TestSpec spec() {
    return Benchmarks.spec("rma_bw", "RMA bandwidth: write, read, or write with CQ data.")
        .endpoints(EndpointType.RDM, EndpointType.MSG)
        .oneOf(Flag.OP, Op.values())
        .honours(Flag.WINDOW, Flag.ONE_WAY);
  }

  @Override
  public void check(Options options) {
    requireQueueForCqData(spec(), options);
  }

  static void requireQueueForCqData(TestSpec spec, Options options) {
    if (op(options) == Op.WRITEDATA && options.is(Flag.COMPLETION, "counter")) {
      throw new UsageException(
          spec.name()
              + " cannot honour -t counter with -o writedata: only a queue carries CQ data");
    }
  }

  @Override
  public Hints needs(Hints hints, Options options) {
    Hints rma = hints.caps(Fi.MSG | Fi.RMA).with(Attr.RESOURCE_MGMT, Fi.RM_ENABLED);
    return op(options) == Op.WRITEDATA
        ? rma.with(Attr.CQ_DATA_SIZE, Integer.BYTES).plus(Attr.TX_OP_FLAGS, Fi.COMPLETION)
        : rma;
  }

  @Override
  public void run(Session session) {
    Link link = session.link();
    Op op = op(session.options());
    if (op == Op.WRITEDATA) {
      Shape shape = Shape.forWindow(session, link, 1);
      new Sweep(session, Direction.CLIENT_TO_SERVER, new WritesWithData(session, link, shape))
          .through(shape);
    } else {
      Shape shape = Shape.forWindow(session, link, 2);
      Direction oneWay = op == Op.READ ? Direction.SERVER_TO_CLIENT : Direction.CLIENT_TO_SERVER;
      Direction direction = session.options().has(Flag.ONE_WAY) ? oneWay : Direction.BOTH_WAYS;
      new Sweep(session, direction, new OneSided(session, link, shape, op == Op.READ))
          .through(shape);
    }
  }

  private static Op op(Options options) {
    return options.choice(Flag.OP, Op.WRITE);
  }
}
