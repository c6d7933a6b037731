package io.fabtest.diagnosis.log;

import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Counts the clues of one kind, and keeps the first record of its first few variants. */
final class Tally {
  private static final int MAX_VARIANTS = 6;

  private static final class Variant {
    final String source;
    final String means;
    final String record;
    final long firstLine;
    long lastLine;
    long count;

    Variant(String source, String means, String record, long firstLine) {
      this.source = source;
      this.means = means;
      this.record = record;
      this.firstLine = firstLine;
    }

    String describe() {
      String lines =
          firstLine == lastLine ? "line " + firstLine : "lines " + firstLine + " to " + lastLine;
      return (source + " " + lines).strip()
          + (count == 1 ? "" : ", " + count + " times")
          + ": "
          + record;
    }
  }

  private final List<Variant> variants = new ArrayList<>();
  private Severity severity = Severity.NOTE;
  private long count;

  /** Returns what counts one record of this clue, given its line number. */
  LongConsumer counter(Clue clue, String source, long line, Supplier<String> record) {
    if (clue.severity().compareTo(severity) < 0) {
      severity = clue.severity();
    }
    for (Variant variant : variants) {
      if (variant.means.equals(clue.means()) && variant.source.equals(source)) {
        return counter(variant);
      }
    }
    if (variants.size() == MAX_VARIANTS) {
      return number -> count++;
    }
    Variant variant = new Variant(source, clue.means(), record.get(), line);
    variants.add(variant);
    return counter(variant);
  }

  private LongConsumer counter(Variant variant) {
    return line -> {
      count++;
      variant.count++;
      variant.lastLine = line;
    };
  }

  long count() {
    return count;
  }

  Severity severity() {
    return severity;
  }

  Sighting sighting(FindingId id, Severity judged) {
    List<String> seen = new ArrayList<>(variants.stream().map(Variant::describe).toList());
    long others = count - variants.stream().mapToLong(variant -> variant.count).sum();
    if (others > 0) {
      seen.add("and " + others + " more");
    }
    return new Sighting(id, judged, seen, variants.stream().map(variant -> variant.means).toList());
  }
}
