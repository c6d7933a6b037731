package io.fabtest.harness.sweep.analysis;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.Severity;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.result.Status;
import io.fabtest.harness.result.Suspect;
import io.fabtest.harness.result.SweepResult;
import io.fabtest.harness.result.SweepResult.BadPair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines the sweeps of --repeat: what failed in any has failed, and its reason says how often.
 */
public final class SweepTally {
  /** Bounds the memory on a fabric whose bad pairs differ from sweep to sweep. */
  private static final int MAX_REMEMBERED = 10_000;

  private record FindingKey(String id, Severity severity, @Nullable String host) {}

  private final Map<String, Occurrences<Suspect>> suspects = new LinkedHashMap<>();
  private final Map<String, Occurrences<BadPair>> badPairs = new LinkedHashMap<>();
  private final Map<String, Occurrences<BadPair>> recoveredPairs = new LinkedHashMap<>();
  private final Map<FindingKey, Occurrences<List<Finding>>> findings = new LinkedHashMap<>();

  /** For each host and bad pair: its first failure, or else its first pass. */
  private final Map<String, CaseResult> cases = new LinkedHashMap<>();

  private final long startMillis;
  private RunResult worst;
  private int worstNumber = 1;
  private int sweeps;

  public SweepTally(RunResult first) {
    startMillis = first.startMillis();
    worst = first;
    add(first);
  }

  public void add(RunResult run) {
    sweeps++;
    SweepResult sweep = sweepOf(run);
    count(suspects, suspectsOf(run), Suspect::host);
    count(badPairs, sweep.badPairs(), BadPair::name);
    count(recoveredPairs, sweep.recoveredPairs(), BadPair::name);
    Map<FindingKey, List<Finding>> alike = new LinkedHashMap<>();
    for (Finding finding : run.findings()) {
      alike.computeIfAbsent(keyOf(finding), key -> new ArrayList<>()).add(finding);
    }
    count(findings, List.copyOf(alike.values()), same -> keyOf(same.get(0)));
    for (CaseResult result : run.cases()) {
      if (sweep.hosts().contains(result.name()) || badPairs.containsKey(result.name())) {
        cases.merge(result.name(), result, (old, now) -> rank(now) > rank(old) ? now : old);
      }
    }
    suspectsOf(run).forEach(suspect -> keepIfWorse(suspect, run));
    if (hasFigures(run) && faults(run) > faults(worst)) {
      worst = run;
      worstNumber = sweeps;
    }
  }

  private static boolean hasFigures(RunResult run) {
    return sweepOf(run).rails().stream().anyMatch(rail -> rail.measured() > 0);
  }

  public RunResult result(RunResult.State state, long endMillis) {
    SweepResult shown = sweepOf(worst);
    RecurringFaults recurring =
        new RecurringFaults(recoveredPairs.values(), suspects.keySet(), shown.hosts().size());
    List<Occurrences<Suspect>> hosts =
        Stream.concat(suspects.values().stream(), recurring.suspects().values().stream())
            .sorted(
                Comparator.comparing((Occurrences<Suspect> it) -> it.example().kind())
                    .thenComparing(it -> -it.times()))
            .toList();
    Map<String, Occurrences<BadPair>> allPairs = new LinkedHashMap<>(badPairs);
    recurring.badPairs().forEach(it -> allPairs.merge(it.example().name(), it, Occurrences::and));
    List<Occurrences<BadPair>> pairs =
        allPairs.values().stream()
            .sorted(Comparator.comparing(it -> -it.times()))
            .limit(SweepResult.MAX_PAIRS_LISTED)
            .toList();
    List<Suspect> namedHosts = hosts.stream().map(this::suspect).toList();
    List<BadPair> namedPairs = pairs.stream().map(this::badPair).toList();
    List<CaseResult> allCases = cases(namedHosts, namedPairs);
    List<SweepResult.Recurrence> faults =
        Stream.concat(
                hosts.stream().map(it -> it.named(it.example().host())),
                pairs.stream().map(it -> it.named(it.example().name())))
            .toList();
    return new RunResult(
        worst.format(),
        worst.version(),
        worst.command(),
        state,
        startMillis,
        endMillis - startMillis,
        allCases.size(),
        worst.hosts(),
        findings.values().stream().flatMap(it -> withCount(it.example(), it).stream()).toList(),
        allCases,
        namedHosts,
        new SweepResult(
            shown.provider(),
            shown.hosts(),
            shown.bandwidthCase(),
            shown.latencyCase(),
            shown.dataCase(),
            shown.quick(),
            shown.rails(),
            Math.max(allPairs.size(), shown.badPairCount()),
            namedPairs,
            shown.recoveredPairs(),
            new SweepResult.RepeatSummary(sweeps, worstNumber, faults)));
  }

  /** A host that is slow in one sweep and corrupts data in another is reported for the latter. */
  private void keepIfWorse(Suspect suspect, RunResult run) {
    Occurrences<Suspect> known = Objects.requireNonNull(suspects.get(suspect.host()));
    if (suspect.kind().compareTo(known.example().kind()) < 0) {
      suspects.put(suspect.host(), new Occurrences<>(suspect, known.times(), known.sweeps()));
      run.cases().stream()
          .filter(it -> it.name().equals(suspect.host()))
          .forEach(it -> cases.put(it.name(), it));
    }
  }

  private Suspect suspect(Occurrences<Suspect> found) {
    Suspect first = found.example();
    return new Suspect(
        first.host(),
        first.scope(),
        first.kind(),
        first.nics(),
        found.describe(sweeps) + ": " + first.reason(),
        withCount(first.findings(), found));
  }

  private BadPair badPair(Occurrences<BadPair> found) {
    BadPair first = found.example();
    return new BadPair(
        first.rail(),
        first.hosts(),
        found.describe(sweeps) + ": " + first.reason(),
        withCount(first.findings(), found));
  }

  /** The first finding says how often it was seen. */
  private List<Finding> withCount(List<Finding> of, Occurrences<?> found) {
    List<Finding> counted = new ArrayList<>(of);
    if (!of.isEmpty()) {
      counted.set(0, FindingCopy.of(of.get(0)).alsoSeen("found " + found.describe(sweeps)).build());
    }
    return counted;
  }

  private List<CaseResult> cases(List<Suspect> hosts, List<BadPair> pairs) {
    Map<String, CaseResult> all = new LinkedHashMap<>();
    sweepOf(worst).hosts().forEach(host -> all.put(host, Objects.requireNonNull(cases.get(host))));
    hosts.forEach(it -> all.put(it.host(), failed("hosts", it.host(), it.findings())));
    pairs.forEach(it -> all.put(it.name(), failed("pairs", it.name(), it.findings())));
    return List.copyOf(all.values());
  }

  /** A fault that only the sweeps together prove has no failed case of its own. */
  private CaseResult failed(String group, String name, List<Finding> found) {
    CaseResult first = cases.get(name);
    if (first != null && first.status() == Status.SKIPPED && group.equals("pairs")) {
      return first;
    }
    return SweepResultBuilder.caseOf(
        sweepOf(worst).provider(),
        startMillis,
        group,
        name,
        Status.FAILED,
        null,
        found,
        first != null && first.status() == Status.FAILED ? first : null);
  }

  private <K, T> void count(Map<K, Occurrences<T>> counts, List<T> found, Function<T, K> key) {
    for (T each : found) {
      if (counts.size() < MAX_REMEMBERED || counts.containsKey(key.apply(each))) {
        counts.merge(key.apply(each), Occurrences.of(each, sweeps), Occurrences::and);
      }
    }
  }

  private static FindingKey keyOf(Finding finding) {
    return new FindingKey(finding.id(), finding.severity(), finding.host());
  }

  private static int rank(CaseResult result) {
    return List.of(Status.SKIPPED, Status.PASSED, Status.FAILED).indexOf(result.status());
  }

  private static long faults(RunResult run) {
    return (long) suspectsOf(run).size() * sweepOf(run).hosts().size()
        + sweepOf(run).badPairCount();
  }

  private static List<Suspect> suspectsOf(RunResult run) {
    return Objects.requireNonNull(run.suspects());
  }

  private static SweepResult sweepOf(RunResult run) {
    return Objects.requireNonNull(run.sweep());
  }
}
