package io.fabtest.diagnosis.log;

import static io.fabtest.diagnosis.FindingId.*;
import static io.fabtest.diagnosis.Severity.ERROR;
import static io.fabtest.diagnosis.Severity.NOTE;

import io.fabtest.diagnosis.decode.CmEvent;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Making and closing connections: rdma_cm, rxm's handshake and the TCP side channel. */
final class ConnectionRules {
  private static final Pattern STATUS =
      Pattern.compile("(?:status|error|reason|err)[:= ]+(?:[a-z ]{1,50}\\()?" + Hit.NUMBER);
  private static final Pattern EVENT_NUMBER = Pattern.compile("(?: bl blka)?:? (\\d{1,2})\\b");
  private static final Pattern HOST_AND_PORT = Pattern.compile("\\S+:\\d+");

  private ConnectionRules() {}

  static void addTo(Rule.Book book) {
    for (CmEvent event : CmEvent.values()) {
      if (event.failed()) {
        book.read(hit -> event(hit, event), "cm_event_" + event.name().toLowerCase(Locale.ROOT));
      }
    }
    book.read(hit -> event(hit, CmEvent.REJECTED), "connect rejected:");
    book.read(hit -> event(hit, CmEvent.ADDR_ERROR), "times addr_error");
    book.read(ConnectionRules::numberedEvent, "unexpected cm event", "waiting for connect request");

    book.phrase(RXM_EAGER_MISMATCH, ERROR, "eager_limit mismatch", "eager_size mismatch");
    book.phrase(
        RXM_SIMULTANEOUS_CONNECT, NOTE, "simultaneous, reject peer", "rejected, already connected");
    book.read(
        hit -> hit.has("libfabric:", "cm ", "protocol") ? Clue.of(PEER_VERSION_MISMATCH) : null,
        "version mismatch",
        "endianness mismatch",
        "invalid reject version",
        "invalid protocol version");
    book.phrase(PEER_VERSION_MISMATCH, ERROR, "not compatible with versions older");

    book.phrase(ADDR_IN_USE, ERROR, "address already in use");
    book.read(
        hit ->
            new Clue(ADDR_IN_USE, ERROR, "The log gives no error number; this is the usual one."),
        "couldn't listen to port");
    book.read(
        hit -> hit.next(HOST_AND_PORT) == null ? null : Clue.of(OOB_REFUSED),
        "couldn't connect to ");
    book.phrase(OOB_REFUSED, ERROR, "unable to open file descriptor for socket connection");
    book.read(ConnectionRules::refused, "connection refused");

    book.phrase(
        TEARDOWN_DISCONNECT,
        NOTE,
        "failed to disconnect rdma cm",
        "failed to close connection between server and client",
        "rdma_disconnect error",
        "rdma_disconnect failed",
        "rdma_disconnect() failed");
    book.phrase(
        PEER_DISCONNECTED,
        ERROR,
        "couldn't read remote address",
        "unable to read to socket",
        "unable to read from socket",
        "failed to exchange data between server and client",
        "connection closed by remote peer");
  }

  private static Clue event(Hit hit, CmEvent event) {
    int status = Hit.number(hit.find(STATUS, hit.end()));
    // A few programs negate the reason; neither ENOEXEC nor ENOSPC can be a reject's errno.
    boolean negatedReason = event == CmEvent.REJECTED && (status == -8 || status == -28);
    return Clue.of(event.decode(negatedReason ? -status : status));
  }

  private static @Nullable Clue numberedEvent(Hit hit) {
    CmEvent event = CmEvent.of(Hit.number(hit.next(EVENT_NUMBER)));
    return event != null && event.failed() ? Clue.of(event.decode(0)) : null;
  }

  private static @Nullable Clue refused(Hit hit) {
    if (hit.has("prov_err", "provider errno", "cm_event_", "ret=", "dial ", "ssh")) {
      return null;
    }
    if (hit.has("libfabric:", "rdma_connect", "fi_connect", "eq_readerr")) {
      return Clue.of(CM_REFUSED);
    }
    return hit.has("connect: connection refused", "nccl ", "fabtests", "pingpong")
        ? Clue.of(OOB_REFUSED)
        : null;
  }
}
