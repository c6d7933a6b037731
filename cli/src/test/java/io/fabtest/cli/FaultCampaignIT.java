package io.fabtest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.cli.FaultTrial.Result;
import io.fabtest.cli.FaultTrial.Score;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Causes the faults of {@code faults.yaml}, and scores the verdicts. A plain check runs a few, and
 * a full one each kind on each provider. {@code -Dfabtest.faults=REGEX} runs every matching trial.
 */
class FaultCampaignIT {
  private static final long SEED = Long.getLong("fabtest.seed", 1);
  private static final @Nullable String CHOSEN = System.getProperty("fabtest.faults");
  private static final Path SCORES = Fabtest.CHECKOUT.resolve("cli/target/campaign.tsv");
  private static final int DEFAULT_TIMEOUT_SECONDS = 10;
  private static final int SHORT_TIMEOUT_SECONDS = 3;

  @Test
  @Timeout(value = 3, unit = TimeUnit.HOURS)
  void onTcp() throws IOException {
    campaign("tcp;ofi_rxm", 2);
  }

  @Test
  @Tag("lab")
  @Timeout(value = 3, unit = TimeUnit.HOURS)
  void onRxmOverVerbs() throws IOException {
    campaign("verbs;ofi_rxm", 0);
  }

  @Test
  @Tag("lab")
  @Timeout(value = 3, unit = TimeUnit.HOURS)
  void onVerbs() throws IOException {
    campaign("verbs", 0);
  }

  private static void campaign(String provider, int inAPlainCheck) throws IOException {
    boolean thorough = Fabtest.FULL || CHOSEN != null;
    List<FaultTrial> trials =
        trials(provider).stream().limit(thorough ? Long.MAX_VALUE : inAPlainCheck).toList();
    Assumptions.assumeFalse(trials.isEmpty(), "./check --full runs this too");
    List<Result> results = new ArrayList<>();
    for (FaultTrial trial : trials) {
      Result result = trial.run(thorough ? DEFAULT_TIMEOUT_SECONDS : SHORT_TIMEOUT_SECONDS);
      results.add(result);
      String line =
          String.format(
              Locale.ROOT,
              "%s\t%s\t%s\t%.1f%n",
              trial,
              result.score(),
              result.verdict(),
              result.seconds());
      Files.writeString(SCORES, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
    assertThat(results).filteredOn(result -> result.score() == Score.WRONG_HOST).isEmpty();
    assertThat(results)
        .filteredOn(result -> result.score() == Score.MISSED)
        .hasSizeLessThanOrEqualTo(results.size() / 10);
    assertThat(results)
        .filteredOn(result -> result.seconds() > result.trial().maxSeconds())
        .isEmpty();
  }

  /** One trial of each kind, with its host and time drawn at random, unless trials were chosen. */
  private static List<FaultTrial> trials(String provider) {
    List<FaultTrial> trials = new ArrayList<>();
    for (NetworkFault fault : NetworkFault.all()) {
      List<FaultTrial> ofKind = new ArrayList<>();
      for (int host = 1; host <= 2; host++) {
        for (NetworkFault.Timing timing : fault.timings()) {
          ofKind.add(new FaultTrial(fault, provider, host, timing));
        }
      }
      ofKind.removeIf(
          trial ->
              !fault.appliesTo(trial.network())
                  || trial.isHarmless()
                  || (CHOSEN != null && !trial.toString().replace('\t', ' ').matches(CHOSEN)));
      // Each kind has its own draw, so that a new kind leaves the others as they were.
      Collections.shuffle(ofKind, new Random(SEED + (fault.name() + provider).hashCode()));
      ofKind.stream().limit(CHOSEN == null ? 1 : Long.MAX_VALUE).forEach(trials::add);
    }
    trials.sort(
        Comparator.comparingLong(
            trial -> new Random(SEED * trial.fault().name().hashCode()).nextLong()));
    return trials;
  }
}
