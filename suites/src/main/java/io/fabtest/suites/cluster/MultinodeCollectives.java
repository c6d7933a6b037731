package io.fabtest.suites.cluster;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.CollectiveGroup.Op;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.EventQueue;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;
import io.fabtest.ofi.WaitObject;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** fi_multinode_coll: libfabric's collectives, with every member's result checked. */
final class MultinodeCollectives implements FabricTest {
  private static final int DEFAULT_ITERATIONS = 4;
  private static final String RXM_BUFFER_SIZE = "FI_OFI_RXM_BUFFER_SIZE";
  private static final int RXM_DEFAULT_BUFFER_SIZE = 16_384;

  @Override
  public TestSpec spec() {
    return TestSpec.of(
            "multinode_coll",
            TestSpec.Group.FUNCTIONAL,
            "Many ranks: barrier, allreduce, allgather, scatter and broadcast, with their results checked.")
        .manyRanks(2)
        .endpoints(EndpointType.RDM)
        .without(Flag.DATA_PROGRESS)
        .accepts(
            Flag.OP,
            Stream.of(Op.values()).map(MultinodeCollectives::nameOf).toArray(String[]::new))
        .byDefault(Flag.SIZES, "32")
        .honours(Flag.ITERATIONS, Flag.VERIFY);
  }

  @Override
  public Hints needs(Hints hints, Options options) {
    return RailEndpoint.needs(hints)
        .caps(Fi.COLLECTIVE)
        .with(Attr.AV_TYPE, Fi.AV_TABLE)
        .with(Attr.DATA_PROGRESS, Fi.PROGRESS_MANUAL);
  }

  @Override
  public void run(Session session) {
    // A provider may have only some. Each step of the result names one that ran.
    List<Op> supported =
        Stream.of(Op.values())
            .filter(op -> session.options().choice(Flag.OP, op) == op)
            .filter(op -> op.isSupportedBy(session.domain()))
            .toList();
    if (supported.isEmpty()) {
      throw session.lacks(
          session
              .options()
              .text(Flag.OP)
              .map("fi_"::concat)
              .orElse("every collective that is tested"));
    }
    EventQueue events = session.fabric().eventQueue(WaitObject.NONE, 0);
    RailEndpoint endpoint = new RailEndpoint(session, opened -> opened.bind(events));
    requireEagerMessages(session, endpoint.members.size());
    session.step("join");
    CollectiveRounds all = new CollectiveRounds(session, endpoint, events, 0, 1);
    supported.forEach(op -> repeat(session, all, op, nameOf(op)));
    if (supported.contains(Op.ALLREDUCE)) {
      session.step("join every second rank");
      CollectiveRounds odd = new CollectiveRounds(session, endpoint, events, 1, 2);
      repeat(session, odd, Op.ALLREDUCE, "allreduce among every second rank");
    }
    endpoint.finish();
  }

  /**
   * rxm knows a collective's own messages only while they are eager (coll_eager_ops in rxm_ep.c),
   * and gives a larger one's completion to the program. A scatter sends up to half of the shares in
   * one.
   */
  private static void requireEagerMessages(Session session, int members) {
    String setting = Objects.requireNonNullElse(System.getenv(RXM_BUFFER_SIZE), "");
    long limit = setting.matches("\\d{1,10}") ? Long.parseLong(setting) : RXM_DEFAULT_BUFFER_SIZE;
    long largest = (long) Collections.max(session.options().sizes()) * (members / 2);
    if (session.info().provider().endsWith("ofi_rxm") && largest > limit) {
      throw session.lacks(
          "collectives with messages of %d bytes: its limit is %d. Lower -S, or raise %s"
              .formatted(largest, limit, RXM_BUFFER_SIZE));
    }
  }

  private static void repeat(Session session, CollectiveRounds rounds, Op op, String step) {
    for (int size : op == Op.BARRIER ? List.of(0) : session.options().sizes()) {
      session.step(op == Op.BARRIER ? step : step + ", " + size + " bytes", size);
      for (int n = 0; n < session.options().number(Flag.ITERATIONS, DEFAULT_ITERATIONS); n++) {
        rounds.run(op, size);
      }
    }
  }

  private static String nameOf(Op op) {
    return op.name().toLowerCase(Locale.ROOT);
  }
}
