package io.fabtest.harness;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The words of a command line. */
public final class Words {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern PIECE =
      Pattern.compile("(?s)\\s+|[^\\s'\"\\\\]+|\\\\.|'[^']*'|\"(?:[^\"\\\\]++|\\\\.)*+\"");
  private static final int MOST_TYPOS = 3;

  private Words() {}

  /** Splits as a shell does, with its quotes and backslashes but none of its expansions. */
  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    boolean joined = false;
    Matcher piece = PIECE.matcher(line);
    for (int at = 0; at < line.length(); at = piece.end()) {
      if (!piece.region(at, line.length()).lookingAt()) {
        throw new UsageException("a quote or backslash is left open in: " + line);
      }
      boolean blank = piece.group().isBlank();
      if (!blank) {
        words.add((joined ? words.remove(words.size() - 1) : "") + unquoted(piece.group()));
      }
      joined = !blank;
    }
    return words;
  }

  private static String unquoted(String piece) {
    return switch (piece.charAt(0)) {
      case '\\' -> piece.substring(1);
      case '\'' -> piece.substring(1, piece.length() - 1);
      case '"' -> piece.substring(1, piece.length() - 1).replaceAll("\\\\([\"\\\\$`])", "$1");
      default -> piece;
    };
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
