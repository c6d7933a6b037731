package io.fabtest.diagnosis.log;

import java.util.List;

/** Something that is no fault, but changes how the lines after it are read. */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
enum Sign {
  /** RoCE ports have no LID. */
  ETHERNET("link type : ethernet", "address: lid 0000 "),
  GPU(
      "cuda",
      "gpu buffer",
      "gpu memory",
      "registering gpu",
      "rocm",
      "dmabuf_mr",
      "dma-buf",
      "peermem"),
  SHM("-p shm", "-p \"shm\"", "-p 'shm'", ":shm:"),
  CQE_DUMP("completion with error", "error cqe", "dump_cqe", "cqe dump"),
  /** perftest prints its table's head before it has any result. */
  TABLE_HEAD("#bytes "),
  /** Rules read no number that comes before both their keyword and these. */
  CODES_AHEAD("err", "status", "vend", "syndrom", "lid 0x"),
  RESULTS("usec/iter", "usec/xfer", "avg bus bandwidth");

  private final List<String> keywords;

  Sign(String... keywords) {
    this.keywords = List.of(keywords);
  }

  List<String> keywords() {
    return keywords;
  }
}
