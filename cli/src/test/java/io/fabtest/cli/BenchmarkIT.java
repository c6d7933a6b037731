package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabtest.diagnosis.Finding;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.Measurement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the benchmarks report. How fast they are is for bench/ to say. */
class BenchmarkIT {

  private static CaseResult run(String line) {
    return Fabtest.command(("run " + line).split(" "))
        .savingResults()
        .run()
        .exited(0)
        .results()
        .cases()
        .get(0);
  }

  @Test
  void allSizesAreCheckedWithinTheMemoryLimit() {
    CaseResult result = run("fi_rma_bw -o writedata -E -S all -W 64 -I 20 -w 1 -v -p tcp;ofi_rxm");

    assertThat(result.params()).containsEntry("op", "writedata").containsEntry("endpoint", "rdm");
    assertThat(result.measurements()).hasSize(46).allMatch(size -> size.iterations() == 20);
    assertThat(result.findings()).extracting(Finding::id).contains("perf.reduced");
  }

  /** The receives of two windows of 7 fit shm's queue at once; those of two of 600 do not. */
  @ParameterizedTest
  @ValueSource(strings = {"rdm_tagged_bw -W 7", "rdm_tagged_bw -W 600", "rma_bw -o writedata -W 7"})
  void aStreamMayEndInMidWindow(String test) {
    assertThat(run(test + " -p shm -S l:8,8k -I 1811 -w 9").measurements())
        .extracting(Measurement::iterations)
        .containsExactly(1811L, 1811L);
  }

  @Test
  void aPingPongCountsTwoTransfersAndHasPercentiles() {
    Measurement size = run("rdm_pingpong -p shm -S 4k -I 200").measurements().get(0);

    assertThat(size.usecPerXfer()).isCloseTo(size.seconds() * 1e6 / 400, within(1e-6));
    assertThat(size.mbPerSec()).isCloseTo(4096 / size.usecPerXfer(), within(1e-3));
    assertThat(size.latency().p50()).isPositive().isLessThanOrEqualTo(size.latency().max());
  }

  @Test
  void aDurationReplacesTheCount() {
    CaseResult result = run("rma_bw -o read --one-way -v -p shm -S 64 --duration 0.3");
    Measurement size = result.measurements().get(0);

    assertThat(size.seconds()).isGreaterThanOrEqualTo(0.3);
    assertThat(size.direction()).isEqualTo(Measurement.Direction.SERVER_TO_CLIENT);
    assertThat(result.findings()).extracting(Finding::id).doesNotContain("perf.jvm-pause");
  }

  /** The smallest object, made once an iteration, would fill a worker's 24 MB young generation. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "rma_bw -o writedata -W 1",
        "rma_bw -o write -W 1",
        "rma_bw -o read -W 1",
        "rdm_tagged_bw -W 1",
        "rdm_pingpong"
      })
  void aTimedLoopAllocatesNothing(String test) {
    Skip.unless(Runtime.getRuntime().availableProcessors() > 1, "long benchmarks need two cores");

    assertThat(run(test + " -p shm -S 8 -I 1500000").findings()).isEmpty();
  }

  @Test
  void oneCoreForBothIsSuspect() {
    assertThat(run("rdm_pingpong -p shm -S 64 -I 5 --pin-core 0").findings())
        .extracting(Finding::id)
        .containsExactly("perf.shared-core");
  }
}
