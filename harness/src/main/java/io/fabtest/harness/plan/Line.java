package io.fabtest.harness.plan;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.Words;
import io.fabtest.harness.option.FlagParser;
import io.fabtest.harness.option.Options;
import java.util.List;
import java.util.Locale;

/** A case written as a fabtests command line, such as "fi_rma_bw -e rdm -o write". */
record Line(String test, List<String> arguments) {
  /** Addresses always travel out of band, so these change nothing. */
  private static final List<String> OUT_OF_BAND = List.of("-E", "-b");

  static Line of(String text) {
    List<String> words = Words.split(text);
    if (words.isEmpty() || words.get(0).startsWith("-")) {
      throw new UsageException("'" + text + "' must begin with a test, as in rma_bw -o write");
    }
    String test = words.get(0).toLowerCase(Locale.ROOT).replaceFirst("^fi_", "");
    return new Line(test, words.subList(1, words.size()));
  }

  static Options flags(List<String> words, FlagParser parser) {
    return parser.parse(words.stream().filter(word -> !OUT_OF_BAND.contains(word)).toList());
  }

  /** As runfabtests.sh would spell it. */
  @Override
  public String toString() {
    return ("fi_" + test + " " + Words.join(arguments)).strip();
  }
}
