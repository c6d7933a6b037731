package io.fabtest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.fabtest.cli.Fabtest.Outcome;
import io.fabtest.cli.Fabtest.Running;
import io.fabtest.diagnosis.host.HostFacts;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.protocol.CaseRequest;
import io.fabtest.harness.protocol.Frame;
import io.fabtest.harness.protocol.FrameCodec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server, and a mock client that completes the handshake and then misbehaves. */
class UntrustedPeerIT {
  private static final String ESCAPE = "\033[2J";
  private static final String VERSION =
      Fabtest.command("--version").run().stdout().strip().replace("fabtest ", "");
  private static final Map<String, String> TERMS =
      Map.of("the test", "rdm_pingpong", "-p", "shm", "-e", "rdm");

  static Stream<Arguments> protocolViolations() {
    String start =
        FrameCodec.encode(
            new Frame.Start(1, 0, 2, CaseRequest.test("rma_bw", "tcp", Options.NONE)));
    String big = FrameCodec.encode(new Frame.PeerMessage(1, 0, "x".repeat(1 << 20)));
    return Stream.of(
        argumentSet("a command", start, "which a peer may not"),
        argumentSet("nulls", "@fabtest:Ready {\"env\":{\"a\":null}}\n", "malformed"),
        argumentSet("a huge frame", "@fabtest:" + "x".repeat(5 << 20), "more than"),
        argumentSet("a flood", big.repeat(20), "far more than"),
        argumentSet("leaving", "", "closed the connection"));
  }

  @ParameterizedTest
  @MethodSource("protocolViolations")
  void endsTheCaseWithAFinding(String text, String named) throws IOException {
    Outcome server = serverAfter(VERSION, text).exited(1);

    assertThat(server.stdout()).contains("oob.lost", named);
    assertThat(server.stdout() + server.stderr()).doesNotContain(ESCAPE, "Exception");
  }

  @Test
  void anotherVersionIsNamed() throws IOException {
    assertThat(serverAfter("9.9" + ESCAPE, "").exited(3).stdout())
        .contains("host.version-differs", VERSION + " on the server and 9.9")
        .doesNotContain(ESCAPE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void risingHeartbeatsAloneDoNotKeepTheServerWaiting(boolean claimsToBeReady) throws IOException {
    Lab.onlyInFull();
    int port = Fabtest.freePort();
    HostFacts facts = new HostFacts("peer", "6.1", null, List.of());
    try (Running server = listening(port);
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      send(socket, FrameCodec.encode(new Frame.Hello(VERSION, "peer", 1, TERMS)));
      if (claimsToBeReady) {
        send(
            socket,
            FrameCodec.encode(
                new Frame.Ready(Frame.PROTOCOL, "17", null, null, facts, Map.of(), "")));
      }
      AtomicLong count = new AtomicLong();
      await()
          .atMost(Duration.ofSeconds(40))
          .until(
              () -> {
                long n = count.incrementAndGet();
                send(socket, FrameCodec.encode(new Frame.Heartbeat(1, n, n, n << 20, n << 30)));
                return !server.process().isAlive();
              });

      assertThat(server.await().exited(1).stdout()).contains("worker.unresponsive", "peer");
    }
  }

  private static Running listening(int port) {
    return Fabtest.command("rdm_pingpong", "-p", "shm", "-s", "127.0.0.1", "-E=" + port)
        .start()
        .having("Listening");
  }

  /** False if the server has closed the connection. */
  private static boolean send(Socket socket, String text) throws IOException {
    try {
      socket.getOutputStream().write(text.getBytes(UTF_8));
      return true;
    } catch (SocketException closed) {
      return false;
    }
  }

  private static Outcome serverAfter(String version, String text) throws IOException {
    int port = Fabtest.freePort();
    try (Running server = listening(port);
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String hello = FrameCodec.encode(new Frame.Hello(version, "../" + ESCAPE, 10, TERMS));
      if (send(socket, hello + text)) {
        socket.shutdownOutput();
      } else {
        assertThat(text).isNotEmpty();
      }
      return server.await();
    }
  }
}
