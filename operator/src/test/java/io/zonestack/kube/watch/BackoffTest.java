package io.zonestack.kube.watch;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final Backoff backoff = new Backoff(MINUTE);

  @Test
  void watchesThatKeepEndingAtOnceDoNotSpin() {
    assertThat(backoff.afterEnd(ZERO)).isZero();
    assertThat(backoff.afterEnd(ZERO)).isBetween(100L, 200L);
    assertThat(backoff.afterEnd(ZERO)).isBetween(200L, 400L);
    assertThat(backoff.afterEnd(MINUTE)).isZero();
    assertThat(backoff.afterFailure(ZERO, false)).isBetween(100L, 200L);
  }

  @Test
  void onlyASteadyWatchMakesUpForEarlierFailures() {
    assertThat(backoff.afterFailure(ZERO, false)).isBetween(100L, 200L);
    assertThat(backoff.afterFailure(Duration.ofSeconds(3), false)).isBetween(200L, 400L);
    assertThat(backoff.afterFailure(Duration.ofSeconds(3), false)).isBetween(400L, 800L);
    assertThat(backoff.afterFailure(MINUTE, false)).isBetween(100L, 200L);
  }

  @Test
  void pausesVaryAndUnderOverloadStayWithinAPeriod() {
    Backoff hasty = new Backoff(Duration.ofSeconds(5));

    long[] pauses =
        LongStream.range(0, 100).map(n -> hasty.afterFailure(ZERO, true)).distinct().toArray();

    assertThat(pauses).hasSizeGreaterThan(20);
    assertThat(LongStream.of(pauses).max().orElseThrow()).isBetween(3001L, 5000L);
  }
}
