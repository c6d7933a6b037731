package io.fabtest.diagnosis.log;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Remembers how lines were read. A huge log is mostly a few errors over and over, with only the
 * times, ranks and process ids in their prefix changing.
 */
final class Repeats {
  private static final int MAX_LINES = 4096;
  private static final long FNV_PRIME = 0x100000001b3L;

  private final Map<Long, List<LongConsumer>> byFingerprint = new HashMap<>();

  /** The reading of an earlier line that differs only in digits before {@code codesFrom}. */
  List<LongConsumer> get(
      byte[] text, int length, int codesFrom, Supplier<List<LongConsumer>> read) {
    long fingerprint = 1;
    for (int i = 0; i < length; i++) {
      if (i >= codesFrom || text[i] < '0' || text[i] > '9') {
        fingerprint = (fingerprint ^ text[i]) * FNV_PRIME;
      }
    }
    if (byFingerprint.size() == MAX_LINES) {
      forget();
    }
    return byFingerprint.computeIfAbsent(fingerprint, unseen -> read.get());
  }

  void forget() {
    byFingerprint.clear();
  }
}
