package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.cli.Fabtest.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands of the README and the guides work as they are written, in a shell. */
class ReadmeIT {
  /** It looks like a checkout, but its ./fabtest is the build under test. */
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("forThisHost")
  void aCommandForThisHostWorks(String line) throws IOException {
    if (line.contains("# the quick suite")) {
      // In a plain check, QuickIT runs the same cases.
      Lab.onlyInFull();
    }
    if (line.contains("# fails")) {
      assertThat(run(line).exited(1).stdout()).contains(decodedFailure());
    } else if (line.contains("fabtest explain")) {
      assertThat(run(line).exited(0).stdout()).contains("cm.rejected.consumer");
    } else {
      assertThat(run(line).exited(0).stdout()).isNotBlank();
    }
  }

  @Tag("lab")
  @Test
  void theCommandForTheLabWorks() throws IOException {
    Lab.onlyInFull();
    Lab.skipUnlessItCanRun();
    String line = commands().filter(it -> it.startsWith("lab/run")).findFirst().orElseThrow();

    assertThat(run(line).exited(0).stdout()).contains("1 passed");
  }

  /** No host can be reached, so each command fails, but never with 2 for wrong input. */
  @ParameterizedTest
  @ValueSource(strings = {"docs/two-hosts.md", "docs/accepting-a-cluster.md"})
  void theCommandsOfAGuideAreAccepted(String page) throws IOException {
    Lab.onlyInFull();
    Files.writeString(folder.resolve("racks.txt"), "node[01-32]\nnode[33-64]\n");
    String steps =
        Files.readAllLines(Fabtest.CHECKOUT.resolve(page)).stream()
            .filter(line -> line.startsWith("    ") && !line.contains("fabtest compare"))
            .collect(Collectors.joining("\n"));
    String script =
        """
        export FABTEST_LAUNCHER='false {host}'
        fabtest() { command fabtest "$@" >/dev/null; echo "exit $? $*"; }
        """;

    assertThat(run(script + steps).stdout().lines())
        .hasSizeGreaterThan(3)
        .allMatch(line -> line.matches("exit [13] .*"));
  }

  static Stream<String> forThisHost() throws IOException {
    return commands().filter(line -> !line.contains("--server "));
  }

  private static Stream<String> commands() throws IOException {
    return readme().stream()
        .filter(line -> line.matches(" {4}([^#]*[ /])?fabtest \\w.*"))
        .map(String::strip);
  }

  private static String decodedFailure() throws IOException {
    return readme().stream()
        .map(String::strip)
        .filter(line -> line.startsWith("error "))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> readme() throws IOException {
    return Files.readAllLines(Fabtest.CHECKOUT.resolve("README.md"));
  }

  private Outcome run(String line) throws IOException {
    Files.createSymbolicLink(folder.resolve("fabtest"), Fabtest.HOME.resolve("bin/fabtest"));
    Files.createSymbolicLink(folder.resolve("lab"), Fabtest.CHECKOUT.resolve("lab"));
    return Fabtest.program("sh", "-c", "cd \"$0\" && " + line, folder.toString())
        .env("PATH", folder + ":" + System.getenv("PATH"))
        .deadline(Duration.ofMinutes(10))
        .run();
  }
}
