package io.fabtest.ofi;

/** The {@code FI_*} types of an atomic operation's elements. */
public enum Datatype {
  INT8(0, 1),
  UINT8(1, 1),
  INT16(2, 2),
  UINT16(3, 2),
  INT32(4, 4),
  UINT32(5, 4),
  INT64(6, 8),
  UINT64(7, 8),
  FLOAT(8, 4),
  DOUBLE(9, 8),
  FLOAT_COMPLEX(10, 8),
  DOUBLE_COMPLEX(11, 16),
  LONG_DOUBLE(12, 16),
  LONG_DOUBLE_COMPLEX(13, 32),
  INT128(14, 16),
  UINT128(15, 16);

  final int code;

  private final int size;

  Datatype(int code, int size) {
    this.code = code;
    this.size = size;
  }

  /** The bytes of one element. */
  public int size() {
    return size;
  }
}
