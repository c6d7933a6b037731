package io.fabtest.diagnosis.log;

import io.fabtest.diagnosis.Draft;
import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import java.util.List;

/**
 * All that some logs show of one kind of fault.
 *
 * @param seen sample records, each with its line number and how often its like came
 * @param means their codes in words
 */
public record Sighting(FindingId id, Severity severity, List<String> seen, List<String> means) {

  /** Adds the records and their meaning to a finding. */
  public Draft addTo(Draft draft) {
    seen.forEach(draft::seen);
    means.forEach(draft::means);
    return draft;
  }
}
