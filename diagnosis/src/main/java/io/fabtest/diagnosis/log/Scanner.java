package io.fabtest.diagnosis.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs the rules over the lines of one log. */
final class Scanner implements Lines.Sink {
  private static final List<Rule> RULES = Rule.all();
  private static final List<Sign> SIGNS = new ArrayList<>();
  private static final Keywords KEYWORDS = keywords();

  /** Some of libfabric's records lack a newline, so the next one's prefix ends them. */
  private static final String RECORD_START = "libfabric:";

  private static final Pattern RESULT_ROW = Pattern.compile("\\b\\d+ \\d+( \\d+\\.\\d+){3}");
  private static final int LINES_FROM_HEAD_TO_ROW = 4;
  private static final int SHOWN = 240;

  private final String source;
  private final Map<FindingId, Tally> tallies;
  private final Set<Sign> signs = EnumSet.noneOf(Sign.class);

  /** On one line, only the rule that first saw a fault counts its repeats. */
  private final Map<FindingId, Rule> counting = new EnumMap<>(FindingId.class);

  private long tableHead = -LINES_FROM_HEAD_TO_ROW;
  private boolean found;

  Scanner(String source, Map<FindingId, Tally> tallies) {
    this.source = source;
    this.tallies = tallies;
  }

  private static Keywords keywords() {
    List<String> keywords = new ArrayList<>(RULES.stream().map(Rule::keyword).toList());
    for (Sign sign : Sign.values()) {
      keywords.addAll(sign.keywords());
      sign.keywords().forEach(keyword -> SIGNS.add(sign));
    }
    return new Keywords(keywords);
  }

  @Override
  public void accept(long number, byte[] text, int length, int from, int to) {
    if (from == 0 && !counting.isEmpty()) {
      counting.clear();
    }
    String lower = null;
    int state = Keywords.START;
    for (int i = 0; i < to; i++) {
      state = KEYWORDS.next(state, text[i]);
      for (int keyword : KEYWORDS.endingAt(state)) {
        if (keyword >= RULES.size()) {
          note(SIGNS.get(keyword - RULES.size()), number);
        } else if (i >= from) {
          if (lower == null) {
            lower = new String(text, 0, length, ISO_8859_1).toLowerCase(Locale.ROOT);
          }
          apply(RULES.get(keyword), number, text, lower, i + 1);
        }
      }
    }
    if (from == 0
        && number - tableHead <= LINES_FROM_HEAD_TO_ROW
        && !sawResults()
        && RESULT_ROW.matcher(new String(text, 0, length, ISO_8859_1)).find()) {
      signs.add(Sign.RESULTS);
    }
  }

  @Override
  public boolean foundAnything() {
    return found;
  }

  boolean sawResults() {
    return signs.contains(Sign.RESULTS);
  }

  private void note(Sign sign, long number) {
    signs.add(sign);
    if (sign == Sign.TABLE_HEAD) {
      tableHead = number;
    }
  }

  private void apply(Rule rule, long number, byte[] text, String line, int keywordEnd) {
    int keywordStart = keywordEnd - rule.keyword().length();
    int windowStart = Math.max(0, keywordEnd - Lines.REACH);
    String window = line.substring(windowStart, Math.min(line.length(), keywordEnd + Lines.REACH));
    int first = Math.max(0, window.lastIndexOf(RECORD_START, keywordStart - windowStart));
    int next = window.indexOf(RECORD_START, keywordEnd - windowStart);
    String record = window.substring(first, next < 0 ? window.length() : next);
    int start = windowStart + first;
    Hit hit = new Hit(record, keywordStart - start, keywordEnd - start, signs);
    Clue clue = rule.reading().of(hit);
    if (clue == null
        || !counting.computeIfAbsent(clue.id(), id -> rule).keyword().equals(rule.keyword())) {
      return;
    }
    found = true;
    tallies
        .computeIfAbsent(clue.id(), id -> new Tally())
        .add(
            clue.severity() == Severity.ERROR && hit.chatter() ? clue.as(Severity.NOTE) : clue,
            source,
            number,
            () -> excerpt(text, start, hit));
  }

  private static String excerpt(byte[] text, int start, Hit hit) {
    int skipped = Math.max(0, Math.min(hit.start() - SHOWN / 2, hit.text().length() - SHOWN));
    int length = Math.min(SHOWN, hit.text().length() - skipped);
    String shown =
        new String(text, start + skipped, length, UTF_8).replaceAll("[\\p{C}\\uFFFD]", "").strip();
    return (skipped > 0 ? "..." : "")
        + shown
        + (skipped + length < hit.text().length() ? "..." : "");
  }
}
