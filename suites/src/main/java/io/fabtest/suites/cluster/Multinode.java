package io.fabtest.suites.cluster;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.option.TestFlag;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * fi_multinode: messages or writes between many ranks in four patterns, with every byte checked.
 */
final class Multinode implements FabricTest {
  private static final int DEFAULT_ITERATIONS = 10;
  private static final String ALL = "all";

  private static final TestFlag<String> PATTERN =
      TestFlag.text(
          "--traffic-pattern",
          "",
          "full_mesh, ring, gather or broadcast; by default all four. Short form: -z.");

  /** The values of -x. */
  enum Method {
    MSG,
    RMA
  }

  /** Who sends to whom, among the members of a rail. */
  enum Shape {
    FULL_MESH,
    RING,
    GATHER,
    BROADCAST;

    /** As in fabtests, a full mesh includes each rank's message to itself. */
    boolean sends(int from, int to, int members) {
      return switch (this) {
        case FULL_MESH -> true;
        case RING -> to == (from + 1) % members;
        case GATHER -> to == 0 && from != 0;
        case BROADCAST -> from == 0 && to != 0;
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public TestSpec spec() {
    return TestSpec.of(
            "multinode",
            TestSpec.Group.FUNCTIONAL,
            "Many ranks: full mesh, ring, gather and broadcast, with their data checked.")
        .manyRanks(2)
        .endpoints(EndpointType.RDM)
        .oneOf(Flag.OP, Method.values())
        .byDefault(Flag.SIZES, "1k")
        .honours(Flag.ITERATIONS, Flag.VERIFY)
        .honours(PATTERN)
        .honoursGpuMemory();
  }

  @Override
  public void check(Options options) {
    if (shapes(options).isEmpty()) {
      throw new UsageException(
          "-z '%s': expected one of full_mesh, ring, gather, broadcast"
              .formatted(options.get(PATTERN)));
    }
  }

  @Override
  public Hints needs(Hints hints, Options options) {
    return RailEndpoint.needs(hints).caps(writes(options) ? Fi.RMA : 0);
  }

  @Override
  public void run(Session session) {
    Options options = session.options();
    RailEndpoint endpoint = new RailEndpoint(session, nothing -> {});
    MultinodeRounds rounds =
        new MultinodeRounds(session, endpoint, writes(options), Collections.max(options.sizes()));
    for (Shape shape : shapes(options)) {
      for (int size : options.sizes()) {
        session.step(shape + ", " + size + " bytes", size);
        for (int n = 0; n < options.number(Flag.ITERATIONS, DEFAULT_ITERATIONS); n++) {
          rounds.run(shape, size);
        }
      }
    }
    endpoint.finish();
  }

  private static boolean writes(Options options) {
    return options.choice(Flag.OP, Method.MSG) == Method.RMA;
  }

  private static List<Shape> shapes(Options options) {
    String name = options.get(PATTERN).replace('-', '_');
    return Stream.of(Shape.values())
        .filter(
            shape ->
                name.isEmpty() || name.equalsIgnoreCase(ALL) || name.equalsIgnoreCase(shape.name()))
        .toList();
  }
}
