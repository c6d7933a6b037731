package io.fabtest.ofi;

/** A libfabric call failed. */
public sealed class FabricException extends RuntimeException permits QueueException {
  private static final long serialVersionUID = 1;

  private final String call;
  private final int errno;

  FabricException(String call, int errno, String text) {
    super(call + ": " + text + " (" + errno + ")");
    this.call = call;
    this.errno = errno;
  }

  /** Its C name, such as "fi_enable". */
  public String call() {
    return call;
  }

  /** The positive error number. */
  public int errno() {
    return errno;
  }
}
