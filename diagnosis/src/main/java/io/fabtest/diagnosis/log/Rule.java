package io.fabtest.diagnosis.log;

import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A keyword, in lower case with single blanks, and how to read a record that has it. */
record Rule(String keyword, Reading reading) {

  /** Gives null if the record turns out to show no fault. */
  interface Reading {
    @Nullable Clue of(Hit hit);
  }

  /** A list of rules in the making. */
  static final class Book {
    private final List<Rule> rules = new ArrayList<>();

    void read(Reading reading, String... keywords) {
      for (String keyword : keywords) {
        rules.add(new Rule(keyword, reading));
      }
    }

    /** Keywords that need no further reading. */
    void phrase(FindingId id, Severity severity, String... keywords) {
      Clue clue = Clue.of(id).as(severity);
      read(hit -> clue, keywords);
    }
  }

  static List<Rule> all() {
    Book book = new Book();
    CompletionRules.addTo(book);
    ErrorEntryRules.addTo(book);
    ConnectionRules.addTo(book);
    CallRules.addTo(book);
    HostRules.addTo(book);
    return List.copyOf(book.rules);
  }
}
