package io.fabtest.suites.uber;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.catalog.CaseGenerator.Generated;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.MemoryFlags;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.option.TestFlag;
import io.fabtest.harness.util.UserFile;
import io.fabtest.ofi.EndpointType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns ubertest's flags into its cases. */
final class UberCases {
  static final TestFlag<String> FILE =
      TestFlag.text(
          "--test-file",
          "",
          "A .test file of fabtests; by default fabtest's own for -e. Short form: -u.");
  static final TestFlag<String> FIRST =
      TestFlag.text(
          "--first-case", "", "Number of the first combination to run, from 1. Short form: -y.");
  static final TestFlag<String> LAST =
      TestFlag.text("--last-case", "", "Number of the last combination to run. Short form: -z.");
  static final TestFlag<String> COMBINATION =
      TestFlag.text(
          "--combination",
          "",
          "Instead of a file, one combination, such as unit,tagged,sendv,comp_type=cntr.");

  /** A file is asked for once for each provider, and a pipe can be read only once. */
  private final Map<String, List<Block>> files = new HashMap<>();

  static Combination combinationOf(Options options, EndpointType endpoint) {
    try {
      return Combination.parse(options.get(COMBINATION), endpoint);
    } catch (UsageException wrong) {
      throw new UsageException(COMBINATION + ": " + wrong.getMessage(), wrong);
    }
  }

  List<Generated> generate(Options given, EndpointType endpoint) {
    if (!given.get(COMBINATION).isEmpty()) {
      if (Stream.of(FILE, FIRST, LAST).anyMatch(flag -> !given.get(flag).isEmpty())) {
        throw new UsageException(COMBINATION + " is one case, so give it without -u, -y and -z");
      }
      return List.of(caseOf(null, given, combinationOf(given, endpoint)));
    }
    String file = given.get(FILE);
    List<Generated> all = new ArrayList<>();
    for (Block block :
        file.isEmpty() ? builtIn(endpoint) : files.computeIfAbsent(file, UberCases::read)) {
      Options options = withAddress(given, block);
      block
          .combinations(all.size() + 1)
          .forEach(each -> all.add(caseOf(block.provider(), options, each)));
    }
    List<Generated> chosen =
        range(all, given).stream()
            .filter(
                each -> !given.has(Flag.ENDPOINT) || each.options().endpoint() == given.endpoint())
            .toList();
    if (chosen.isEmpty()) {
      throw new UsageException(
          "no combination has the ep_type of -e " + Setting.shortNameOf(endpoint));
    }
    return chosen;
  }

  static List<Block> builtIn(EndpointType endpoint) {
    String name = Setting.shortNameOf(endpoint) + ".test";
    try (InputStream text = Objects.requireNonNull(UberCases.class.getResourceAsStream(name))) {
      return TestFile.parse(name, new String(text.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Block> read(String file) {
    try {
      return TestFile.parse(file, UserFile.lenientText(Path.of(file)));
    } catch (InvalidPathException wrong) {
      throw new UsageException("-u: " + wrong.getMessage(), wrong);
    }
  }

  private static Generated caseOf(
      @Nullable String provider, Options given, Combination combination) {
    Options options =
        new Options(given.given(), Map.of(COMBINATION.spelling(), combination.toString()))
            .with(Flag.ENDPOINT, Setting.shortNameOf(combination.endpoint()));
    boolean injectsFromGpu = combination.function().injects() && new MemoryFlags(given).usesGpu();
    return new Generated(
        provider,
        options,
        combination
            .whyImpossible()
            .orElse(injectsFromGpu ? "an inject takes only host memory" : null));
  }

  private static Options withAddress(Options given, Block block) {
    return withSetting(
        withSetting(given, Flag.SOURCE, block.node(), block),
        Flag.SOURCE_PORT,
        block.service(),
        block);
  }

  private static Options withSetting(
      Options given, Flag flag, @Nullable String value, Block block) {
    if (value != null && given.has(flag) && !given.is(flag, value)) {
      throw new UsageException(
          "%s:%d: this block sets %s to %s. Leave out the flag or the setting."
              .formatted(given.get(FILE), block.line(), flag.spelling(), value));
    }
    return value == null ? given : given.with(flag, value);
  }

  private static List<Generated> range(List<Generated> all, Options given) {
    int first = number("-y", given.get(FIRST), 1);
    int last = number("-z", given.get(LAST), all.size());
    if (first > Math.min(last, all.size())) {
      throw new UsageException(
          "-y %d: expected at most %d, the last combination"
              .formatted(first, Math.min(last, all.size())));
    }
    return all.subList(first - 1, Math.min(last, all.size()));
  }

  private static int number(String flag, String value, int otherwise) {
    if (!value.matches("(0*[1-9]\\d{0,8})?")) {
      throw new UsageException(
          "%s '%s': expected the number of a combination, from 1".formatted(flag, value));
    }
    return value.isEmpty() ? otherwise : Integer.parseInt(value);
  }
}
