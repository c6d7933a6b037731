package io.fabtest.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.result.Status;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The quick suite is green on every provider, libfabric and Java that fabtest supports. */
@Timeout(value = 30, unit = MINUTES)
class QuickIT {
  private static final String SYSTEM = "the system's";
  private static final List<String> LOCAL = List.of("tcp", "tcp;ofi_rxm", "shm");
  private static final List<String> VERBS = List.of("verbs", "verbs;ofi_rxm");

  @Test
  void onThisHost() {
    assertGreen(Fabtest.command("run"), SYSTEM, LOCAL);
  }

  @Test
  void onTheNewestRelease() {
    assertGreen(Fabtest.command("run"), "2.6.0", Fabtest.FULL ? LOCAL : List.of("shm"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.15.2", "1.22.0"})
  void onOtherReleases(String release) {
    Lab.onlyInFull();
    assertGreen(Fabtest.command("run"), release, LOCAL);
  }

  @ParameterizedTest
  @ValueSource(strings = {SYSTEM, "1.15.2", "1.22.0", "2.6.0"})
  void onJava25(String release) {
    Lab.onlyInFull();
    assertGreen(Fabtest.command("run").env("JAVA_HOME", Releases.jdk(25)), release, LOCAL);
  }

  @Tag("lab")
  @ParameterizedTest
  @ValueSource(strings = {SYSTEM, "2.6.0"})
  void inTheLab(String release) {
    Lab.onlyInFull();
    Lab.assertOnlyNotes(assertGreen(Lab.betweenGuests("run"), release, VERBS));
  }

  @Test
  void socketsRunsWhatTheOthersSkip() {
    String line =
        "run rdm_rma_event rdm_rma_trigger rdm_shared_av scalable_ep shared_ctx -p sockets";
    RunResult run = Fabtest.command(line.split(" ")).savingResults().run().exited(0).results();

    assertThat(run.cases()).hasSize(5).allMatch(result -> result.status() == Status.PASSED);
  }

  private static RunResult assertGreen(Fabtest fabtest, String release, List<String> providers) {
    providers.forEach(provider -> fabtest.with("-p", provider));
    if (!release.equals(SYSTEM)) {
      fabtest.with("--libfabric", Releases.libfabric(release));
    }
    RunResult run =
        fabtest.deadline(Duration.ofMinutes(25)).savingResults().run().exited(0).results();

    assertThat(run.cases()).hasSize(run.planned());
    for (String provider : providers) {
      assertThat(run.cases())
          .filteredOn(
              result -> result.provider().equals(provider) && result.status() == Status.PASSED)
          .extracting(CaseResult::test)
          .as("what passed on " + provider)
          .contains(
              "av_xfer",
              "multi_ep",
              "multi_recv",
              "recv_cancel",
              "unexpected_msg",
              "flood",
              "rma_bw",
              "rdm_bw_mt");
    }
    return run;
  }
}
