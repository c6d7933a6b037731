package io.fabtest.reports;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingText;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.result.Status;
import io.fabtest.harness.result.Suspect;
import io.fabtest.harness.result.SweepResult;
import io.fabtest.harness.sweep.SweepListener;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A sweep on the console. The ranked suspects come last, where the eye is. */
final class SweepConsole implements SweepListener {
  private static final int MOST_EXPLAINED = 5;
  private static final int MOST_LISTED = 20;

  private final Screen screen;
  private final Consumer<RunResult> save;

  SweepConsole(Screen screen, Consumer<RunResult> save) {
    this.screen = screen;
    this.save = save;
  }

  @Override
  public void progress(String doing) {
    screen.progress(doing);
  }

  @Override
  public void news(String line) {
    screen.print(Screen.Style.YELLOW, line);
  }

  @Override
  public void snapshot(RunResult soFar) {
    save.accept(soFar);
  }

  static void print(RunResult run, SweepResult sweep, Screen screen) {
    List<Suspect> suspects = Sweeps.suspects(run);
    Stream.concat(
            suspects.stream().map(Suspect::findings),
            sweep.badPairs().stream().map(SweepResult.BadPair::findings))
        .filter(findings -> !findings.isEmpty())
        .limit(MOST_EXPLAINED)
        .forEach(findings -> screen.print("\n" + FindingText.of(findings).stripTrailing()));
    screen.print("\n" + Sweeps.conditions(sweep));
    screen.print("", Sweeps.rails(sweep));
    Sweeps.caveats(sweep).forEach(caveat -> screen.print(Text.line(caveat)));
    List<List<String>> odd =
        run.findings().stream().flatMap(finding -> finding.seen().stream()).map(List::of).toList();
    list(screen, List.of("odd ones out"), odd, odd.size());
    list(
        screen,
        List.of("bad pair", "rail", "why"),
        sweep.badPairs().stream()
            .map(
                pair ->
                    List.of(
                        String.join(" with ", pair.hosts()),
                        pair.rail(),
                        why(pair.reason(), pair.findings())))
            .toList(),
        sweep.badPairCount());
    list(
        screen,
        List.of("#", "suspect", "at fault", "why"),
        IntStream.range(0, suspects.size())
            .mapToObj(rank -> row(rank + 1, suspects.get(rank)))
            .toList(),
        suspects.size());
    screen.print("");
    Cases.cutShort(run).ifPresent(note -> screen.print(Screen.Style.YELLOW, note));
    boolean bad = !suspects.isEmpty() || sweep.badPairCount() > 0;
    screen.print(
        bad
            ? Screen.Style.RED
            : run.count(Status.PASSED) > 0 ? Screen.Style.GREEN : Screen.Style.YELLOW,
        Sweeps.verdict(run, sweep) + ", in " + Text.seconds(run.durationMillis()));
  }

  private static List<String> row(int rank, Suspect suspect) {
    return List.of(
        Integer.toString(rank),
        suspect.host(),
        Sweeps.blamed(suspect),
        why(suspect.reason(), suspect.findings()));
  }

  private static String why(String reason, List<Finding> findings) {
    return findings.isEmpty() ? reason : reason + " [" + findings.get(0).id() + "]";
  }

  private static void list(
      Screen screen, List<String> header, List<List<String>> rows, long total) {
    if (rows.isEmpty()) {
      return;
    }
    screen.print("");
    screen.print("", new Table(header, rows.stream().limit(MOST_LISTED).toList(), header.size()));
    if (total > MOST_LISTED) {
      screen.print("and " + (total - MOST_LISTED) + " more; see the report");
    }
  }
}
