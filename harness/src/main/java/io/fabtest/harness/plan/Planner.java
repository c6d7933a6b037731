package io.fabtest.harness.plan;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.Words;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.FlagParser;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.worker.Catalog;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.TestSpec;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes cases. The user's flags win over a suite's, those over the provider's, those over the
 * test's.
 */
public final class Planner {
  /** In a suite these choose among the cases, instead of changing them. */
  private static final List<Flag> SELECTING = List.of(Flag.ENDPOINT, Flag.OP);

  private final Catalog catalog;
  private final Config config;
  private final FlagParser parser = new FlagParser();

  public Planner(Catalog catalog, Config config) {
    this.catalog = catalog;
    this.config = config;
  }

  /** A named test, which must honour every flag. */
  public Case test(String name, String provider, Options flags) {
    FabricTest test = catalog.named(name);
    TestSpec spec = test.spec();
    flags.given().forEach((flag, value) -> requireHonoured(spec, flag, value));
    Config.Provider settings = config.provider(provider);
    Options defaults = honoured(spec, parser.parse(Words.split(settings.defaults())));
    Options options = spec.defaults().overriddenBy(defaults).overriddenBy(flags);
    test.check(options);
    return new Case(spec, provider, options, settings.env());
  }

  /** A suite. Each flag goes to the cases that can honour it, and at least one must. */
  public List<Case> suite(String name, String provider, Options flags) {
    List<Case> cases = new ArrayList<>();
    for (String line : config.suite(name)) {
      List<String> words = Words.split(line);
      String test = words.get(0);
      Options own = parser.parse(words.subList(1, words.size()));
      Options extra =
          honoured(catalog.named(test).spec(), flags.only(flag -> !SELECTING.contains(flag)));
      Case planned = test(test, provider, own.overriddenBy(extra));
      if (SELECTING.stream().allMatch(flag -> isSelected(planned, flag, flags))) {
        cases.add(planned);
      }
    }
    flags
        .given()
        .forEach(
            (flag, value) -> {
              if (cases.stream().noneMatch(planned -> planned.options().is(flag, value))) {
                throw new UsageException(
                    "no case of the suite "
                        + name
                        + " can honour "
                        + Words.join(flags.only(flag::equals).words()));
              }
            });
    return cases.stream().distinct().toList();
  }

  private static boolean isSelected(Case planned, Flag flag, Options flags) {
    return flags.text(flag).map(value -> planned.options().is(flag, value)).orElse(true);
  }

  private static Options honoured(TestSpec spec, Options options) {
    return options.only(flag -> spec.canHonour(flag, options.text(flag).orElseThrow()));
  }

  private static void requireHonoured(TestSpec spec, Flag flag, String value) {
    if (!spec.flags().contains(flag)) {
      throw new UsageException(
          "%s cannot honour %s. It takes %s."
              .formatted(
                  spec.name(),
                  flag.spelling(),
                  String.join(" ", spec.flags().stream().map(Flag::spelling).toList())));
    }
    if (!spec.canHonour(flag, value)) {
      throw new UsageException(
          "%s cannot honour %s %s. It takes %s."
              .formatted(
                  spec.name(),
                  flag.spelling(),
                  value,
                  String.join(", ", spec.choices().getOrDefault(flag, List.of()))));
    }
  }
}
