package io.fabtest.harness.worker.network;

import io.fabtest.diagnosis.evidence.Selection;
import io.fabtest.diagnosis.host.CounterKind;
import io.fabtest.diagnosis.host.HostFacts;
import io.fabtest.diagnosis.host.LinkSample;
import io.fabtest.diagnosis.host.LinkSample.LinkStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Samples the links of one case once a second, on a thread of its own, and reports each change. */
public final class LinkWatch {
  private static final long PERIOD_MILLIS = 1000;
  private static final KeptThreads THREADS = new KeptThreads("link watch");

  /** Where the readings come from. */
  interface Source {
    /** The slow counters are asked for only at the start and the end. */
    Reading read(boolean withSlowCounters);
  }

  record Reading(List<LinkStatus> links, Map<String, Long> counters, long queueDelayMicros) {}

  private final Source source;
  private final Consumer<LinkSample> report;
  private final LongSupplier caseMillis;
  private final Map<String, Long> lastCounters = new HashMap<>();
  private final Map<String, Long> rises = new TreeMap<>();
  private final CountDownLatch finished = new CountDownLatch(1);
  private LinkSample reported;

  /**
   * Takes the first sample.
   *
   * @param previous the watch of this worker's previous case on the same network
   */
  LinkWatch(
      Source source,
      @Nullable LinkWatch previous,
      LongSupplier caseMillis,
      Consumer<LinkSample> report) {
    this.source = source;
    this.report = report;
    this.caseMillis = caseMillis;
    reported = sample(true);
    if (previous != null) {
      reportChangeSince(previous);
    }
    report.accept(reported);
  }

  public static LinkWatch start(
      Selection selection,
      HostFacts facts,
      @Nullable LinkWatch previous,
      LongSupplier caseMillis,
      Consumer<LinkSample> report) {
    LinkWatch watch = new LinkWatch(new LinkReader(selection, facts), previous, caseMillis, report);
    THREADS.start(watch::run);
    return watch;
  }

  /** One sample of an interface that the provider does not offer, if the host has it. */
  public static Optional<LinkSample> sampleOnce(String interfaceName, long caseMillis) {
    return Optional.of(LinkReader.named(interfaceName))
        .filter(links -> !links.isEmpty())
        .map(links -> new LinkSample(caseMillis, System.currentTimeMillis(), links, Map.of(), 0));
  }

  /** Reports the last sample, once, and returns the error counters that rose. */
  public synchronized Map<String, Long> finish() {
    if (finished.getCount() > 0) {
      finished.countDown();
      reported = sample(true);
      report.accept(reported);
    }
    Map<String, Long> errors = new TreeMap<>(rises);
    errors.keySet().removeIf(name -> !CounterKind.of(name).isError());
    return errors;
  }

  synchronized void tick() {
    if (finished.getCount() == 0) {
      return;
    }
    LinkSample sample = sample(false);
    if (!sample.links().equals(reported.links()) || hasNewErrors(sample)) {
      reported = sample;
      report.accept(sample);
    }
  }

  private void run() {
    try {
      while (!finished.await(PERIOD_MILLIS, TimeUnit.MILLISECONDS)) {
        tick();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * A link may flap between two cases. If it stays down, this case may have chosen another, so the
   * earlier case's links are read again.
   */
  private void reportChangeSince(LinkWatch previous) {
    LinkSample then = previous.reported;
    List<LinkStatus> now = previous.source.read(false).links();
    if (!now.equals(then.links())) {
      report.accept(then.before(reported));
      report.accept(new LinkSample(reported.atMillis(), reported.epochMillis(), now, Map.of(), 0));
    }
  }

  private boolean hasNewErrors(LinkSample sample) {
    return sample.counters().entrySet().stream()
        .filter(counter -> CounterKind.of(counter.getKey()).isError())
        .anyMatch(counter -> !counter.getValue().equals(reported.counters().get(counter.getKey())));
  }

  private LinkSample sample(boolean withSlowCounters) {
    Reading reading = source.read(withSlowCounters);
    reading.counters().forEach(this::addRise);
    return new LinkSample(
        caseMillis.getAsLong(),
        System.currentTimeMillis(),
        reading.links(),
        new TreeMap<>(rises),
        reading.queueDelayMicros());
  }

  private void addRise(String counter, long value) {
    Long last = lastCounters.put(counter, value);
    if (last == null) {
      return;
    }
    // TCP takes back a loss that proves false. Other counters fall only by a wrap or a reset.
    long change = value >= last || counter.startsWith("tcp_") ? value - last : value;
    rises.merge(counter, change, Long::sum);
    rises.remove(counter, 0L);
  }
}
