package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ModuleOrderTest {
  private static final List<String> MODULES =
      List.of("ofi-bindings", "diagnosis", "harness", "reports", "suites", "cli");

  @Test
  void aModuleUsesOnlyThoseAboveIt() throws IOException {
    for (int i = 0; i < MODULES.size(); i++) {
      for (String below : MODULES.subList(i + 1, MODULES.size())) {
        assertThat(sourcesWith(MODULES.get(i), "io\\.fabtest\\." + below + "\\.")).isEmpty();
        assertThat(Fabtest.CHECKOUT.resolve(MODULES.get(i) + "/pom.xml"))
            .content()
            .doesNotContain(">fabtest-" + below + "<");
      }
    }
  }

  @Test
  void diagnosisLoadsNoNativeCode() throws IOException {
    assertThat(sourcesWith("diagnosis", "io\\.fabtest\\.ofi|jnr\\.|com\\.kenai|System\\.load"))
        .isEmpty();
  }

  @Test
  void onlyAWorkerLoadsLibfabric() throws IOException {
    List<Path> loaders = new ArrayList<>();
    for (String module : MODULES.subList(1, MODULES.size())) {
      loaders.addAll(sourcesWith(module, "Libfabric(\\.|::)load"));
    }

    assertThat(loaders)
        .isNotEmpty()
        .allMatch(source -> source.getParent().endsWith("harness/worker"));
  }

  private static List<Path> sourcesWith(String module, String regex) throws IOException {
    Pattern pattern = Pattern.compile(regex);
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Fabtest.CHECKOUT.resolve(module + "/src/main/java"))) {
      for (Path source : files.filter(Files::isRegularFile).toList()) {
        if (pattern.matcher(Files.readString(source)).find()) {
          found.add(source);
        }
      }
    }
    return found;
  }
}
