package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.assertj.core.api.Assertions.within;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.evidence.Step;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the benchmarks report. How fast they are is for bench/ to say. */
class BenchmarkIT {

  private static CaseResult run(String line, String... more) {
    return run(0, line, more);
  }

  private static CaseResult run(int exitCode, String line, String... more) {
    return Fabtest.command(("run " + line).split(" "))
        .with(more)
        .savingResults()
        .run()
        .exited(exitCode)
        .results()
        .cases()
        .get(0);
  }

  /** For each size, the transfers that the links completed while the clock ran. */
  static List<Long> countedTransfers(CaseResult result) {
    return result.evidence().sides().get(1).steps().stream()
        .map(Step::name)
        .filter(step -> step.matches("counted \\d+ transfers"))
        .map(step -> Long.valueOf(step.replaceAll("\\D", "")))
        .toList();
  }

  @Test
  void allSizesAreCheckedWithinTheMemoryLimit() {
    CaseResult result = run("fi_rma_bw -o writedata -E -S all -W 64 -I 20 -w 1 -v -p tcp;ofi_rxm");

    assertThat(result.params()).containsEntry("op", "writedata").containsEntry("endpoint", "rdm");
    assertThat(result.measurements()).hasSize(46).allMatch(size -> size.iterations() == 20);
    assertThat(countedTransfers(result)).hasSize(46).containsOnly(20L);
    assertThat(result.findings()).extracting(Finding::id).contains("perf.reduced");
  }

  /** The receives of two windows of 7 fit shm's queue at once; those of two of 600 do not. */
  @ParameterizedTest
  @ValueSource(strings = {"rdm_tagged_bw -W 7", "rdm_tagged_bw -W 600", "rma_bw -o writedata -W 7"})
  void theLastWindowMayBePartial(String test) {
    CaseResult result = run(test + " -p shm -S l:8,8k -I 1811 -w 9");

    assertThat(countedTransfers(result)).containsExactly(1811L, 1811L);
    assertThat(result.measurements())
        .extracting(Measurement::iterations)
        .containsExactly(1811L, 1811L);
  }

  /** An exact count also shows that a loop declares all its control messages, and no more. */
  @ParameterizedTest
  @CsvSource({
    "rma_bw -o write -W 4, 9",
    "rma_bw -o write -W 1 --one-way -v -t counter, 9",
    "rma_pingpong -o write, 18",
    "rma_pingpong -o read, 9",
    "rdm_bw_mt -n 2 -g -W 4, 18"
  })
  void aLoopMakesExactlyTheTransfersThatItReports(String test, long transfers) {
    CaseResult result = run(test + " -p tcp;ofi_rxm -S 8 -I 9");
    Measurement size = result.measurements().get(0);

    assertThat(countedTransfers(result)).containsExactly(transfers);
    assertThat(size.messagesPerSec() * size.seconds()).isCloseTo((double) transfers, within(1e-6));
  }

  @Test
  void aLoopThatMakesTooFewTransfersFailsAndReportsNoFigure() throws IOException {
    CaseResult result =
        run(1, "lazy -p shm -S 8 -I 50 --tests-jar", TestJar.of(FaultyBenchmarks.class));

    assertThat(result.measurements()).isEmpty();
    assertThat(result.findings().get(0).seen())
        .anyMatch(seen -> seen.contains("timed for 50 transfers, but made 49"));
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
    assertThat(countedTransfers(result)).containsExactly(size.iterations());
    assertThat(size.direction()).isEqualTo(Measurement.Direction.SERVER_TO_CLIENT);
    assertThat(result.findings()).extracting(Finding::id).doesNotContain("perf.jvm-pause");
  }

  @Test
  void aLoopThatAllocatesGetsAWarning() throws IOException {
    CaseResult result =
        run("allocating -p shm -S 8 -I 5 -w 0 --tests-jar", TestJar.of(FaultyBenchmarks.class));

    assertThat(result.findings()).extracting(Finding::id).contains("perf.jvm-pause");
  }

  /** One object for each iteration would be as many as get the warning in the test above. */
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
    Lab.onlyInFull();
    Skip.unless(Runtime.getRuntime().availableProcessors() > 1, "long benchmarks need two cores");

    assertThat(run(test + " -p shm -S 8 -I " + FaultyBenchmarks.OBJECTS).findings()).isEmpty();
  }

  /**
   * The JVM is silent about a pattern that matches nothing. These run once a round, about 10 times.
   */
  @Test
  void aWorkersJvmCompilesTheLoopAndTheTimerEarly(@TempDir Path logs) throws IOException {
    String logging = "_JAVA_OPTIONS=-Xlog:jit+compilation=debug:file=" + logs + "/%p.log";
    run("rdm_tagged_bw -p shm -S 8 -I 100 --env", logging);

    try (Stream<Path> files = Files.list(logs)) {
      assertThat(files.map(file -> contentOf(file.toFile())))
          .anySatisfy(
              log ->
                  assertThat(log).contains(".WindowedLoop::prepare ", ".LoopTimer::startRound "));
    }
  }

  @Test
  void twoWorkersOnOneCoreGetAWarning() {
    assertThat(run("rdm_pingpong -p shm -S 64 -I 5 --pin-core 0").findings())
        .extracting(Finding::id)
        .containsExactly("perf.shared-core");
  }
}
