package io.fabtest.harness.sweep;

import java.util.List;
import java.util.stream.IntStream;

/** All that the trials so far have shown. The same trials always give the same ledger. */
final class Ledger {
  /** One rail's part. */
  final class Sheet {
    final int number;
    final Rail rail;
    final List<Integer> members;
    final Scores scores = new Scores(survey.size());
    final Strikes strikes;

    private Sheet(int number) {
      this.number = number;
      this.rail = survey.rails().get(number);
      this.members = survey.members(rail);
      this.strikes = new Strikes(survey.size(), members, losses::isPresent);
    }

    /** Whether this member is still worth waiting for. */
    boolean isIn(int host) {
      return losses.isPresent(host) && !strikes.isCutOff(host);
    }

    boolean isIn(Pair pair) {
      return isIn(pair.low()) && isIn(pair.high());
    }

    boolean hasPassed() {
      return scores.of(Metric.BANDWIDTH).best() > 0;
    }
  }

  final Survey survey;
  final Losses losses;
  final List<Sheet> sheets;

  Ledger(Survey survey) {
    this.survey = survey;
    this.losses = new Losses(survey);
    this.sheets = IntStream.range(0, survey.rails().size()).mapToObj(Sheet::new).toList();
  }

  void add(Trial trial) {
    if (!losses.add(trial)) {
      Sheet sheet = sheets.get(trial.rail());
      sheet.scores.add(trial);
      sheet.strikes.add(trial.pair(), trial.reading().failure());
    }
  }
}
