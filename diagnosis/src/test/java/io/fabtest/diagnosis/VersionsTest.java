package io.fabtest.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionsTest {
  @ParameterizedTest
  @CsvSource({
    "2.9, 2.17, true",
    "2.17, 2.9, false",
    "1.22, 2.2, true",
    "2.2, 2.2, false",
    "2.2.0, 2.2, false",
    "2.5.1rc1, 2.6, true",
    "10.0, 2.6, false"
  })
  void comparesNumberByNumber(String version, String release, boolean before) {
    assertThat(Versions.isBefore(version, release)).isEqualTo(before);
  }
}
