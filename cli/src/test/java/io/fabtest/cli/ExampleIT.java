package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.Status;
import io.fabtest.reports.ResultsFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** examples/own-test, which the build has just packaged and tested outside the reactor. */
class ExampleIT {
  private static final Path BUILT = Fabtest.CHECKOUT.resolve("cli/target/examples/own-test/target");

  @Test
  void itsJunitSuiteRanItsOwnTestAndOurs() {
    Path results = BUILT.resolve("fabtest-results/FabricSuiteTest");
    assertThat(ResultsFolder.read(results).cases())
        .extracting(CaseResult::test, CaseResult::status)
        .containsExactly(tuple("short_message", Status.PASSED), tuple("cq_data", Status.PASSED));
    assertThat(results.resolve("report.html")).isNotEmptyFile();
  }

  @Test
  void itsJarAddsTheTestToTheCommand() {
    Fabtest run = Fabtest.command("run", "short_message", "-p", "tcp;ofi_rxm").savingResults();
    run.with("--tests-jar", BUILT.resolve("own-test-1.0.jar").toString());
    assertThat(run.run().exited(0).results().count(Status.PASSED)).isEqualTo(1);
  }

  @Test
  void junitStaysOutOfTheInstallation() {
    for (String folder : new String[] {"lib", "lib/report"}) {
      assertThat(Fabtest.HOME.resolve(folder).toFile().list())
          .isNotEmpty()
          .noneMatch(name -> name.matches("(junit|opentest4j).*"));
    }
  }
}
