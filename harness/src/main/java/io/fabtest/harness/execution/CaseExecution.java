package io.fabtest.harness.execution;

import io.fabtest.diagnosis.analysis.MtuDifference;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Failure.Kind;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.protocol.CaseRequest;
import io.fabtest.harness.protocol.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one case on started workers, forwards their messages, and stops them on a timeout. */
final class CaseExecution implements EventLoop.StateMachine {
  /** The phases come in this order. Only RUNNING can last, and only while there is progress. */
  enum Phase {
    RUNNING(Long.MAX_VALUE),
    /** One worker has failed. The others may be about to report an error of their own. */
    AWAITING_OTHER_ERRORS(500),
    /** The workers were told to stop, and report how far they got. */
    STOPPING(12_000),
    /** The workers close their endpoints, so that they can be used again. */
    CLOSING(3_000),
    DONE(Long.MAX_VALUE);

    final long maxMillis;

    Phase(long maxMillis) {
      this.maxMillis = maxMillis;
    }
  }

  /** A live worker sends four heartbeats a second, even while its test is stuck. */
  static final long SILENCE_MILLIS = 3_000;

  /** Even a worker that has been silent gets this long to answer a stop. */
  private static final long MIN_STOP_MILLIS = 500;

  private final List<Participant> participants;
  private final List<SideRecorder> sides;
  private final StallTimer stallTimer;
  private final SlowdownDetector slowdown;
  private final HeavyLossDetector heavyLoss;
  private final ResultCollector results;
  private final Gathering<String> gathering;
  private final CaseListener listener;
  private final int timeoutSeconds;
  private Phase phase = Phase.RUNNING;
  private long phaseStart;
  private boolean timedOut;
  private String stall = "";

  CaseExecution(List<Participant> participants, int timeoutSeconds, CaseListener listener) {
    this.participants = participants;
    this.sides = participants.stream().map(SideRecorder::new).toList();
    this.stallTimer = new StallTimer(participants.size(), timeoutSeconds);
    this.slowdown = new SlowdownDetector(participants.size(), timeoutSeconds);
    this.heavyLoss = new HeavyLossDetector(participants.size(), timeoutSeconds);
    this.results =
        new ResultCollector(
            participants.stream().map(Participant::host).toList(), listener::measured);
    this.gathering = new Gathering<>(participants.size());
    this.listener = listener;
    this.timeoutSeconds = timeoutSeconds;
  }

  /** Starts nothing if a worker has already failed. */
  void start(CaseRequest request) {
    if (hasFailure()) {
      phase = Phase.DONE;
      return;
    }
    // -s is the server's address. A client finds its own.
    CaseRequest forClients =
        request.withOptions(request.options().only(flag -> flag != Flag.SOURCE));
    for (Participant participant : participants) {
      int rank = participant.rank();
      CaseRequest own = participant.customize().apply(rank == 0 ? request : forClients);
      sides.get(participants.indexOf(participant)).onStart(own);
      participant.worker().startCase(rank, participants.size(), own);
    }
  }

  @Override
  public boolean listensTo(int index) {
    return !sides.get(index).isFinished();
  }

  @Override
  public void onFrame(int index, Frame.FromWorker frame, long now) {
    WorkerHandle worker = participants.get(index).worker();
    sides.get(index).onFrame(frame, now);
    results
        .onFrame(index, frame)
        .ifPresent(interval -> listener.intervalEnded(interval, this::soFar));
    if (frame instanceof Frame.Heartbeat heartbeat
        && heartbeat.caseNumber() == worker.caseNumber()) {
      stallTimer.onHeartbeat(index, heartbeat, worker.origin() != WorkerHandle.Origin.PEER, now);
      slowdown.onProgress(index, heartbeat.progress(), now);
      heavyLoss.onInterfaceBytes(index, heartbeat.interfaceBytes());
    } else if (frame instanceof Frame.Sampled sampled) {
      heavyLoss.onSample(index, sampled.sample(), now);
    } else if (frame instanceof Frame.StepStarted step) {
      slowdown.onStep(step.sized(), now);
    } else if (frame instanceof Frame.PeerMessage message && isRelaying()) {
      relay(participants.get(index), message);
    } else if (frame instanceof Frame.Gather gather && isRelaying()) {
      gathering.add(index, gather.json()).map(Frame.Gathered::new).ifPresent(this::sendToAll);
    }
  }

  @Override
  public void onTime(long now) {
    while (isPhaseOver(now)) {
      phase = leavePhase(now);
      phaseStart = now;
    }
  }

  @Override
  public boolean isDone() {
    return phase == Phase.DONE;
  }

  CaseRecord toRecord() {
    // A lost worker explains why the others stood still.
    boolean stalled = timedOut && sides.stream().noneMatch(SideRecorder::wasLostInTheTest);
    Failure timeout = Failure.of(Kind.STALLED, stall + " for " + timeoutSeconds + " s");
    List<@Nullable Failure> failures = new ArrayList<>();
    for (SideRecorder side : sides) {
      Failure failure = side.failure();
      boolean stopped = failure != null && failure.kind() == Kind.STOPPED;
      failures.add(
          stalled && stopped
              ? timeout.withRequested(Objects.requireNonNull(failure).requested())
              : failure);
    }
    boolean withFacts =
        failures.stream().anyMatch(CaseExecution::needsDiagnosis)
            || sides.stream().anyMatch(SideRecorder::sawLinkEvents)
            || MtuDifference.between(sides.stream().map(SideRecorder::preview).toList())
                .isPresent();
    return results.toRecord(
        IntStream.range(0, sides.size())
            .mapToObj(i -> sides.get(i).toSide(failures.get(i), withFacts))
            .toList(),
        sides.stream().allMatch(SideRecorder::isIdle));
  }

  private CaseRecord soFar() {
    return results.toRecord(sides.stream().map(SideRecorder::preview).toList(), false);
  }

  private String describeStall(long now) {
    boolean moving = stallTimer.hasRecentProgress(now);
    if (moving && heavyLoss.isDetected()) {
      return "at least 1 packet in %d was lost, and almost nothing got through,"
          .formatted(HeavyLossDetector.ONE_IN);
    }
    if (moving && slowdown.hasSlowedDown(now)) {
      return "the transfers ran at under 1/%d of their earlier rate"
          .formatted(SlowdownDetector.MAX_SLOWDOWN);
    }
    return (sides.size() > 2 ? "no rank" : "neither side") + " made progress";
  }

  /** A stopped worker that still got an address would connect to a peer that has closed. */
  private boolean isRelaying() {
    return phase.compareTo(Phase.STOPPING) < 0;
  }

  private void relay(Participant sender, Frame.PeerMessage message) {
    if (message.from() == sender.rank() && message.to() >= 0 && message.to() < sides.size()) {
      participants.get(message.to()).worker().send(message);
    }
  }

  private void sendToAll(Frame.ToWorker frame) {
    participants.forEach(participant -> participant.worker().send(frame));
  }

  private boolean isPhaseOver(long now) {
    long elapsed = now - phaseStart;
    return elapsed > phase.maxMillis
        || switch (phase) {
          case RUNNING ->
              allEnded()
                  || hasFailure()
                  || stallTimer.hasExpired(now)
                  || slowdown.hasSlowedDown(now)
                  || heavyLoss.isDetected();
          case AWAITING_OTHER_ERRORS -> allEnded();
          case STOPPING -> allEnded() || (elapsed > MIN_STOP_MILLIS && restAreSilent(now));
          case CLOSING -> sides.stream().allMatch(SideRecorder::isFinished);
          case DONE -> false;
        };
  }

  /** Does what the end of the current phase calls for, and returns the next phase. */
  private Phase leavePhase(long now) {
    return switch (phase) {
      case RUNNING -> {
        timedOut = hasFailure() ? onlyStopped() : !allEnded();
        stall = describeStall(now);
        yield timedOut ? stopWorkers() : Phase.AWAITING_OTHER_ERRORS;
      }
      case AWAITING_OTHER_ERRORS -> stopWorkers();
      case STOPPING -> giveUpWorkers();
      case CLOSING, DONE -> Phase.DONE;
    };
  }

  private Phase stopWorkers() {
    sides.stream().filter(side -> !side.hasEnded()).forEach(SideRecorder::stop);
    return Phase.STOPPING;
  }

  private Phase giveUpWorkers() {
    for (WorkerHandle worker : workersStillRunning()) {
      worker.giveUp(Kind.UNRESPONSIVE, "the worker is still there, but no longer answers");
    }
    return Phase.CLOSING;
  }

  private List<WorkerHandle> workersStillRunning() {
    return IntStream.range(0, sides.size())
        .filter(i -> !sides.get(i).hasEnded())
        .mapToObj(i -> participants.get(i).worker())
        .toList();
  }

  private boolean restAreSilent(long now) {
    return sides.stream()
        .allMatch(side -> side.hasEnded() || now - side.lastHeard() > SILENCE_MILLIS);
  }

  private boolean allEnded() {
    return sides.stream().allMatch(SideRecorder::hasEnded);
  }

  private boolean hasFailure() {
    return sides.stream().anyMatch(side -> side.failure() != null);
  }

  /** When the sides are started by hand, the other supervisor may see the stall first. */
  private boolean onlyStopped() {
    return sides.stream()
        .map(SideRecorder::failure)
        .allMatch(failure -> failure == null || failure.kind() == Kind.STOPPED);
  }

  private static boolean needsDiagnosis(@Nullable Failure failure) {
    return failure != null && failure.kind() != Kind.NO_MATCH && failure.kind() != Kind.STOPPED;
  }
}
