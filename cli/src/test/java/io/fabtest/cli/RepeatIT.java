package io.fabtest.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.cli.Fabtest.Running;
import io.fabtest.cli.Gauge.Reading;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.harness.result.CaseResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The quick suite, over and over in one pair of workers. */
@Timeout(value = 30, unit = MINUTES)
class RepeatIT {
  private static final int REPEATS = 20;
  private static final int BUSY_REPEATS = 4;
  private static final long SLACK_KIB = 16 << 10;

  @TempDir Path folder;

  @Test
  void noCaseIsFlakyAndNoWorkerGrows() throws IOException {
    Lab.onlyInFull();

    List<CaseResult> cases = repeatQuick();

    assertThat(
            cases.stream()
                .collect(
                    Collectors.groupingBy(
                        CaseResult::name,
                        Collectors.mapping(CaseResult::status, Collectors.toSet()))))
        .allSatisfy((name, verdicts) -> assertThat(verdicts).as(name).hasSize(1));
    Map<Long, List<Side>> workers =
        cases.stream()
            .filter(result -> result.test().equals("gauge"))
            .flatMap(result -> result.evidence().sides().stream())
            .collect(Collectors.groupingBy(Reading.PID::of));
    assertThat(workers.values()).hasSize(2).allSatisfy(RepeatIT::assertSteady);
  }

  private List<CaseResult> repeatQuick() throws IOException {
    Path config =
        Files.writeString(folder.resolve("gauged.yaml"), "suites: {gauged: [suite: quick, gauge]}");
    Fabtest command =
        Fabtest.command(
                "run",
                "-p",
                "tcp;ofi_rxm",
                "--suite",
                "gauged",
                "--repeat",
                Integer.toString(REPEATS))
            .with("--config", config.toString(), "--tests-jar", TestJar.of(Gauge.class))
            .deadline(Duration.ofMinutes(25))
            .savingResults();
    try (Running run = command.start()) {
      run.having("running  tcp;ofi_rxm  gauge", REPEATS - BUSY_REPEATS);
      try (Running first = busyLoop();
          Running second = busyLoop()) {
        List<CaseResult> cases = run.await().exited(0).results().cases();
        assertThat(List.of(first, second)).allMatch(loop -> loop.process().isAlive());
        return cases;
      }
    }
  }

  private static Running busyLoop() {
    return Fabtest.program("sh", "-c", "while :; do :; done").start();
  }

  private static void assertSteady(List<Side> readings) {
    Side first = readings.get(0);
    Side last = readings.get(REPEATS - 1);
    assertThat(Reading.DESCRIPTORS.of(last)).isEqualTo(Reading.DESCRIPTORS.of(first));
    assertThat(Reading.THREADS.of(last)).isLessThanOrEqualTo(Reading.THREADS.of(first));
    assertThat(Reading.RESIDENT_KIB.of(last))
        .isLessThan(Reading.RESIDENT_KIB.of(first) + SLACK_KIB);
  }
}
