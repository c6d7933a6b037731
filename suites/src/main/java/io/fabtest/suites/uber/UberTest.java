package io.fabtest.suites.uber;

import io.fabtest.diagnosis.Versions;
import io.fabtest.harness.catalog.CaseGenerator;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.Atomic;
import io.fabtest.ofi.AtomicOp;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;
import io.fabtest.ofi.Info;
import io.fabtest.suites.uber.Values.TestClass;
import io.fabtest.suites.uber.Values.TestType;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** fi_ubertest. Each combination of a .test file is a case of its own. */
final class UberTest implements FabricTest, CaseGenerator {
  private static final int QUICK_ITERATIONS = 5;
  private static final int WINDOW = 64;

  /** More datagrams at once could overflow a socket's buffer. */
  private static final int DATAGRAM_WINDOW = 8;

  private final UberCases cases = new UberCases();

  private record Limits(long size, long window) {}

  @Override
  public TestSpec spec() {
    return TestSpec.of(
            "ubertest",
            TestSpec.Group.FUNCTIONAL,
            "Each combination of calls and settings in a .test file, with its data checked.")
        .endpoints(EndpointType.RDM, EndpointType.MSG, EndpointType.DGRAM)
        // A combination has its own threading, progress, mode and mr_mode.
        .without(
            Flag.THREADING,
            Flag.DATA_PROGRESS,
            Flag.DISABLED_MODE,
            Flag.NO_RX_CQ_DATA,
            Flag.FORK_CHILD)
        .honours(Flag.SIZES, Flag.ITERATIONS, Flag.VERIFY)
        .honours(UberCases.FILE, UberCases.FIRST, UberCases.LAST, UberCases.COMBINATION)
        .honoursGpuMemory();
  }

  @Override
  public List<Generated> generate(Options given, EndpointType endpoint) {
    return cases.generate(given, endpoint);
  }

  @Override
  public Hints needs(Hints hints, Options options) {
    Combination combination = UberCases.combinationOf(options, options.endpoint());
    long oneSided =
        Fi.MSG
            | Fi.READ
            | Fi.WRITE
            | Fi.REMOTE_READ
            | Fi.REMOTE_WRITE
            | (combination.usesCounters() ? Fi.RMA_EVENT : 0);
    long caps =
        switch (combination.testClass()) {
          case MSG -> Fi.MSG;
          case TAGGED -> Fi.TAGGED;
          case RMA -> Fi.RMA | oneSided;
          case ATOMIC -> Fi.ATOMIC | oneSided;
        };
    return hints
        .caps(caps | Fi.SEND | Fi.RECV | combination.bits(Setting.CAPS))
        .with(Attr.MODE, combination.bits(Setting.MODE))
        .with(
            Attr.MR_MODE,
            combination.bits(Setting.MR_MODE) | (hints.get(Attr.MR_MODE) & Fi.MR_HMEM))
        .with(Attr.AV_TYPE, combination.bits(Setting.AV_TYPE))
        .with(Attr.DATA_PROGRESS, combination.bits(Setting.PROGRESS))
        .with(Attr.THREADING, combination.bits(Setting.THREADING))
        .with(Attr.TX_OP_FLAGS, combination.bits(Setting.TX_OP_FLAGS))
        .with(Attr.RX_OP_FLAGS, combination.bits(Setting.RX_OP_FLAGS))
        .with(Attr.CQ_DATA_SIZE, combination.carriesData() ? Integer.BYTES : 0);
  }

  @Override
  public void run(Session session) {
    Combination combination =
        UberCases.combinationOf(session.options(), session.options().endpoint());
    if (session.info().has(Attr.MR_MODE, Fi.MR_RAW) && combination.testClass().isOneSided()) {
      throw session.lacks("plain keys: it needs FI_MR_RAW, and fabtest cannot exchange raw keys");
    }
    UberEndpoint endpoint = new UberEndpoint(session, combination);
    Limits ours = limitsOf(endpoint);
    Limits theirs = session.peer().exchange(ours, Limits.class);
    boolean quick = combination.get(Setting.TEST_FLAGS).isPresent();
    TransferPlan plan =
        new TransferPlan(
            sizes(session, combination, quick, Math.min(ours.size, theirs.size)),
            session.options().number(Flag.ITERATIONS, quick ? QUICK_ITERATIONS : 0),
            (int) Math.min(ours.window, theirs.window),
            combination.type() == TestType.BANDWIDTH);
    new Exchange(endpoint, plan).run();
  }

  private static Limits limitsOf(UberEndpoint endpoint) {
    Combination combination = endpoint.combination;
    Info info = endpoint.endpoint.info();
    long size = info.get(combination.function().injects() ? Attr.INJECT_SIZE : Attr.MAX_MSG_SIZE);
    // The attribute is unsigned.
    size = size < 0 ? Integer.MAX_VALUE : size;
    if (combination.testClass() == TestClass.ATOMIC) {
      Atomic atomic = AtomicOperation.atomicOf(combination);
      long elements = endpoint.endpoint.mostElements(atomic);
      if (elements == 0) {
        throw endpoint.session.lacks(atomic.toString());
      }
      skipIfVerbsMisreadsOperand(endpoint.session, atomic);
      size = Math.min(size, Math.min(elements, Integer.MAX_VALUE) * atomic.type().size());
    }
    // One entry of each queue is kept for the message that ends a turn.
    long room = Math.min(info.get(Attr.TX_SIZE), info.get(Attr.RX_SIZE)) - 1;
    int window = combination.endpoint() == EndpointType.DGRAM ? DATAGRAM_WINDOW : WINDOW;
    return new Limits(
        size, combination.type() == TestType.BANDWIDTH ? Math.max(1, Math.min(window, room)) : 1);
  }

  /** See compare_add in prov/verbs/src/verbs_ep.c. The wrong result would look like a bad NIC. */
  private static void skipIfVerbsMisreadsOperand(Session session, Atomic atomic) {
    if (session.info().provider().equals("verbs")
        && Versions.isBefore(session.libfabric().version(), "2.2")
        && (atomic.op() == AtomicOp.SUM || atomic.op() == AtomicOp.CSWAP)) {
      throw session.lacks(
          "a working FI_SUM and FI_CSWAP: before libfabric 2.2 it gives the NIC the operand's"
              + " address instead of its value");
    }
  }

  /**
   * Those that the call can take. An atomic's are whole elements, and by default start with one.
   */
  private static List<Integer> sizes(
      Session session, Combination combination, boolean quick, long limit) {
    boolean atomic = combination.testClass() == TestClass.ATOMIC;
    int element = atomic ? AtomicOperation.atomicOf(combination).type().size() : 1;
    List<Integer> asked =
        session.options().has(Flag.SIZES)
            ? session.options().sizes()
            : Stream.concat(
                    atomic ? Stream.of(element) : Stream.empty(),
                    TransferPlan.defaultSizes(quick).stream())
                .toList();
    List<Integer> sizes =
        asked.stream()
            .map(size -> atomic ? Math.max(element, size - size % element) : size)
            .filter(size -> size <= limit)
            .distinct()
            .toList();
    if (sizes.isEmpty()) {
      throw session.lacks(
          "transfers of %d bytes in this call: its limit is %d"
              .formatted(Collections.min(asked), limit));
    }
    return sizes;
  }
}
