package io.fabtest.suites.cluster;

import io.fabtest.harness.worker.Lane;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.SessionFactory;
import io.fabtest.harness.worker.benchmark.flows.FlowRunner;
import io.fabtest.harness.worker.benchmark.flows.Rail;
import io.fabtest.harness.worker.benchmark.flows.Rail.Member;
import io.fabtest.harness.worker.spi.CaseAbortedException;
import io.fabtest.harness.worker.spi.RankGroup;
import io.fabtest.ofi.AddressVector;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.Buffer;
import io.fabtest.ofi.Bytes;
import io.fabtest.ofi.Call;
import io.fabtest.ofi.Endpoint;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;
import io.fabtest.ofi.Transfer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One endpoint that can reach every rank of its rail, for tests that go in rounds with a barrier
 * after each. The members are numbered from 0 in the order of their ranks.
 */
final class RailEndpoint {
  private static final long MAX_BUFFER = 1 << 30;

  final Link link;
  final AddressVector table;
  final List<Member> members;
  final int self;

  private final Session session;
  private final RankGroup group;
  private final List<Long> addresses;
  private final Map<Long, Consumer<Lane>> handlers = new HashMap<>();
  private final RollCall rollCall;

  /** The roll call is tagged. */
  static Hints needs(Hints hints) {
    return hints.caps(Fi.MSG | Fi.TAGGED).with(Attr.RESOURCE_MGMT, Fi.RM_ENABLED);
  }

  /** All ranks call this. {@code prepare} may bind more to the endpoint. */
  RailEndpoint(Session session, Consumer<Endpoint> prepare) {
    this.session = session;
    group = SessionFactory.contextOf(session).group();
    Rail rail = FlowRunner.railOf(session);
    members = rail.members().stream().sorted(Comparator.comparingInt(Member::rank)).toList();
    self = members.stream().map(Member::rank).toList().indexOf(session.rank());
    session.step("open an endpoint");
    table = session.domain().addressVector(members.size());
    Endpoint endpoint = session.domain().endpoint(session.info());
    endpoint.bind(table);
    link = new Link(session, endpoint, prepare);
    addresses = table.insertAll(gather(endpoint.name(), Bytes.class));
    rollCall = new RollCall(this, rail);
    SessionFactory.contextOf(session).progress().watchPeers(rollCall);
    barrier();
  }

  /** Each member's value. All ranks call this, but not during a round. */
  <T> List<T> gather(T ours, Class<T> type) {
    List<T> all = group.allGather(ours, type);
    return members.stream().map(member -> all.get(member.rank())).toList();
  }

  /** Memory with this many bytes for each member. Skips the case if that is too much. */
  Buffer bufferForEach(long bytes) {
    if (bytes * members.size() > MAX_BUFFER) {
      throw CaseAbortedException.unsupported(
          List.of("memory"),
          "%d bytes for each of %d ranks exceed the limit of 1 GiB"
              .formatted(bytes, members.size()));
    }
    return link.buffer((int) bytes * members.size());
  }

  long addressOf(int member) {
    return addresses.get(member);
  }

  /**
   * Returns false if the provider has no room. A later wait gives the completion to the handler.
   */
  boolean tryPost(Call call, Transfer transfer, Consumer<Lane> handler) {
    boolean posted = link.tryPost(call, transfer, 0);
    if (posted) {
      onCompletion(transfer, handler);
    }
    return posted;
  }

  void onCompletion(Transfer transfer, Consumer<Lane> handler) {
    handlers.put(transfer.context(), handler);
  }

  /** {@code missing} gives the members that this rank is waiting for, if it can tell. */
  void await(String what, BooleanSupplier done, Supplier<Collection<Integer>> missing) {
    session.await(
        what,
        () -> {
          dispatch(link.sends());
          dispatch(link.receives());
          rollCall.update(missing);
          return done.getAsBoolean();
        });
  }

  void await(String what, BooleanSupplier done) {
    await(what, done, List::of);
  }

  /** Ends a round, on all rails. */
  void barrier() {
    group.beginGather(true);
    await("the other ranks", group::hasGathered);
    group.endGather(Boolean.class);
    rollCall.nextRound();
  }

  /**
   * All ranks call this after the last round. An unread message of the roll call would crash
   * fi_close: rxm_close_conn reposts its buffer to a freed endpoint.
   */
  void finish() {
    List<RollCall.Sent> sent = gather(rollCall.stop(), RollCall.Sent.class);
    await("its neighbours' last messages", () -> rollCall.hasRead(sent));
    barrier();
  }

  /** Such as "rank 3 on node2". */
  String describe(int member) {
    return "rank " + members.get(member).rank() + " on " + members.get(member).host();
  }

  private void dispatch(Lane lane) {
    for (int ready = lane.ready(); ready > 0; ready--) {
      Consumer<Lane> handler = handlers.remove(lane.next().context());
      if (handler == null) {
        throw new AssertionError("a completion came with a context that was never posted");
      }
      handler.accept(lane);
    }
  }
}
