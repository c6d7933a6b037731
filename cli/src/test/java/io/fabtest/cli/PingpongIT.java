package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.cli.Fabtest.Outcome;
import io.fabtest.cli.Fabtest.Running;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against the distribution's fi_pingpong, in namespaces, since it listens on every address. */
class PingpongIT {
  private static final String SERVER = "10.77.0.1";
  private static final String RXM = "-p tcp;ofi_rxm -e rdm";
  private static final String STRAYS =
      "exec 3<>/dev/tcp/$0/47592 4<>/dev/tcp/$0/47592; echo 'GET / HTTP/1.0' >&4; exec \"$@\"";

  private static NetnsHosts hosts;

  @BeforeAll
  static void makeHosts() {
    Outcome found = Fabtest.program("sh", "-c", "command -v fi_pingpong").run();
    Skip.unless(found.exitCode() == 0, "fabtest pingpong: fi_pingpong is not installed");
    hosts = new NetnsHosts(2, 1);
  }

  @AfterAll
  static void removeHosts() {
    if (hosts != null) {
      hosts.close();
    }
  }

  private static Fabtest on(int host, String... command) {
    return Fabtest.program("ip", "netns", "exec", hosts.name(host)).with(command);
  }

  private static Fabtest ours(int host, String flags) {
    return on(host, Fabtest.HOME + "/bin/fabtest", "pingpong").with(flags.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "-p tcp;ofi_rxm -e rdm -c -S all -I 3, 46",
    "-p tcp;ofi_rxm -e rdm -c -m tagged, 6",
    "-p tcp -e msg -c, 6",
    "-p udp -c, 3"
  })
  void everyByteArrivesInBothDirections(String flags, int sizes) {
    try (Running theirs = on(1, "fi_pingpong").with(flags.split(" ")).start()) {
      assertAgree(ours(2, flags).with(SERVER).savingResults().run(), theirs.await(), sizes);
    }
    try (Running server = ours(1, flags).savingResults().start().having("Listening")) {
      Outcome theirs =
          on(2, "bash", "-c", STRAYS, SERVER, "fi_pingpong")
              .with(flags.split(" "))
              .with(SERVER)
              .run();
      assertAgree(server.await(), theirs, sizes);
    }
  }

  @Test
  void theCheckNoticesBytesThatWereNeverWritten() {
    assertThat(againstServer(RXM, RXM + " -c")).contains("data.corrupt", "without -c");
  }

  @Test
  void otherSizesEndInAFindingAndNotAHang() {
    assertThat(againstServer(RXM + " -S 64", RXM + " -S 32")).contains("the same -S");
  }

  private static String againstServer(String theirFlags, String ourFlags) {
    try (Running theirs = on(1, "fi_pingpong").with(theirFlags.split(" ")).start()) {
      assertThat(theirs.process().isAlive()).isTrue();
      return ours(2, ourFlags).with(SERVER).run().exited(1).stdout();
    }
  }

  private static void assertAgree(Outcome ours, Outcome theirs, int sizes) {
    assertThat(ours.exited(0).results().cases().get(0).measurements()).hasSize(sizes);
    assertThat(theirs.exited(0).stdout().lines().filter(row -> row.contains(" ="))).hasSize(sizes);
  }
}
