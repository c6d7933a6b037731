package io.fabtest.suites.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CqDataLedgerTest {

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void aWindowMayArriveInAnyOrderButNoValueTwice(int bytes) {
    CqDataLedger ledger = new CqDataLedger(bytes, 3);
    // Four-byte values wrap round inside this window.
    long first = (1L << 32) - 0x89abcdefL - 1;
    for (int n : new int[] {2, 0, 1}) {
      ledger.tick(ledger.valueOf(first + n), first, 3);
    }

    assertThatThrownBy(() -> ledger.tick(ledger.valueOf(first), first, 3))
        .hasMessageContaining("due once");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 0x89abcdeeL, 0x89abcdf1L, 0xefcdab89L, 0x189abcdefL})
  void aValueFromOutsideTheWindowIsCorrupt(long data) {
    assertThatThrownBy(() -> new CqDataLedger(4, 2).tick(data, 0, 2))
        .hasMessageContaining("CQ data");
  }

  @Test
  void valuesFitTheProvidersWidth() {
    assertThat(new CqDataLedger(4, 1).valueOf(0)).isEqualTo(0x89abcdefL);
    assertThat(new CqDataLedger(8, 1).valueOf(0)).isEqualTo(0x0123456789abcdefL);
  }
}
