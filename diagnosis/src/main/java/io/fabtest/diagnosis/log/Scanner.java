package io.fabtest.diagnosis.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.log.Keywords.Found;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/** Runs the rules over the lines of one log. */
final class Scanner implements Lines.Sink {
  private static final List<Rule> RULES = Rule.all();
  private static final List<Sign> SIGNS = new ArrayList<>();
  private static final Keywords KEYWORDS = keywords();

  private static final Pattern RESULT_ROW = Pattern.compile("\\b\\d+ \\d+( \\d+\\.\\d+){3}");
  private static final int LINES_FROM_HEAD_TO_ROW = 4;
  private static final int SHOWN = 240;

  private final String source;
  private final Map<FindingId, Tally> tallies;
  private final Set<Sign> signs = EnumSet.noneOf(Sign.class);

  private final Repeats repeats = new Repeats();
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
    List<Found> hits = KEYWORDS.in(text, to);
    int codesFrom = length;
    boolean anyRule = false;
    for (Found hit : hits) {
      if (hit.keyword() < RULES.size()) {
        anyRule = true;
        codesFrom = Math.min(codesFrom, hit.end() - RULES.get(hit.keyword()).keyword().length());
      } else if (note(SIGNS.get(hit.keyword() - RULES.size()), number) == Sign.CODES_AHEAD) {
        codesFrom = Math.min(codesFrom, hit.end());
      }
    }
    if (anyRule) {
      boolean whole = from == 0 && to == length;
      List<LongConsumer> counters =
          whole
              ? repeats.get(text, length, codesFrom, () -> read(hits, number, text, length, 0))
              : read(hits, number, text, length, from);
      for (LongConsumer counter : counters) {
        counter.accept(number);
      }
    }
    if (from == 0
        && number - tableHead <= LINES_FROM_HEAD_TO_ROW
        && !sawResults()
        && RESULT_ROW.matcher(new String(text, 0, length, ISO_8859_1)).find()) {
      note(Sign.RESULTS, number);
    }
  }

  @Override
  public boolean foundAnything() {
    return found;
  }

  boolean sawResults() {
    return signs.contains(Sign.RESULTS);
  }

  private Sign note(Sign sign, long number) {
    if (signs.add(sign)) {
      repeats.forget();
    }
    if (sign == Sign.TABLE_HEAD) {
      tableHead = number;
    }
    return sign;
  }

  /** A counter for each fault on a line. Only the keyword that first shows a fault counts it. */
  private List<LongConsumer> read(
      List<Found> hits, long number, byte[] text, int length, int from) {
    String line = new String(text, 0, length, ISO_8859_1).toLowerCase(Locale.ROOT);
    Map<FindingId, Integer> counting = new HashMap<>();
    List<LongConsumer> counters = new ArrayList<>();
    for (Found at : hits) {
      if (at.keyword() >= RULES.size() || at.end() <= from) {
        continue;
      }
      Rule rule = RULES.get(at.keyword());
      Hit hit = Hit.in(line, at.end() - rule.keyword().length(), at.end(), signs);
      Clue clue = rule.reading().of(hit);
      if (clue != null && counting.computeIfAbsent(clue.id(), id -> at.keyword()) == at.keyword()) {
        found = true;
        Clue weighed =
            clue.severity() == Severity.ERROR && hit.chatter() ? clue.as(Severity.NOTE) : clue;
        Tally tally = tallies.computeIfAbsent(clue.id(), id -> new Tally());
        counters.add(
            tally.counter(weighed, source, number, () -> excerpt(text, at.end() - hit.end(), hit)));
      }
    }
    return counters;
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
