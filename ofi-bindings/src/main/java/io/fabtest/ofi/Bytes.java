package io.fabtest.ofi;

import java.util.HexFormat;

/** A short immutable run of bytes: an endpoint's address, or a connection's private data. */
public record Bytes(String hex) {
  public static final Bytes NONE = new Bytes("");

  public static Bytes of(byte[] content) {
    return new Bytes(HexFormat.of().formatHex(content));
  }

  public byte[] toArray() {
    return HexFormat.of().parseHex(hex);
  }

  public int length() {
    return hex.length() / 2;
  }

  /** InfiniBand pads private data, so what arrives only starts with what was sent. */
  public boolean startsWith(Bytes prefix) {
    return hex.startsWith(prefix.hex);
  }
}
