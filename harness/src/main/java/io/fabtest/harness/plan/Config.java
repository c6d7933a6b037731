package io.fabtest.harness.plan;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabtest.harness.UsageException;
import io.fabtest.harness.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** providers.yaml: the built-in one, with a user's laid over it. */
public record Config(Map<String, Provider> providers, Map<String, List<String>> suites) {

  /** What one provider's cases start from. */
  public record Provider(Map<String, String> env, String defaults) {
    public Provider {
      env = Objects.requireNonNullElse(env, Map.of());
      defaults = Objects.requireNonNullElse(defaults, "");
    }
  }

  public Config {
    providers = Objects.requireNonNullElse(providers, Map.of());
    suites = Objects.requireNonNullElse(suites, Map.of());
  }

  public static Config load(@Nullable Path file) {
    YAMLMapper yaml = new YAMLMapper();
    try (InputStream builtIn = Config.class.getResourceAsStream("providers.yaml")) {
      Config config = yaml.readValue(builtIn, Config.class);
      return file == null
          ? config
          : config.overriddenBy(yaml.readValue(file.toFile(), Config.class));
    } catch (IOException e) {
      throw new UsageException(file + ": " + e.getMessage(), e);
    }
  }

  Provider provider(String name) {
    return providers.getOrDefault(name, new Provider(Map.of(), ""));
  }

  List<String> suite(String name) {
    List<String> lines = suites.get(name);
    if (lines == null) {
      throw new UsageException(
          "there is no suite named '" + name + "'." + Words.suggestion(name, suites.keySet()));
    }
    return lines;
  }

  private Config overriddenBy(Config user) {
    Map<String, Provider> allProviders = new LinkedHashMap<>(providers);
    allProviders.putAll(user.providers);
    Map<String, List<String>> allSuites = new LinkedHashMap<>(suites);
    allSuites.putAll(user.suites);
    return new Config(allProviders, allSuites);
  }
}
