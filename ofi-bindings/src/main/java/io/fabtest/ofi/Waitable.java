package io.fabtest.ofi;

import io.fabtest.ofi.Abi.pollfd;

/** A queue or counter, on which a thread may block if it was opened with a wait object. */
public abstract class Waitable extends Fid {
  private static final short POLLIN = 1;

  private final Fabric fabric;
  private final WaitObject wait;
  private final Block self = Block.zeroed(Long.BYTES);
  private final Block descriptor = Block.zeroed(pollfd.SIZEOF);

  Waitable(Fid parent, Fabric fabric, long address, WaitObject wait) {
    super(parent, address);
    this.fabric = fabric;
    this.wait = wait;
    self.putLong(0, address);
    descriptor.putShort(pollfd.events, POLLIN);
  }

  /**
   * Sleeps on the file descriptor of {@link WaitObject#FD}, after {@code fi_trywait}.
   *
   * @return false if the time ran out
   */
  public final boolean awaitDescriptor(int timeoutMillis) {
    if (wait != WaitObject.FD) {
      throw new IllegalStateException("opened without WaitObject.FD");
    }
    call(Op.CONTROL, Fi.GETWAIT, descriptor.address() + pollfd.fd);
    int ready = (int) fabric.invoke(Op.TRYWAIT, self.address(), 1);
    if (ready == -Fi.EAGAIN) {
      return true;
    }
    libfabric.check(Op.TRYWAIT.slot.call(), ready);
    return libfabric.libc.poll(descriptor.address(), 1, timeoutMillis) != 0;
  }

  /** Providers assert, or follow a null pointer, when asked to block without a wait object. */
  final void requireWaitObject() {
    if (wait == WaitObject.NONE) {
      throw new IllegalStateException("opened without a wait object");
    }
  }

  static boolean isEmpty(int result) {
    return result == -Fi.EAGAIN || result == -Fi.ETIMEDOUT || result == -Fi.EINTR;
  }
}
