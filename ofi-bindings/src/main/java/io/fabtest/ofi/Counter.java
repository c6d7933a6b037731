package io.fabtest.ofi;

/** Counts finished transfers, and failed ones apart. Reading it drives the provider. */
public final class Counter extends Waitable {
  private final long read = function(Op.CNTR_READ.slot);
  private final long readErrors = function(Op.CNTR_READERR.slot);

  Counter(Domain domain, long address, WaitObject wait) {
    super(domain, domain.fabric, address, wait);
  }

  public long read() {
    return Native.call(read, address(), 0, 0);
  }

  public long readErrors() {
    return Native.call(readErrors, address(), 0, 0);
  }

  public void add(long value) {
    call(Op.CNTR_ADD, value);
  }

  public void set(long value) {
    call(Op.CNTR_SET, value);
  }

  public void addErrors(long value) {
    call(Op.CNTR_ADDERR, value);
  }

  public void setErrors(long value) {
    call(Op.CNTR_SETERR, value);
  }

  /**
   * Blocks until the count reaches {@code threshold}.
   *
   * @return false if the time ran out or a transfer failed first
   */
  public boolean await(long threshold, int timeoutMillis) {
    requireWaitObject();
    int result = (int) invoke(Op.CNTR_WAIT, threshold, timeoutMillis);
    if (isEmpty(result) || result == -Fi.EAVAIL) {
      return false;
    }
    libfabric.check(Op.CNTR_WAIT.slot.call(), result);
    // sockets gives ETIMEDOUT without its minus sign.
    return result != Fi.ETIMEDOUT;
  }
}
