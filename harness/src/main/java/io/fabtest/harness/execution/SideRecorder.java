package io.fabtest.harness.execution;

import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Failure.Kind;
import io.fabtest.diagnosis.evidence.Role;
import io.fabtest.diagnosis.evidence.Selection;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.diagnosis.evidence.Step;
import io.fabtest.diagnosis.host.HostFacts;
import io.fabtest.diagnosis.host.LinkSample;
import io.fabtest.harness.protocol.CaseRequest;
import io.fabtest.harness.protocol.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one worker has reported about the current case. */
final class SideRecorder {
  /** Bounds the memory that a flooding worker can take. No test comes near it. */
  static final int MAX_ITEMS = 100_000;

  private final Participant participant;
  private final WorkerHandle worker;
  private final List<Step> steps = new ArrayList<>();
  private final BoundedTimeline timeline = new BoundedTimeline();
  private @Nullable Selection selection;
  private Frame.@Nullable Ended ended;
  private Role role;
  private boolean idle;
  private boolean askedToStop;
  private long lastHeard;

  SideRecorder(Participant participant) {
    this.participant = participant;
    this.worker = participant.worker();
    this.role = Role.ofRank(participant.rank());
  }

  void onStart(CaseRequest request) {
    role = request.placement() == null ? role : Role.RANK;
  }

  void onFrame(Frame.FromWorker frame, long now) {
    if (!(frame instanceof Frame.LogLine)) {
      lastHeard = now;
    }
    if (frame instanceof Frame.StepStarted started && steps.size() < MAX_ITEMS) {
      steps.add(started.step());
    } else if (frame instanceof Frame.Sampled sampled) {
      timeline.add(sampled.sample());
    } else if (frame instanceof Frame.DeviceSelected selected) {
      selection = selected.selection();
    } else if (frame instanceof Frame.Ended end && reportedFailure() == null) {
      ended = end;
    } else if (frame instanceof Frame.Idle) {
      idle = true;
    }
  }

  void stop() {
    askedToStop = true;
    worker.send(new Frame.Stop());
  }

  long lastHeard() {
    return lastHeard;
  }

  /** Whether a link changed or an error counter rose, so that a finding may follow. */
  boolean sawLinkEvents() {
    return timeline.samples().stream().map(LinkSample::links).distinct().count() > 1
        || (ended != null && !ended.counters().isEmpty());
  }

  boolean hasEnded() {
    return ended != null || isLost();
  }

  boolean isLost() {
    return worker.failure() != null;
  }

  /** Ended and Idle travel on different streams, so either may come first. */
  boolean isIdle() {
    return ended != null && idle && !isLost();
  }

  boolean isFinished() {
    return isIdle() || isLost();
  }

  /**
   * Whether the loss of the worker is a cause. rxm can crash as it closes a connection with
   * transfers under way, so a crash after the worker has answered a stop is not one.
   */
  boolean wasLostInTheTest() {
    Failure loss = worker.failure();
    return loss != null
        && !(askedToStop && reportedFailure() != null && loss.kind() == Kind.CRASHED);
  }

  /** A failure that the worker reported counts before a crash that came while it was closing. */
  @Nullable Failure failure() {
    Failure reported = reportedFailure();
    boolean ownFailure = reported != null && reported.kind() != Kind.STOPPED;
    return ownFailure || !wasLostInTheTest() ? reported : worker.failure();
  }

  /** With the host's facts, and without the log, which only {@link #toSide} takes. */
  Side preview() {
    return side(null, true, List.of());
  }

  Side toSide(@Nullable Failure failure, boolean withFacts) {
    return side(failure, withFacts, worker.takeLog());
  }

  private Side side(@Nullable Failure failure, boolean withFacts, List<String> log) {
    Optional<Frame.Ready> ready = worker.ready();
    Optional<Frame.Ended> end = Optional.ofNullable(ended);
    Optional<HostFacts> facts = end.map(Frame.Ended::facts).or(() -> ready.map(Frame.Ready::facts));
    return new Side(
        participant.rank(),
        role,
        participant.host(),
        withFacts ? facts.orElse(null) : null,
        ready.map(Frame.Ready::library).orElse(null),
        ready.map(Frame.Ready::env).orElse(Map.of()),
        selection,
        failure,
        end.map(Frame.Ended::activity).orElse(null),
        List.copyOf(steps),
        log,
        end.map(Frame.Ended::counters).orElse(Map.of()),
        timeline.samples());
  }

  private @Nullable Failure reportedFailure() {
    return ended == null ? null : ended.failure();
  }
}
