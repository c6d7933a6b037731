package io.fabtest.harness.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Failure.Kind;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.harness.execution.EventLoop;
import io.fabtest.harness.execution.FakeClock;
import io.fabtest.harness.execution.FakeWorker;
import io.fabtest.harness.execution.FakeWorker.Behaviour;
import io.fabtest.harness.execution.Participant;
import io.fabtest.harness.execution.ScriptedChannel;
import io.fabtest.harness.execution.WorkerHandle;
import io.fabtest.harness.launch.FailedChannel;
import io.fabtest.harness.launch.WorkerChannel;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.plan.Case;
import io.fabtest.harness.protocol.Frame;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.Host;
import io.fabtest.harness.result.RunListener;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.result.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the supervisor does from one case to the next. */
class SupervisorTest {
  private final FakeClock clock = new FakeClock();
  private final EventLoop loop = new EventLoop(clock);
  private final List<FakeWorker> started = new ArrayList<>();

  /** The workers behave so in the order in which they start. Later ones are healthy. */
  private Supervisor supervisor(int timeoutSeconds, Behaviour... behaviours) {
    return supervisor(
        timeoutSeconds,
        (rank, env) -> {
          int next = started.size();
          started.add(
              new FakeWorker(
                  clock, next < behaviours.length ? behaviours[next] : Behaviour.HEALTHY, 1, 100));
          return started.get(next).as(rank);
        });
  }

  private Supervisor supervisor(int timeoutSeconds, WorkerPool.WorkerFactory factory) {
    return new Supervisor(
        loop,
        new WorkerPool(loop, timeoutSeconds, factory),
        new CaseRunner(loop, timeoutSeconds, Case::name));
  }

  /** Workers that do nothing but answer the supervisor's frames. */
  private WorkerPool.WorkerFactory answering(
      Function<Frame.ToWorker, List<Frame.FromWorker>> answers) {
    return (rank, env) ->
        new Participant(
            rank,
            "host" + rank,
            WorkerHandle.local(
                new ScriptedChannel(clock, tick -> null, FakeWorker.ready()).answering(answers)));
  }

  private static CaseResult run(Supervisor supervisor, Case planned) {
    return supervisor.run(planned, new RunListener() {});
  }

  @Test
  void workersAreReusedAndAddedAsTheSpecsNeed() {
    Supervisor supervisor = supervisor(10);

    for (int processes : List.of(1, 3, 2)) {
      CaseResult result = run(supervisor, FakeCases.of(processes));
      assertThat(result.status()).isEqualTo(Status.PASSED);
      assertThat(result.evidence().sides())
          .extracting(Side::rank)
          .containsExactlyElementsOf(IntStream.range(0, processes).boxed().toList());
    }

    assertThat(started).hasSize(3).noneMatch(FakeWorker::isClosed);
    assertThat(supervisor.hosts())
        .extracting(Host::name)
        .containsExactly("host0", "host1", "host2");
    supervisor.close();
    assertThat(started).allMatch(FakeWorker::isClosed);
  }

  @ParameterizedTest
  @EnumSource(names = {"FAILS", "DIES", "SILENT", "STUCK", "NEVER_CLOSES"})
  void theCaseAfterABadWorkerGetsNewOnes(Behaviour behaviour) {
    Supervisor supervisor = supervisor(10, Behaviour.HEALTHY, behaviour);

    run(supervisor, FakeCases.of(2));

    assertThat(run(supervisor, FakeCases.of(2)).status()).isEqualTo(Status.PASSED);
    assertThat(started).extracting(FakeWorker::isClosed).containsExactly(true, true, false, false);
  }

  @Test
  void anotherEnvironmentGetsNewWorkers() {
    Supervisor supervisor = supervisor(10);

    run(supervisor, FakeCases.of(1));
    run(supervisor, FakeCases.with(FakeCases.of(1), "tcp", Options.NONE, Map.of("FI_X", "1")));

    assertThat(started).extracting(FakeWorker::isClosed).containsExactly(true, false);
  }

  @Test
  void onlyTheServerIsGivenTheSourceAddress() {
    Options source = Options.NONE.with(Flag.SOURCE, "10.0.0.1");

    run(supervisor(10), FakeCases.with(FakeCases.of(2), "tcp", source, Map.of()));

    assertThat(started)
        .extracting(worker -> ((Frame.Start) worker.received.get(0)).request().options())
        .containsExactly(source, Options.NONE);
  }

  @Test
  void aCrashWhileClosingAfterAStopDoesNotHideTheStall() {
    List<Frame.FromWorker> answer =
        List.of(
            new Frame.Ended(Failure.of(Kind.STOPPED, "stopped"), null, null, Map.of()),
            new Frame.WorkerLost(Failure.exited(Kind.CRASHED, "exited", 139)));
    WorkerPool.WorkerFactory crashing =
        answering(frame -> frame instanceof Frame.Stop ? answer : List.of());

    CaseResult result = run(supervisor(1, crashing), FakeCases.of(2));

    assertThat(result.status()).isEqualTo(Status.FAILED);
    assertThat(result.findings()).extracting(Finding::id).containsExactly("transfer.stalled");
  }

  @Test
  void aWorkerThatWasStoppedGetsNoMoreAddresses() {
    List<Frame.ToWorker> received = new ArrayList<>();
    List<Frame.FromWorker> tooLate =
        List.of(
            new Frame.Gather("1"),
            new Frame.PeerMessage(0, 1, "1"),
            new Frame.Ended(Failure.of(Kind.STOPPED, "stopped"), null, null, Map.of()),
            new Frame.Idle());
    WorkerPool.WorkerFactory slowToSetUp =
        answering(
            frame -> {
              received.add(frame);
              return frame instanceof Frame.Stop ? tooLate : List.of();
            });

    run(supervisor(1, slowToSetUp), FakeCases.of(3));

    assertThat(received)
        .contains(new Frame.Stop())
        .noneMatch(frame -> frame instanceof Frame.Gathered || frame instanceof Frame.PeerMessage);
  }

  @Test
  void theLargestTimeoutDoesNotOverflow() {
    assertThat(run(supervisor(Integer.MAX_VALUE), FakeCases.of(2)).status())
        .isEqualTo(Status.PASSED);
  }

  @Test
  void aHostThatCannotStartAWorkerIsTriedOnce() {
    AtomicInteger launches = new AtomicInteger();
    WorkerChannel failed = new FailedChannel(Failure.of(Kind.LAUNCH_FAILED, "no route to host"));
    Supervisor supervisor =
        supervisor(
            10,
            (rank, env) -> {
              launches.incrementAndGet();
              return new Participant(rank, "node1", WorkerHandle.local(failed));
            });

    assertThat(List.of(run(supervisor, FakeCases.of(1)), run(supervisor, FakeCases.of(1))))
        .extracting(CaseResult::status)
        .containsOnly(Status.SKIPPED);
    assertThat(launches).hasValue(1);
    assertThat(supervisor.isUnavailable("tcp")).isTrue();
    assertThat(supervisor.findings()).extracting(Finding::id).containsExactly("host.unreachable");
  }

  @Test
  void cancellingEndsACaseAndKeepsTheResultsBeforeIt() {
    Supervisor supervisor = supervisor(10);
    List<String> events = new ArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void finished(CaseResult result) {
            events.add("shown");
            supervisor.cancel();
          }
        };

    RunResult result =
        new PlanRunner(supervisor, List.of(FakeCases.of(2), FakeCases.of(2)), "fabtest run")
            .run(listener, soFar -> events.add("saved " + soFar.cases().size()));

    assertThat(result.state()).isEqualTo(RunResult.State.INTERRUPTED);
    assertThat(result.cases()).hasSize(1);
    assertThat(events).containsExactly("saved 0", "saved 1", "shown");
  }

  @Test
  void theLastCaseIsSavedBeforeItIsShownToo() {
    List<String> events = new ArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void finished(CaseResult result) {
            events.add("shown");
          }
        };

    new PlanRunner(supervisor(10), List.of(FakeCases.of(1)), "fabtest run")
        .run(listener, soFar -> events.add("saved " + soFar.cases().size()));

    assertThat(events).containsExactly("saved 0", "saved 1", "shown");
  }
}
