package io.fabtest.diagnosis.decode;

import java.util.List;
import java.util.Map;

/** The {@code vendor_err} values of mlx5 and irdma that have a public source. */
final class VendorError {
  private static final long MLX5_ODP_FAULT = 0x93;

  /** NVIDIA publishes no table; these are the statuses that public bug reports show them with. */
  private static final Map<Long, Integer> MLX5_SEEN_WITH =
      Map.of(0x51L, 4, 0xf9L, 5, 0x8aL, 9, 0x88L, 10, 0x89L, 11, 0x81L, 12);

  /** irdma's major code 1, in the high 16 bits. The minor codes below count from 1. */
  private static final long IRDMA_FLUSH = 0x10000;

  private static final List<String> IRDMA_FLUSH_REASONS =
      List.of(
          "general error",
          "protection error",
          "remote access error",
          "local QP operation error",
          "remote operation error",
          "local length error",
          "fatal error",
          "retries exhausted",
          "memory window bind error",
          "invalid request",
          "RNR retries exhausted");

  private VendorError() {}

  static String describe(long code) {
    if (code == 0) {
      return "";
    }
    return "Vendor code 0x" + Long.toHexString(code) + " (" + code + ") " + meaning(code) + ".";
  }

  private static String meaning(long code) {
    long minor = code - IRDMA_FLUSH;
    if (minor >= 1 && minor <= IRDMA_FLUSH_REASONS.size()) {
      return "is, on irdma, a flush for \"" + IRDMA_FLUSH_REASONS.get((int) minor - 1) + "\"";
    }
    if (code == MLX5_ODP_FAULT) {
      return "is, on mlx5, an on-demand paging fault";
    }
    Integer status = MLX5_SEEN_WITH.get(code);
    return status == null ? "is unknown" : "is reported on mlx5 with status " + status;
  }
}
