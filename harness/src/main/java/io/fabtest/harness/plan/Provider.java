package io.fabtest.harness.plan;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.Words;
import io.fabtest.harness.option.FlagParser;
import io.fabtest.harness.option.Options;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One provider's part of providers.yaml. A later file's keys replace an earlier one's. */
final class Provider {
  /** A rule, and the cases that it is for: those of the line's test that have its flags. */
  record Entry(Setting setting, Line line, Rule rule) {}

  private final Map<String, String> env = new LinkedHashMap<>();
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private Options defaults = Options.NONE;

  Map<String, String> env() {
    return Map.copyOf(env);
  }

  Options defaults() {
    return defaults;
  }

  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  /** A variable or an entry with no value takes the earlier one away. */
  void lay(Setting provider, FlagParser parser) {
    provider.allowing("defaults", "env", "skips", "expected-failures", "minimum-speeds");
    Setting flags = provider.get("defaults");
    if (flags.node() != null) {
      List<String> words = Words.split(flags.isEmpty() ? "" : flags.text("-e rdm -d mlx5_0"));
      defaults = flags.located(() -> Planner.over(Options.NONE, Line.flags(words, parser)));
    }
    provider.get("env").entries(Provider::variable).forEach(this::layVariable);
    for (Rule.Kind kind : Rule.Kind.values()) {
      provider
          .get(kind.key())
          .entries(text -> Line.of(text).toString())
          .forEach((line, entry) -> layEntry(kind, line, entry));
    }
  }

  private void layVariable(String name, Setting value) {
    if (value.isEmpty()) {
      env.remove(name);
    } else {
      env.put(name, value.text("4"));
    }
  }

  private void layEntry(Rule.Kind kind, String line, Setting entry) {
    String key = kind + " " + line;
    if (!entry.isEmpty()) {
      entries.put(key, new Entry(entry, Line.of(entry.key()), Rule.read(kind, entry)));
    } else if (entries.remove(key) == null) {
      throw entry.refusal("'" + entry.key() + "' has no reason. Add 'reason: ...' below it.");
    }
  }

  private static String variable(String name) {
    if (!name.matches("[A-Za-z_]\\w*")) {
      throw new UsageException("'" + name + "' cannot name a variable. Write NAME: value.");
    }
    return name;
  }
}
