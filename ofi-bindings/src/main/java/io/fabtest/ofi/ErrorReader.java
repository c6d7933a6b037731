package io.fabtest.ofi;

import io.fabtest.ofi.Abi.fi_cq_err_entry;
import io.fabtest.ofi.Abi.fi_eq_err_entry;
import io.fabtest.ofi.QueueException.Entry;
import io.fabtest.ofi.QueueException.Queue;

/** Takes the error entry from a queue that has just answered {@code -FI_EAVAIL}. */
final class ErrorReader {
  /** Room for any release's entry: {@code fi_cq_err_entry} has grown. */
  private static final int ENTRY_SIZE = 128;

  private static final int DATA_SIZE = 512;

  private ErrorReader() {}

  static QueueException read(CompletionQueue queue) {
    try (Block entry = Block.zeroed(ENTRY_SIZE);
        Block data = Block.zeroed(DATA_SIZE)) {
      entry.putLong(fi_cq_err_entry.err_data, data.address());
      entry.putLong(fi_cq_err_entry.err_data_size, DATA_SIZE);
      queue.call(Op.CQ_READERR, entry.address(), 0);
      int provErrno = entry.getInt(fi_cq_err_entry.prov_errno);
      return exception(
          queue,
          Op.CQ_READERR,
          entry.getInt(fi_cq_err_entry.err),
          new Entry(
              Queue.CQ,
              provErrno,
              providerText(queue, Op.CQ_STRERROR, provErrno, data),
              copied(data, entry, fi_cq_err_entry.err_data, fi_cq_err_entry.err_data_size),
              entry.getLong(fi_cq_err_entry.op_context),
              entry.getLong(fi_cq_err_entry.olen)));
    }
  }

  static QueueException read(EventQueue queue) {
    try (Block entry = Block.zeroed(ENTRY_SIZE);
        Block data = Block.zeroed(DATA_SIZE)) {
      entry.putLong(fi_eq_err_entry.err_data, data.address());
      entry.putLong(fi_eq_err_entry.err_data_size, DATA_SIZE);
      queue.call(Op.EQ_READERR, entry.address(), 0);
      int provErrno = entry.getInt(fi_eq_err_entry.prov_errno);
      return exception(
          queue,
          Op.EQ_READERR,
          entry.getInt(fi_eq_err_entry.err),
          new Entry(
              Queue.EQ,
              provErrno,
              providerText(queue, Op.EQ_STRERROR, provErrno, data),
              copied(data, entry, fi_eq_err_entry.err_data, fi_eq_err_entry.err_data_size),
              entry.getLong(fi_eq_err_entry.context),
              0));
    }
  }

  /** A provider with no data may overwrite the pointer, or leave our size as it was. */
  private static Bytes copied(Block data, Block entry, int pointer, int size) {
    long length = entry.getLong(size);
    boolean filled = entry.getLong(pointer) == data.address() && length < DATA_SIZE;
    return filled ? Bytes.of(data.getBytes(0, (int) length)) : Bytes.NONE;
  }

  private static String providerText(Fid queue, Op strerror, int provErrno, Block data) {
    try (Block text = Block.zeroed(DATA_SIZE)) {
      return Block.stringAt(
          queue.invoke(strerror, provErrno, data.address(), text.address(), DATA_SIZE - 1));
    }
  }

  private static QueueException exception(Fid queue, Op op, int err, Entry entry) {
    // Some providers store the number negated.
    int errno = Math.abs(err);
    return new QueueException(op.slot.call(), errno, queue.libfabric.errorText(errno), entry);
  }
}
