package io.fabtest.cli.flags;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.launch.WorkerSpec;
import java.util.LinkedHashMap;
import java.util.Map;

/** The values of --env and its like. A name with no value stands for this process's variable. */
final class Variables {
  /** What picocli gives a name with no value. No argument can hold this character. */
  static final String INHERIT = "\0";

  private Variables() {}

  static Map<String, String> resolve(Map<String, String> given) {
    Map<String, String> resolved = new LinkedHashMap<>(given);
    resolved.replaceAll((name, value) -> value.equals(INHERIT) ? inherited(name) : value);
    return resolved;
  }

  private static String inherited(String name) {
    WorkerSpec.checkVariableName(name);
    String value = System.getenv(name);
    if (value == null) {
      throw new UsageException(
          "the variable %s is not set here. Export it, or add its value to the flag"
              .formatted(name));
    }
    return value;
  }
}
