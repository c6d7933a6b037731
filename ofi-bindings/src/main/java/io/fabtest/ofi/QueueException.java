package io.fabtest.ofi;

/** A queue held an error entry. The entry has been taken, and the queue can be read again. */
public final class QueueException extends FabricException {
  private static final long serialVersionUID = 1;

  /** The two kinds of queue, whose {@code prov_errno} values mean different things. */
  public enum Queue {
    EQ,
    CQ
  }

  /**
   * An error entry.
   *
   * @param providerText the provider's own reading of {@code provErrno}, which can mislead
   * @param context that of the failed {@link Transfer}, on a CQ
   * @param overflow how many bytes of a truncated message were lost
   */
  public record Entry(
      Queue queue,
      int provErrno,
      String providerText,
      Bytes errData,
      long context,
      long overflow) {}

  private final transient Entry entry;

  QueueException(String call, int errno, String text, Entry entry) {
    super(call, errno, text);
    this.entry = entry;
  }

  public Entry entry() {
    return entry;
  }

  @Override
  public String getMessage() {
    return super.getMessage() + ", prov_errno " + entry.provErrno();
  }
}
