package io.fabtest.ofi;

import org.jspecify.annotations.Nullable;

/**
 * An entry of an event queue.
 *
 * @param source the endpoint that it is about, if that is still open
 * @param data the peer's private data
 * @param request for {@link Kind#CONNREQ}, what to accept or reject
 */
public record Event(
    Kind kind, @Nullable Fid source, Bytes data, @Nullable ConnectionRequest request) {

  /** The {@code FI_*} events, in the order of their numbers. */
  public enum Kind {
    NOTIFY,
    CONNREQ,
    CONNECTED,
    SHUTDOWN,
    MR_COMPLETE,
    AV_COMPLETE,
    JOIN_COMPLETE
  }
}
