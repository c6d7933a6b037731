package io.fabtest.harness.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabtest.diagnosis.host.LinkSample;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With a timeout of 10 s, and a sample each second. */
class HeavyLossDetectorTest {
  private static final int END = 60;

  private final HeavyLossDetector detector = new HeavyLossDetector(2, 10);

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a message every few seconds,            2.5,  1.6,     4000, 11",
    "a retry of RDMA's every 3 s,              1, 0.34,     4000, 18",
    "a slow link with no loss,                 5,    0,     7000, 60",
    "few packets and one in ten lost,          8,  0.8,     1000, 60",
    "a full queue on a link of 1 Mbit/s,     120,   40,   125000, 60",
    "small messages that still get through,   25,    5,     2500, 60",
    "a receiver that loses its credits,        4,    1, 12000000, 60",
    "a port that does not count what it sends, 0,    1,        0, 60"
  })
  void firesOnlyWhenLossLeavesAlmostNothing(
      String name, double sentPerSecond, double lostPerSecond, long bytesPerSecond, int expected) {
    int second = 0;
    while (second < END && !detector.isDetected()) {
      second++;
      detector.onInterfaceBytes(1, bytesPerSecond * second);
      sample(second, (long) (sentPerSecond * second), (long) (lostPerSecond * second));
    }

    assertThat(second).isEqualTo(expected);
  }

  @Test
  void aFastStartDoesNotHideTheLoss() {
    sample(1, 1_000_000, 1);
    for (int second = 20; second <= 30; second++) {
      assertThat(detector.isDetected()).isFalse();
      sample(second, 2_000_000 + 2 * second, second);
    }

    assertThat(detector.isDetected()).isTrue();
  }

  @Test
  void aShortOutageAfterAQuietTimeIsNoStall() {
    sample(0, 0, 0);
    sample(30, 6, 3);
    sample(33, 9, 6);

    assertThat(detector.isDetected()).isFalse();
  }

  private void sample(int second, long sent, long lost) {
    Map<String, Long> counters = Map.of("tcp_segments_sent", sent, "tcp_segments_lost", lost);
    detector.onSample(0, new LinkSample(0, 0, List.of(), counters, 0), second * 1000L);
  }
}
