package io.fabtest.harness.result;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import io.fabtest.harness.UsageException;
import io.fabtest.harness.util.Suggestions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What --fail-on and --min-gbps demand of a result, beyond that its test passes.
 *
 * @param failOnWarning whether any finding worse than a note is a failure
 * @param failOn the findings that are a failure at any severity
 * @param minGbps the lowest bandwidth that passes, in Gbit/s
 */
public record PassCriteria(boolean failOnWarning, Set<FindingId> failOn, @Nullable Double minGbps) {
  public static final PassCriteria NONE = new PassCriteria(false, Set.of(), null);

  private static final String WARNING = "warning";

  /**
   * Reads the values of the two flags, and throws {@link UsageException} for a wrong one.
   *
   * @param failOn lists of "warning" and finding ids, with commas between
   */
  public static PassCriteria parse(List<String> failOn, @Nullable String minGbps) {
    List<String> words =
        failOn.stream().flatMap(list -> Stream.of(list.split(",", -1))).map(String::strip).toList();
    return new PassCriteria(
        words.stream().anyMatch(WARNING::equalsIgnoreCase),
        words.stream()
            .filter(word -> !WARNING.equalsIgnoreCase(word))
            .map(PassCriteria::findingId)
            .collect(Collectors.toUnmodifiableSet()),
        minGbps == null ? null : gbps(minGbps));
  }

  /** Whether --fail-on makes this finding a failure. */
  public boolean failsOn(Finding finding) {
    return names(finding) || (failOnWarning && finding.severity() != Severity.NOTE);
  }

  /** Whether --fail-on gives this finding's id. */
  public boolean names(Finding finding) {
    return failOn.stream().anyMatch(finding::is);
  }

  /** A finding that {@link #failsOn} as an error, which says that the flag made it one. */
  public Finding asError(Finding finding) {
    String why = "--fail-on " + (names(finding) ? finding.id() : WARNING) + " makes it a failure";
    return FindingCopy.of(finding).severity(Severity.ERROR).alsoSeen(why).build();
  }

  public boolean isBelowFloor(double gbitPerSec) {
    return minGbps != null && !(gbitPerSec >= minGbps);
  }

  public PassCriteria withoutFloor() {
    return new PassCriteria(failOnWarning, failOn, null);
  }

  /** The floor as it is typed, such as "--min-gbps 90"; empty if there is none. */
  public String floorText() {
    return String.join(" ", floorArguments());
  }

  /** The command-line words that give these criteria again. */
  public List<String> arguments() {
    Set<String> values = new TreeSet<>(failOn.stream().map(FindingId::id).toList());
    if (failOnWarning) {
      values.add(WARNING);
    }
    List<String> words = new ArrayList<>();
    if (!values.isEmpty()) {
      words.addAll(List.of("--fail-on", String.join(",", values)));
    }
    words.addAll(floorArguments());
    return words;
  }

  private List<String> floorArguments() {
    return minGbps == null
        ? List.of()
        : List.of("--min-gbps", BigDecimal.valueOf(minGbps).stripTrailingZeros().toPlainString());
  }

  private static FindingId findingId(String word) {
    List<String> known =
        Stream.concat(Stream.of(WARNING), Stream.of(FindingId.values()).map(FindingId::id))
            .toList();
    return FindingId.parse(word)
        .orElseThrow(
            () ->
                new UsageException(
                    "--fail-on '%s': expected 'warning' or finding ids, such as net.packet-loss.%s"
                        .formatted(word, Suggestions.didYouMean(word, known))));
  }

  private static double gbps(String text) {
    if (!text.strip().matches("\\d{1,12}|\\d{0,12}\\.\\d{1,12}") || Double.parseDouble(text) == 0) {
      throw new UsageException(
          "--min-gbps '" + text + "': expected Gbit/s as a number above 0, such as 90 or 0.5");
    }
    return Double.parseDouble(text);
  }
}
