package io.fabtest.harness;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The words of a command line. */
public final class Words {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
  private static final int MOST_TYPOS = 3;

  private Words() {}

  /** Splits at blanks, except inside single or double quotes. */
  public static List<String> split(String line) {
    return new StringTokenizer(line)
        .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
        .getTokenList();
  }

  /** The word as a POSIX shell must be given it. */
  public static String quote(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  public static String join(List<String> words) {
    return words.stream().map(Words::quote).collect(Collectors.joining(" "));
  }

  /** " Did you mean X?" for the nearest known word, or nothing if none is near. */
  public static String suggestion(String word, Collection<String> known) {
    String typed = word.toLowerCase(Locale.ROOT);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return known.stream()
        .min(Comparator.comparing(candidate -> distance.apply(typed, candidate)))
        .filter(nearest -> distance.apply(typed, nearest) <= MOST_TYPOS)
        .map(nearest -> " Did you mean " + nearest + "?")
        .orElse("");
  }
}
