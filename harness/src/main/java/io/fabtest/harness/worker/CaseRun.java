package io.fabtest.harness.worker;

import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.host.HostFacts;
import io.fabtest.diagnosis.host.ThisHost;
import io.fabtest.harness.wire.Frame;
import io.fabtest.ofi.Info;
import io.fabtest.ofi.Libfabric;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** This worker's part in one case, from choosing a device to closing it. */
final class CaseRun {
  private final Frame.Start start;
  private final Uplink uplink;
  private final Watch watch;
  private final Peer peer;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile String device = "";
  private volatile Map<String, Long> countersBefore = Map.of();

  CaseRun(Frame.Start start, Uplink uplink) {
    this.start = start;
    this.uplink = uplink;
    this.watch = new Watch(uplink);
    this.peer = new Peer(uplink, watch);
  }

  void run(Libfabric libfabric, Catalog catalog, HostFacts facts) {
    Session session = null;
    try (Placement placement = new Placement()) {
      if (start.test().equals(Frame.Start.INVENTORY)) {
        uplink.send(Inventory.take(libfabric, start));
        end(null);
        return;
      }
      FabricTest test =
          start.test().equals(Frame.Start.PROBE) ? new Probe() : catalog.named(start.test());
      boolean alone = test.spec().group() == TestSpec.Group.UNIT;
      watch.step("choose a device");
      Neighbour neighbour = alone ? Neighbour.NONE : Neighbour.meet(peer);
      Offers offers = new Offers(libfabric, start, test, neighbour);
      Info info =
          test instanceof ForeignPingpong foreign
              ? foreign.choose(offers.list(), watch, uplink)
              : new Pairing(start.role(), peer, neighbour).choose(offers.list(), facts);
      select(info);
      session = new Session(start, libfabric, offers.hints(), info, facts, watch, peer, uplink);
      placement.place(session, test.spec().group(), neighbour);
      test.run(session);
      if (!alone) {
        peer.barrier();
      }
      watch.step("close");
      session.close();
      end(null);
    } catch (RuntimeException | AssertionError | LinkageError | OutOfMemoryError thrown) {
      // Report first: closing a broken endpoint may hang or crash.
      end(EndOfCase.failureOf(thrown));
      if (session != null) {
        session.abandon();
      }
    }
  }

  void deliver(Frame.Shared shared) {
    peer.deliver(shared);
  }

  /** Answers for the test's thread, which may be inside a call that never returns. */
  void stop() {
    // First, so that a spinning wait leaves its core to the report.
    watch.stop();
    end(Failure.of(Failure.Kind.STOPPED, "stopped by the supervisor"));
  }

  long progress() {
    return watch.progress();
  }

  private void select(Info info) {
    device = Offers.deviceOf(info);
    countersBefore = ThisHost.errorCounters(device);
    uplink.send(new Frame.Selected(Offers.selectionOf(info)));
  }

  private synchronized void end(@Nullable Failure failure) {
    if (ended.getAndSet(true)) {
      return;
    }
    boolean troubled = failure != null && failure.kind() != Failure.Kind.NO_MATCH;
    uplink.send(
        new Frame.Ended(
            failure,
            troubled ? watch.activity() : null,
            troubled ? ThisHost.facts() : null,
            counterChanges()));
  }

  private Map<String, Long> counterChanges() {
    Map<String, Long> changes = new TreeMap<>();
    if (!countersBefore.isEmpty()) {
      ThisHost.errorCounters(device)
          .forEach((name, now) -> changes.put(name, now - countersBefore.getOrDefault(name, now)));
    }
    changes.values().removeIf(change -> change == 0);
    return changes;
  }
}
