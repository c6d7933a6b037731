package io.fabtest.diagnosis.log;

import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.decode.Decoded;

/** What one record of a log shows. */
record Clue(FindingId id, Severity severity, String means) {

  static Clue of(FindingId id) {
    return new Clue(id, Severity.ERROR, "");
  }

  static Clue of(Decoded decoded) {
    return new Clue(decoded.id(), Severity.ERROR, decoded.means());
  }

  Clue as(Severity other) {
    return new Clue(id, other, means);
  }
}
