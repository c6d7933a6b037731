package io.fabtest.ofi;

import io.fabtest.ofi.Transfer.Layout;

/** Lays a transfer out as the arguments of each data transfer call. */
final class Arguments {
  private Arguments() {}

  static long call(Call call, long f, long ep, Transfer t, long flags, Native longCall) {
    return switch (call) {
      case SENDMSG, RECVMSG -> Native.call(f, ep, t.message(Layout.PLAIN), flags);
      case TSENDMSG, TRECVMSG -> Native.call(f, ep, t.message(Layout.TAGGED), flags);
      case WRITEMSG, READMSG -> Native.call(f, ep, t.message(Layout.RMA), flags);
      case SEND, RECV -> Native.call(f, ep, t.address, t.length, t.descriptor, t.peer, t.context());
      case INJECT -> Native.call(f, ep, t.address, t.length, t.peer, 0, 0);
      case TINJECT -> Native.call(f, ep, t.address, t.length, t.peer, t.tag, 0);
      case INJECT_WRITE -> Native.call(f, ep, t.address, t.length, t.peer, t.target, t.key);
      default -> rest(call, longCall.arg(ep), t).invoke(f);
    };
  }

  /** Kept apart so that the compiler inlines the calls that benchmarks make. */
  private static Native rest(Call call, Native n, Transfer t) {
    return switch (call) {
      case SENDV, RECVV -> vector(n, t).arg(t.peer).arg(t.context());
      case SENDDATA -> described(n, t).arg(t.data).arg(t.peer).arg(t.context());
      case INJECTDATA -> bare(n, t).arg(t.data).arg(t.peer);
      case TSEND -> described(n, t).arg(t.peer).arg(t.tag).arg(t.context());
      case TSENDV -> vector(n, t).arg(t.peer).arg(t.tag).arg(t.context());
      case TSENDDATA -> described(n, t).arg(t.data).arg(t.peer).arg(t.tag).arg(t.context());
      case TINJECTDATA -> bare(n, t).arg(t.data).arg(t.peer).arg(t.tag);
      case TRECV -> described(n, t).arg(t.peer).arg(t.tag).arg(t.ignore).arg(t.context());
      case TRECVV -> vector(n, t).arg(t.peer).arg(t.tag).arg(t.ignore).arg(t.context());
      case READ, WRITE -> remote(described(n, t), t).arg(t.context());
      case READV, WRITEV -> remote(vector(n, t), t).arg(t.context());
      case WRITEDATA -> remote(described(n, t).arg(t.data), t).arg(t.context());
      case INJECT_WRITEDATA -> remote(bare(n, t).arg(t.data), t);
      default -> throw new AssertionError(call);
    };
  }

  private static Native bare(Native n, Transfer t) {
    return n.arg(t.address).arg(t.length);
  }

  private static Native described(Native n, Transfer t) {
    return bare(n, t).arg(t.descriptor);
  }

  private static Native vector(Native n, Transfer t) {
    return n.arg(t.segments()).arg(t.descriptors()).arg(t.segmentCount);
  }

  private static Native remote(Native n, Transfer t) {
    return n.arg(t.peer).arg(t.target).arg(t.key);
  }
}
