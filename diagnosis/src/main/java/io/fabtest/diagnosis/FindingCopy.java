package io.fabtest.diagnosis;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a copy of a finding with some fields changed. All other fields stay as they are. */
public final class FindingCopy {
  private final Finding original;
  private Severity severity;
  private @Nullable String host;
  private String title;
  private List<String> seen;
  private @Nullable String causedBy;

  private FindingCopy(Finding original) {
    this.original = original;
    severity = original.severity();
    host = original.host();
    title = original.title();
    seen = original.seen();
    causedBy = original.causedBy();
  }

  public static FindingCopy of(Finding original) {
    return new FindingCopy(original);
  }

  public FindingCopy severity(Severity severity) {
    this.severity = severity;
    return this;
  }

  public FindingCopy host(@Nullable String host) {
    this.host = host;
    return this;
  }

  public FindingCopy title(String title) {
    this.title = title;
    return this;
  }

  public FindingCopy seen(List<String> observations) {
    seen = List.copyOf(observations);
    return this;
  }

  /** Adds an observation after the others. */
  public FindingCopy alsoSeen(String observation) {
    return seen(Stream.concat(seen.stream(), Stream.of(observation)).toList());
  }

  /** {@code id} is that of an earlier finding in the same list. */
  public FindingCopy causedBy(@Nullable String id) {
    causedBy = id;
    return this;
  }

  public Finding build() {
    return new Finding(
        original.id(),
        severity,
        host,
        title,
        seen,
        original.means(),
        original.cause(),
        original.fix(),
        causedBy,
        original.check());
  }
}
