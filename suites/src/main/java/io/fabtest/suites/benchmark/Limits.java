package io.fabtest.suites.benchmark;

import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Info;

/** The largest transfer, the deepest window and the most buffer memory that can be had. */
record Limits(long size, long window, long memory) {

  /** The lower of this side's and the peer's. Both sides call this. */
  static Limits agree(Session session, Link link) {
    Limits ours = of(session, link);
    Limits theirs = session.peer().exchange(ours, Limits.class);
    return new Limits(
        Math.min(ours.size, theirs.size),
        Math.min(ours.window, theirs.window),
        Math.min(ours.memory, theirs.memory));
  }

  private static Limits of(Session session, Link link) {
    Info info = session.info();
    // One entry of each queue is kept for the acknowledgement.
    long window = Math.max(1, Math.min(info.get(Attr.TX_SIZE), info.get(Attr.RX_SIZE)) - 1);
    long size = info.get(Attr.MAX_MSG_SIZE);
    Long memlock = session.host().memlockBytes();
    boolean pins = (info.get(Attr.MR_MODE) & (Fi.MR_LOCAL | Fi.MR_ALLOCATED)) != 0;
    // The provider pins queues and bounce buffers of its own, some only as traffic grows.
    long memory = pins && memlock != null ? (memlock - session.pinnedBytes()) / 2 : Long.MAX_VALUE;
    return new Limits(size < 0 ? Long.MAX_VALUE : size - link.prefix(), window, memory);
  }
}
