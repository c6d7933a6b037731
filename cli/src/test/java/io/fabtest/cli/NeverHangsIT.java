package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.cli.Fabtest.Running;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.result.Status;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ends and stops workers and supervisors in mid-transfer. */
class NeverHangsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"KILL, worker.crashed", "SEGV, worker.crashed", "STOP, worker.unresponsive"})
  void aLostWorkerFailsItsCaseAndTheRunGoesOn(String signal, String finding) throws Exception {
    try (Running run = endlessSecondCase()) {
      List<ProcessHandle> workers = busyWorkers(run);
      signal(signal, workers.get(0));

      List<CaseResult> cases = run.await().exited(1).results().cases();

      assertThat(cases)
          .extracting(CaseResult::status)
          .containsExactly(Status.PASSED, Status.FAILED, Status.PASSED);
      assertThat(cases.get(1).findings().get(0).id()).isEqualTo(finding);
      assertNothingRemainsOf(workers);
    }
  }

  @Test
  void ctrlCKeepsTheResultsSoFar() throws Exception {
    try (Running run = endlessSecondCase()) {
      List<ProcessHandle> workers = busyWorkers(run);
      // A terminal signals the whole process group.
      signal("INT", run.process().toHandle());
      run.process()
          .descendants()
          .forEach(child -> Fabtest.program("sh", "-c", "kill -INT " + child.pid()).run());

      RunResult results = run.await().exited(130).results();

      assertThat(results.state()).isEqualTo(RunResult.State.INTERRUPTED);
      assertThat(results.cases()).extracting(CaseResult::status).containsExactly(Status.PASSED);
      assertNothingRemainsOf(workers);
    }
  }

  @Test
  void aKilledSupervisorLeavesItsResultsAndNothingElse() throws Exception {
    try (Running run = endlessSecondCase()) {
      List<ProcessHandle> workers = busyWorkers(run);
      signal("KILL", run.process().toHandle());

      assertThat(run.await().results().cases()).hasSize(1);
      assertNothingRemainsOf(workers);
    }
  }

  @Test
  void twoRunsAtOnceDoNotCollide() {
    String[] line = "run rma_bw -p shm -p tcp;ofi_rxm -p tcp -v -S 4k --duration 0.5".split(" ");
    try (Running first = Fabtest.command(line).savingResults().start();
        Running second = Fabtest.command(line).savingResults().start()) {
      assertThat(first.await().exited(0).results().count(Status.PASSED)).isEqualTo(3);
      assertThat(second.await().exited(0).results().count(Status.PASSED)).isEqualTo(3);
    }
  }

  private Running endlessSecondCase() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("providers.yaml"),
            """
            suites:
              endless:
                - rdm_pingpong -S 8 -I 5
                - rdm_pingpong -S 8 -I 2000000000
                - rdm_pingpong -S 16 -I 5
            """);
    // A shell that starts a job in the background makes it ignore Ctrl-C, and its children too.
    return Fabtest.program("env", "--default-signal=INT", Fabtest.HOME + "/bin/fabtest")
        .with(
            "run",
            "--suite",
            "endless",
            "-p",
            "shm",
            "--timeout",
            "4",
            "--config",
            config.toString())
        .savingResults()
        .start();
  }

  private static List<ProcessHandle> busyWorkers(Running run) throws InterruptedException {
    await(
        () ->
            run.stdout().contains("[2/3]")
                && workers(run).stream().filter(NeverHangsIT::hasRegion).count() == 2);
    return workers(run);
  }

  private static List<ProcessHandle> workers(Running run) {
    return run.process()
        .descendants()
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .toList();
  }

  private static boolean hasRegion(ProcessHandle worker) {
    return Stream.of(new File("/dev/shm").list())
        .anyMatch(name -> name.startsWith(worker.pid() + ":"));
  }

  private static void assertNothingRemainsOf(List<ProcessHandle> workers)
      throws InterruptedException {
    await(() -> workers.stream().noneMatch(worker -> worker.isAlive() || hasRegion(worker)));
  }

  private static void signal(String name, ProcessHandle process) {
    Fabtest.program("sh", "-c", "kill -" + name + " " + process.pid()).run().exited(0);
  }

  private static void await(BooleanSupplier done) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!done.getAsBoolean()) {
      assertThat(System.nanoTime()).as("time ran out").isLessThan(deadline);
      Thread.sleep(50);
    }
  }
}
