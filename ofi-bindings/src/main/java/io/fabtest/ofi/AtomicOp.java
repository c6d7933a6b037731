package io.fabtest.ofi;

/** The {@code FI_*} atomic operations. */
public enum AtomicOp {
  MIN(0),
  MAX(1),
  SUM(2),
  PROD(3),
  LOR(4),
  LAND(5),
  BOR(6),
  BAND(7),
  LXOR(8),
  BXOR(9),
  ATOMIC_READ(10),
  ATOMIC_WRITE(11),
  CSWAP(12),
  CSWAP_NE(13),
  CSWAP_LE(14),
  CSWAP_LT(15),
  CSWAP_GE(16),
  CSWAP_GT(17),
  MSWAP(18);

  final int code;

  AtomicOp(int code) {
    this.code = code;
  }
}
