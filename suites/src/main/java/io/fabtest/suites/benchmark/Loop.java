package io.fabtest.suites.benchmark;

/** One side's part in the timed traffic of a benchmark. */
interface Loop {

  /** Points the transfers at buffers of a new size. */
  void resize(int size);

  /** Posts the receives that must be there before the peer starts a round. */
  void prepare(long iterations);

  /** Returns only when every transfer of the round is complete. It allocates nothing. */
  void run(long iterations);

  /** How many transfers an iteration makes side by side in one direction. */
  default int streams() {
    return 1;
  }
}
