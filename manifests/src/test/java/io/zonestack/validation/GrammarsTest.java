package io.zonestack.validation;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.plan.Stacks;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrammarsTest {
  @ParameterizedTest
  @CsvSource({
    "0, PT0S",
    "1h30m, PT1H30M",
    "1.5h, PT1H30M",
    ".5s, PT0.5S",
    "1m1ms, PT1M0.001S",
    "2us3ns, PT0.000002003S"
  })
  void aDurationIsReadAsGoReadsIt(String text, Duration expected) {
    assertThat(Durations.parse(text)).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "-5m", "1d", "1h 30m", "x1h", "1hx", "9999999h"})
  void otherTextIsNoDuration(String text) {
    assertThat(Durations.parse(text)).isEmpty();
  }

  @Test
  void lokisDurationsMayCountDays() {
    assertThat(
            Stacks.plan("limits: {global: {queries: {queryTimeout: 1d2h}}}")
                .limits()
                .longestQuery())
        .hasHours(26);
  }

  @Test
  void aDurationIsRoundedUpWhenWritten() {
    assertThat(Durations.format(Duration.ofMillis(89_001))).isEqualTo("1m30s");
  }

  @ParameterizedTest
  @CsvSource({"2, 9, 2", "50%, 9, 4", "1%, 9, 1", "100%, 9, 9", "' 03 ', 9, 3"})
  void aPercentageIsRoundedDownButNotToZero(String text, int pods, int expected) {
    assertThat(MaxUnavailable.parse(text).orElseThrow().of(pods)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "0%", "101%", "-1", "1.5", "9999999999"})
  void otherTextIsNoMaxUnavailable(String text) {
    assertThat(MaxUnavailable.parse(text)).isEmpty();
  }
}
