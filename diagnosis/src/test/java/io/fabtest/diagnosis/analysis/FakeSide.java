package io.fabtest.diagnosis.analysis;

import io.fabtest.diagnosis.evidence.Activity;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.GpuSelection;
import io.fabtest.diagnosis.evidence.Library;
import io.fabtest.diagnosis.evidence.Role;
import io.fabtest.diagnosis.evidence.Selection;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.diagnosis.host.FakeHost;
import io.fabtest.diagnosis.host.LinkSample;
import io.fabtest.diagnosis.host.LinkSample.LinkStatus;
import io.fabtest.diagnosis.host.LinkState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One side of a case. It starts on a healthy host, stopped by the supervisor. */
public final class FakeSide {
  public final FakeHost host;
  public Selection selection =
      new Selection("verbs", "IB-0x0", "mlx5_0", "192.0.2.1", 128, 128, "");
  public Failure failure = Failure.of(Failure.Kind.STOPPED, "stopped");
  public Activity activity;
  public List<String> log = List.of();
  public Map<String, String> env = Map.of();
  public Map<String, Long> counters = Map.of();

  long queueDelayMicros;
  private final List<LinkSample> timeline = new ArrayList<>();

  FakeSide(Path dir) throws IOException {
    host = new FakeHost(dir);
  }

  /** Adds a sample to the timeline, a second after the one before. */
  public FakeSide sample(Map<String, Long> counters, LinkStatus... links) {
    long at = timeline.size() * 1000L;
    timeline.add(
        new LinkSample(at, 1_700_000_000_000L + at, List.of(links), counters, queueDelayMicros));
    return this;
  }

  public FakeSide onGpu(String pciAddress) {
    selection = selection.with(new GpuSelection("cuda", 0, pciAddress, null, false));
    return this;
  }

  /** Adds a sample of the interface ens1. */
  public FakeSide link(LinkState state, long timesDown) {
    return sample(Map.of(), new LinkStatus("ens1", state, timesDown, List.of("192.0.2.1")));
  }

  Side toSide(int rank, String name) {
    Library library =
        new Library("/usr/lib/libfabric.so.1", "1.17", List.of("verbs", "ofi_rxm", "tcp"));
    return new Side(
        rank,
        Role.ofRank(rank),
        name,
        failure == null ? null : host.facts(),
        library,
        env,
        selection,
        failure,
        activity,
        List.of(),
        log,
        counters,
        timeline);
  }
}
