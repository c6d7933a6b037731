package io.fabtest.ofi;

import io.fabtest.ofi.Transfer.Layout;
import org.jspecify.annotations.Nullable;

/**
 * The data transfer calls, each under its name without {@code fi_}. The {@code *MSG} forms take
 * flags. They and the forms with at most six arguments are the fastest to call from Java.
 */
public enum Call {
  RECV(Table.MSG, "recv", 1),
  RECVV(Table.MSG, "recvv", 2),
  RECVMSG(Table.MSG, "recvmsg", 3),
  SEND(Table.MSG, "send", 4),
  SENDV(Table.MSG, "sendv", 5),
  SENDMSG(Table.MSG, "sendmsg", 6),
  INJECT(Table.MSG, "inject", 7),
  SENDDATA(Table.MSG, "senddata", 8),
  INJECTDATA(Table.MSG, "injectdata", 9),
  TRECV(Table.TAGGED, "recv", 1),
  TRECVV(Table.TAGGED, "recvv", 2),
  TRECVMSG(Table.TAGGED, "recvmsg", 3),
  TSEND(Table.TAGGED, "send", 4),
  TSENDV(Table.TAGGED, "sendv", 5),
  TSENDMSG(Table.TAGGED, "sendmsg", 6),
  TINJECT(Table.TAGGED, "inject", 7),
  TSENDDATA(Table.TAGGED, "senddata", 8),
  TINJECTDATA(Table.TAGGED, "injectdata", 9),
  READ(Table.RMA, "read", 1),
  READV(Table.RMA, "readv", 2),
  READMSG(Table.RMA, "readmsg", 3),
  WRITE(Table.RMA, "write", 4),
  WRITEV(Table.RMA, "writev", 5),
  WRITEMSG(Table.RMA, "writemsg", 6),
  INJECT_WRITE(Table.RMA, "inject", 7),
  WRITEDATA(Table.RMA, "writedata", 8),
  INJECT_WRITEDATA(Table.RMA, "injectdata", 9);

  final Slot slot;

  /** The struct that a {@code *MSG} call takes. */
  final @Nullable Layout layout;

  private final boolean receives = name().contains("RECV");
  private final boolean injects = name().contains("INJECT");

  Call(Table table, String member, int index) {
    this.slot = new Slot(name(), table, member, index);
    this.layout = member.endsWith("msg") ? layoutOf(table) : null;
  }

  private static Layout layoutOf(Table table) {
    return switch (table) {
      case TAGGED -> Layout.TAGGED;
      case RMA -> Layout.RMA;
      default -> Layout.PLAIN;
    };
  }

  public boolean receives() {
    return receives;
  }

  /** Whether the buffer is free again at once, and no completion follows. */
  public boolean injects() {
    return injects;
  }

  /** The C name, such as {@code fi_writedata}. */
  @Override
  public String toString() {
    return slot.call();
  }
}
