package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.result.Status;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The main job on the real verbs provider, between two hosts. */
@Tag("lab")
class LabVerbsIT {

  @ParameterizedTest
  @ValueSource(strings = {"-p verbs;ofi_rxm", "-p verbs -e msg"})
  void writedataPassesAtEverySize(String provider) {
    RunResult run =
        Lab.betweenGuests("run rma_bw -o writedata -E -S all -W 64 -I 4 -w 1 -d rxe0".split(" "))
            .with(provider.split(" "))
            .savingResults()
            .run()
            .exited(0)
            .results();

    assertThat(run.cases()).extracting(CaseResult::status).containsExactly(Status.PASSED);
    assertThat(run.cases().get(0).measurements())
        .hasSize(46)
        .allMatch(measurement -> measurement.iterations() == 4);
  }

  @Test
  void theQuickSuitePassesWithNoDeviceNamed() {
    Assumptions.assumeTrue(Fabtest.FULL, "./check --full runs the whole suite on the slow link");

    RunResult run =
        Lab.betweenGuests("run", "-p", "verbs;ofi_rxm").savingResults().run().exited(0).results();

    assertThat(run.count(Status.PASSED)).isPositive();
    assertThat(run.cases()).hasSize(run.planned());
  }
}
