package io.fabtest.ofi;

import java.util.Objects;

/** Maps peers' endpoint names to the short addresses that connectionless transfers take. */
public final class AddressVector extends Fid {
  /** The provider reads an address of its own size, whatever we were given. */
  static final int LONGEST_NAME = 1024;

  private final int contextBits;
  private final boolean readOnly;

  AddressVector(Domain domain, long address, int contextBits, boolean readOnly) {
    super(domain, address);
    this.contextBits = contextBits;
    this.readOnly = readOnly;
  }

  /**
   * The address of one receive context of a peer's {@link ScalableEndpoint}: {@code fi_rx_addr}.
   */
  public long receiveContext(long peer, int index) {
    return (long) Objects.checkIndex(index, 1 << contextBits) << (Long.SIZE - contextBits) | peer;
  }

  /** Adds a peer by its {@linkplain Endpoint#name() name}, and gives its {@code fi_addr_t}. */
  public long insert(Bytes name) {
    requireWritable();
    try (Block padded = Block.zeroed(LONGEST_NAME);
        Block peer = Block.zeroed(Long.BYTES)) {
      padded.putBytes(0, name.toArray());
      int inserted = call(Op.AV_INSERT, padded.address(), 1, peer.address(), 0, 0);
      libfabric.check(Op.AV_INSERT.slot.call(), inserted == 1 ? 0 : -Fi.EINVAL);
      return peer.getLong(0);
    }
  }

  public void remove(long peer) {
    requireWritable();
    try (Block peers = Block.zeroed(Long.BYTES)) {
      peers.putLong(0, peer);
      call(Op.AV_REMOVE, peers.address(), 1, 0);
    }
  }

  private void requireWritable() {
    if (readOnly) {
      throw new IllegalStateException("this AddressVector is read-only");
    }
  }
}
