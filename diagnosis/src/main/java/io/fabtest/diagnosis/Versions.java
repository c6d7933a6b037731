package io.fabtest.diagnosis;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Compares versions by their numbers, so that 2.17 comes after 2.9. */
public final class Versions {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  private Versions() {}

  public static int compare(String first, String second) {
    return Arrays.compare(numbers(first), numbers(second));
  }

  public static boolean isBefore(String version, String release) {
    return compare(version, release) < 0;
  }

  private static int[] numbers(String version) {
    return NUMBER
        .matcher(version)
        .results()
        .map(MatchResult::group)
        .mapToInt(Integer::parseInt)
        .toArray();
  }
}
