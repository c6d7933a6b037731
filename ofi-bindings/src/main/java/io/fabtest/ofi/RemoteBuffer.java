package io.fabtest.ofi;

/** Registered memory as a peer names it: a virtual address or an offset, and a key. */
public record RemoteBuffer(long address, long key) {

  public RemoteBuffer plus(long offset) {
    return new RemoteBuffer(address + offset, key);
  }
}
