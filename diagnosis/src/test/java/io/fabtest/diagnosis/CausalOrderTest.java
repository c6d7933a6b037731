package io.fabtest.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CausalOrderTest {
  private static final Draft CRASH = FindingId.WORKER_CRASHED.draft().host("healthy");

  @ParameterizedTest
  @EnumSource(names = {"NET_PACKET_LOSS", "NET_RDMA_BLOCKED", "PORT_DOWN", "DEVICE_FATAL"})
  void aCrashFollowsFromABrokenPath(FindingId fault) {
    Draft cause = fault.draft().host("faulty").severity(Severity.ERROR);

    assertThat(CausalOrder.build(List.of(CRASH, cause)))
        .extracting(Finding::host, Finding::causedBy)
        .containsExactly(tuple("faulty", null), tuple("healthy", fault.id()));
  }

  @Test
  void aWarningDoesNotExplainACrash() {
    Draft loss = FindingId.NET_PACKET_LOSS.draft().severity(Severity.WARNING);

    assertThat(CausalOrder.build(List.of(loss, CRASH)))
        .extracting(Finding::id, Finding::causedBy)
        .containsExactly(tuple("worker.crashed", null), tuple("net.packet-loss", null));
  }
}
