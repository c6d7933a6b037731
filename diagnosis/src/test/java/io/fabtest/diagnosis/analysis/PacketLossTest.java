package io.fabtest.diagnosis.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.evidence.Probe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacketLossTest {
  private FakeCase fake;

  @BeforeEach
  void finishedCase(@TempDir Path dir) throws IOException {
    fake = FakeCase.finished(dir);
  }

  @ParameterizedTest
  @CsvSource({
    "packet_seq_err, 200, , 0, net.packet-loss",
    "packet_seq_err, 200, np_cnp_sent, 0, net.congestion",
    "packet_seq_err, 200, qdisc_drops, 0, net.congestion",
    "packet_seq_err, 200, np_cnp_sent, 9, net.packet-loss net.congestion",
    "completer_retry_err, 200, rcvd_rnr_err, 0, ''",
    "local_ack_timeout_err, 7, , 0, ''",
    "local_ack_timeout_err, 7, , 9, net.packet-loss",
    "packet_seq_err, 1, , 9, ''",
    "req_remote_access_errors, 200, , 0, ''",
    "rx_prio3_pause, 200, , 0, net.congestion"
  })
  void tellsLossFromCongestionAndProvokedErrors(
      String counter, long rise, String otherCounter, long lostByProbe, String ids) {
    Map<String, Long> counters = new HashMap<>(Map.of("port_xmit_packets", 10_000L, counter, rise));
    if (otherCounter != null) {
      counters.put(otherCounter, 3L);
    }
    fake.rank(1).sample(counters);
    fake.probes =
        List.of(new Probe(Probe.Kind.ROUND_TRIPS, 4096, List.of(), false, 500, lostByProbe));
    assertThat(String.join(" ", fake.findings().stream().map(Finding::id).toList())).isEqualTo(ids);
  }

  @Test
  void givesTheRateAndDirectionButNamesNoHost() {
    fake.rank(1).sample(Map.of("tcp_segments_sent", 10_000L, "tcp_segments_lost", 200L));
    Finding loss = fake.findings().get(0);
    assertThat(loss.severity()).isEqualTo(Severity.WARNING);
    assertThat(loss.host()).isNull();
    assertThat(loss.seen())
        .containsExactly("node2 to node1: 200 of 10000 packets were lost (2.00%)");
  }

  @ParameterizedTest
  @CsvSource({"1500, 45", "23000, 90", "100000, 300"})
  void aFewBlocksThatTcpResentAreNoLossIfTheProbeIsClean(long sent, long resent) {
    fake.rank(1).sample(Map.of("tcp_segments_sent", sent, "tcp_segments_lost", resent));
    fake.probes = List.of(new Probe(Probe.Kind.ROUND_TRIPS, 4096, List.of(), false, 12_000, 0));
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void longerRoundTripsShowCongestionOnlyInACaseThatFinished() {
    fake.rank(1).queueDelayMicros = 5_000;
    fake.rank(1).sample(Map.of("tcp_segments_sent", 500L, "tcp_segments_lost", 17L));
    assertThat(fake.findings()).extracting(Finding::id).containsExactly("net.congestion");

    fake.rank(1).failure = FakeCase.STALLED;
    assertThat(fake.findings())
        .extracting(Finding::id)
        .contains("transfer.stalled")
        .doesNotContain("net.congestion");
  }

  @Test
  void namesTheHostWhoseCableDamagesPackets() {
    fake.rank(0).sample(Map.of("rx_crc_errors_phy", 190L));
    fake.rank(1).sample(Map.of("port_xmit_packets", 10_000L, "packet_seq_err", 200L));
    assertThat(fake.findings())
        .extracting(Finding::id, Finding::host)
        .containsExactly(tuple("net.packet-loss", "node1"));
  }
}
