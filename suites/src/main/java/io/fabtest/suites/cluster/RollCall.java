package io.fabtest.suites.cluster;

import io.fabtest.diagnosis.evidence.PeerStates;
import io.fabtest.harness.protocol.Placement;
import io.fabtest.harness.worker.benchmark.flows.FlowPattern;
import io.fabtest.harness.worker.benchmark.flows.Rail;
import io.fabtest.harness.worker.benchmark.flows.Rail.Member;
import io.fabtest.harness.worker.spi.ProgressMonitor;
import io.fabtest.ofi.Buffer;
import io.fabtest.ofi.Call;
import io.fabtest.ofi.Transfer;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Shows which host is at fault when a round stalls. Whom a rank waits for does not: a sender that
 * waits for a dead receiver has lost its only peer too. So once a round has taken a second, each
 * rank calls its two neighbours in a ring, and only one that neither answers is cut off.
 */
final class RollCall implements ProgressMonitor.PeerWatch {
  private static final long CALL_AFTER_MILLIS = 1000;
  private static final long SILENT_AFTER_MILLIS = 2000;
  private static final long REPORT_EVERY_MILLIS = 100;

  /** A tag holds the round and the sender. rxm keeps its highest bit for collectives. */
  private static final long ANY_CALL = (1L << 48) - 1;

  /** The tag bit of an answer. A call alone would miss a host that can receive but not send. */
  private static final long ANSWER = 1L << 47;

  private static final int RECEIVES = 4;

  private final RailEndpoint endpoint;
  private final List<Integer> neighbours;
  private final Transfer call;
  private final Deque<Transfer> idleReceives = new ArrayDeque<>();
  private final Set<Integer> uncalled = new HashSet<>();

  /** For each neighbour, the round of its call that has no answer yet. */
  private final Map<Integer, Long> toAnswer = new HashMap<>();

  /** For each neighbour, the last round for which it answered. */
  private final Map<Integer, Long> lastHeard = new HashMap<>();

  /** For each neighbour, how many calls and answers it was sent. */
  private final Map<Integer, Long> sent = new HashMap<>();

  private long received;
  private boolean stopped;
  private long round;
  private long roundStartNanos = System.nanoTime();
  private long reportedAtMillis;
  private volatile PeerStates states;

  /** How many messages a rank sent to each member. */
  record Sent(Map<Integer, Long> counts) {}

  RollCall(RailEndpoint endpoint, Rail rail) {
    this.endpoint = endpoint;
    List<Member> members = endpoint.members;
    Member self = members.get(endpoint.self);
    FlowPattern ring = rail.ring();
    neighbours =
        IntStream.range(0, members.size())
            .filter(n -> ring.sends(self, members.get(n)) || ring.sends(members.get(n), self))
            .boxed()
            .toList();
    call = endpoint.link.transfer();
    Buffer unused = endpoint.link.buffer(Long.BYTES);
    while (idleReceives.size() < RECEIVES) {
      idleReceives.add(endpoint.link.transfer(unused).tag(0, ANY_CALL));
    }
    states = new PeerStates(0, List.of(), 0);
  }

  void nextRound() {
    round++;
    roundStartNanos = System.nanoTime();
    reportedAtMillis = 0;
    uncalled.addAll(neighbours);
    states = new PeerStates(endpoint.members.size(), List.of(), 0);
  }

  /** Called in each turn of a wait. */
  void update(Supplier<Collection<Integer>> missing) {
    long millis = (System.nanoTime() - roundStartNanos) / 1_000_000;
    if (stopped || round == 0 || millis < CALL_AFTER_MILLIS) {
      return;
    }
    postReceives();
    uncalled.removeIf(neighbour -> trySend(neighbour, round, 0));
    toAnswer.entrySet().removeIf(owed -> trySend(owed.getKey(), owed.getValue(), ANSWER));
    if (millis >= SILENT_AFTER_MILLIS && millis - reportedAtMillis >= REPORT_EVERY_MILLIS) {
      reportedAtMillis = millis;
      report(missing.get(), millis);
    }
  }

  /** From now on, this rank neither calls nor answers. */
  Sent stop() {
    stopped = true;
    return new Sent(Map.copyOf(sent));
  }

  /** Whether this rank has read everything that the members sent to it before they stopped. */
  boolean hasRead(List<Sent> all) {
    long due = all.stream().mapToLong(one -> one.counts().getOrDefault(endpoint.self, 0L)).sum();
    if (received < due) {
      postReceives();
    }
    return received >= due;
  }

  @Override
  public PeerStates states(long stuckMillis) {
    PeerStates last = states;
    return new PeerStates(last.peers(), last.silent(), stuckMillis);
  }

  private void postReceives() {
    idleReceives.removeIf(
        receive -> endpoint.tryPost(Call.TRECVMSG, receive, done -> onCall(receive, done.tag())));
  }

  private boolean trySend(int neighbour, long ofRound, long kind) {
    call.tag(kind | (ofRound * Placement.MAX_RANKS + endpoint.self), 0);
    boolean posted =
        endpoint.link.tryPost(Call.TINJECT, call.peer(endpoint.addressOf(neighbour)), 0);
    if (posted) {
      sent.merge(neighbour, 1L, Long::sum);
    }
    return posted;
  }

  private void onCall(Transfer receive, long tag) {
    Map<Integer, Long> rounds = (tag & ANSWER) == 0 ? toAnswer : lastHeard;
    rounds.merge(
        (int) (tag % Placement.MAX_RANKS), (tag & ~ANSWER) / Placement.MAX_RANKS, Math::max);
    received++;
    idleReceives.add(receive);
  }

  private void report(Collection<Integer> missing, long millis) {
    List<Integer> unheard =
        neighbours.stream()
            .filter(neighbour -> lastHeard.getOrDefault(neighbour, 0L) < round)
            .toList();
    List<PeerStates.Silence> silent =
        Stream.concat(unheard.stream(), missing.stream())
            .filter(member -> member != endpoint.self)
            .distinct()
            .map(
                member ->
                    new PeerStates.Silence(endpoint.members.get(member).rank(), millis, round > 1))
            .toList();
    boolean cutOff = unheard.size() == neighbours.size();
    states = new PeerStates(cutOff ? silent.size() : endpoint.members.size(), silent, 0);
  }
}
