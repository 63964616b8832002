package io.zonestack.guard.downscale;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.guard.model.Hold;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class DownscaleBackoffTest {
  private static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

  private final DownscaleBackoff pacing = new DownscaleBackoff();

  @Test
  void anErrorThatIsWordedAnewEachTimeIsNotedOnlyNowAndThen() {
    Hold first = Hold.unknown("request 1 failed");
    Hold second = Hold.unknown("request 2 failed");
    assertThat(pacing.shouldNote(null, first, START)).isTrue();
    assertThat(pacing.shouldNote(first, second, START.plusSeconds(9))).isFalse();
    assertThat(pacing.shouldNote(first, second, START.plusSeconds(10))).isTrue();
    assertThat(pacing.shouldNote(second, null, START.plusSeconds(10))).isTrue();
  }

  @Test
  void aFailureHoldsOffTheNextAttempt() {
    Hold hold =
        pacing.failed(new Hold(Hold.Reason.PREPARE_FAILED, "a-1 answered 500", "try again"), START);
    assertThat(pacing.recentFailure(START.plusSeconds(9))).contains(hold);
    assertThat(pacing.recentFailure(START.plusSeconds(10))).isEmpty();
  }

  @Test
  void aLongWaitIsPolledLessOften() {
    assertThat(pacing.nextPoll(true, START)).hasMillis(500);
    assertThat(pacing.nextPoll(true, START.plusSeconds(3600))).hasSeconds(10);
    pacing.nextPoll(false, START.plusSeconds(3600));
    assertThat(pacing.nextPoll(true, START.plusSeconds(3601))).hasMillis(500);
  }
}
