package io.fabtest.harness.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabtest.diagnosis.evidence.Activity;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.diagnosis.evidence.WaitKind;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.Measurement;
import io.fabtest.harness.worker.Connector;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Pattern;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.AddressVector;
import io.fabtest.ofi.Buffer;
import io.fabtest.ofi.Bytes;
import io.fabtest.ofi.Endpoint;
import io.fabtest.ofi.EndpointType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real libfabric, with every rank in this JVM. */
class InProcessRunnerTest {
  private static final String PROVIDER = "tcp;ofi_rxm";

  private record Scripted(int processes, Consumer<Session> body) implements FabricTest {
    @Override
    public TestSpec spec() {
      return TestSpec.of("scripted", TestSpec.Group.FUNCTIONAL, "")
          .endpoints(EndpointType.RDM)
          .honours(Flag.SIZES)
          .processes(processes);
    }

    @Override
    public void run(Session session) {
      body.accept(session);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {PROVIDER, "shm"})
  void bothSidesRunHereAndMoveData(String provider) {
    Set<String> threads = ConcurrentHashMap.newKeySet();
    FabricTest test =
        new Scripted(
            2,
            session -> {
              threads.add(Thread.currentThread().getName());
              int size = session.options().sizes().get(0);
              Link link = session.link();
              Buffer buffer = link.message(size);
              if (session.isServer()) {
                link.receive(link.transfer(buffer));
                long length = link.receives().next().length();
                Pattern.check(buffer, 7);
                session.record(
                    Measurement.of(length, 1, 1, 1000, Measurement.Direction.CLIENT_TO_SERVER));
              } else {
                Pattern.fill(buffer, 7);
                link.send(link.transfer(buffer));
                link.sends().awaitAll();
              }
            });

    assertThat(InProcessRunner.run(test, provider, "-S", "4k"))
        .extracting(Measurement::size)
        .containsExactly(4096L);
    assertThat(threads).containsOnly("fabtest rank 0", "fabtest rank 1");
  }

  @Test
  void threeRanksPassAMessageAroundARing() {
    Map<Integer, Long> received = new ConcurrentHashMap<>();
    FabricTest ring =
        new Scripted(
            3,
            session -> {
              AddressVector addresses = session.domain().addressVector(3);
              Endpoint endpoint = session.domain().endpoint(session.info());
              Link link = new Link(session, endpoint, unbound -> unbound.bind(addresses));
              session.peer((session.rank() + 2) % 3).tell(endpoint.name());
              link.aimAt(
                  addresses.insert(session.peer((session.rank() + 1) % 3).hear(Bytes.class)));
              link.receive(link.transfer(link.message(64)));
              link.send(link.transfer(link.message(10 + session.rank())));
              received.put(session.rank(), link.receives().next().length());
              link.sends().awaitAll();
            });

    InProcessRunner.run(ring, PROVIDER);

    assertThat(received).isEqualTo(Map.of(0, 12L, 1, 10L, 2, 11L));
  }

  @Test
  void aFailureOrASkipIsAnAssertionErrorThatSaysWhy() {
    assertThatThrownBy(
            () ->
                InProcessRunner.run(
                    new Scripted(1, session -> session.expect(false, "wrong length")), PROVIDER))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("test.expectation", "wrong length");
    assertThatThrownBy(
            () -> InProcessRunner.run(new Scripted(1, session -> {}), "no-such-provider"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("skipped: no-such-provider cannot run");
  }

  @Test
  void aStallCountsTheTransfersOfEndpointsThatShareQueuesOnce() {
    FabricTest stalling =
        new Scripted(
            2,
            session -> {
              Connector connector = new Connector(session, Set.of(Connector.Shared.QUEUES));
              Link link = null;
              for (int i = 0; i < 3; i++) {
                link = connector.link(endpoint -> {});
              }
              link.expectSignal();
              link.receives().awaitAll();
            });

    CaseResult result = InProcessRunner.run(stalling, PROVIDER, List.of(), 3);

    assertThat(result.findings().get(0).id()).isEqualTo("transfer.stalled");
    assertThat(result.evidence().sides())
        .extracting(Side::activity)
        .containsOnly(
            new Activity("a receive completion", WaitKind.RECEIVE_COMPLETION, 4, 3, 3, 4, 3));
  }
}
