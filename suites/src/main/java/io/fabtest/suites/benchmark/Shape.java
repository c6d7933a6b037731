package io.fabtest.suites.benchmark;

import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.Severity;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Session;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Info;
import java.util.Collections;
import java.util.List;

/**
 * The sizes, window and memory of a benchmark: what was asked for, cut to what both sides can do.
 *
 * @param areaBytes the memory for one direction, which the transfers of a window divide
 */
record Shape(
    List<Integer> sizes, int window, int areaBytes, int prefix, int alignment, boolean shared) {
  private static final int DEFAULT_WINDOW = 64;
  private static final int CACHE_LINE = 64;
  private static final int PAGE = 4096;

  /** For both directions. A default window of 1 MiB transfers fits, with a buffer for each. */
  private static final long MOST_MEMORY = 136 << 20;

  record Limits(long size, long window, long memory) {}

  static Shape forWindow(Session session, Link link, int areas) {
    return agree(session, link, session.options().number(Flag.WINDOW, DEFAULT_WINDOW), areas);
  }

  /** As in fabtests, a window of messages shares one buffer, unless each is to be checked. */
  static Shape forMessages(Session session, Link link) {
    int window = session.options().number(Flag.WINDOW, DEFAULT_WINDOW);
    return agree(session, link, window, 1, !session.options().has(Flag.VERIFY));
  }

  static Shape agree(Session session, Link link, int window, int areas) {
    return agree(session, link, window, areas, false);
  }

  private static Shape agree(Session session, Link link, int window, int areas, boolean shared) {
    Options options = session.options();
    Limits ours = limits(session, link);
    Limits theirs = session.peer().exchange(ours, Limits.class);
    long largest = Math.min(ours.size(), theirs.size());
    List<Integer> sizes = options.sizes().stream().filter(size -> size <= largest).toList();
    if (sizes.isEmpty()) {
      throw session.lacks("transfers above max_msg_size, " + largest + " bytes");
    }
    if (sizes.size() < options.sizes().size() && options.has(Flag.SIZES)) {
      note(
          session, "sizes above the provider's max_msg_size, " + largest + " bytes, were left out");
    }
    int depth = (int) Math.min(window, Math.min(ours.window(), theirs.window()));
    if (depth < window) {
      note(
          session,
          "the window is " + depth + ", not " + window + ": the provider's queues hold no more");
    }
    int alignment = options.has(Flag.ALIGN) ? PAGE : CACHE_LINE;
    long stride = stride(link.prefix() + Collections.max(sizes), alignment);
    long used =
        Math.max(
            options.number(Flag.ITERATIONS, depth),
            options.number(Flag.WARMUP, Sweep.DEFAULT_WARMUP));
    long wanted = shared ? stride : stride * Math.min(depth, used);
    long room = Math.min(ours.memory(), theirs.memory());
    long area = Math.max(stride, Math.min(wanted, Math.min(room, MOST_MEMORY) / areas));
    if (area < wanted) {
      note(
          session,
          "the largest transfers share %d buffers, not %d, to stay within %s"
              .formatted(
                  area / stride,
                  wanted / stride,
                  room < MOST_MEMORY ? "the memlock limit" : (MOST_MEMORY >> 20) + " MiB"));
    }
    return new Shape(sizes, depth, (int) area, link.prefix(), alignment, shared);
  }

  /** How many transfers of this size have memory of their own. */
  int slots(int size) {
    return shared ? 1 : (int) Math.min(window, areaBytes / stride(prefix + size, alignment));
  }

  /** Where in an area the buffer of a window's n-th transfer starts. */
  int offset(int n, int size) {
    return (int) (n % slots(size) * stride(prefix + size, alignment));
  }

  /** The transfers under way at once. To be checked, each needs memory of its own. */
  int burst(int size, boolean verified) {
    return verified ? slots(size) : window;
  }

  private static long stride(long bytes, int alignment) {
    return (Math.max(bytes, 1) + alignment - 1) / alignment * alignment;
  }

  private static Limits limits(Session session, Link link) {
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

  private static void note(Session session, String what) {
    if (!session.isServer()) {
      session.note(FindingId.PERF_REDUCED.draft().severity(Severity.NOTE).seen(what));
    }
  }
}
