package io.zonestack.stack;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.loki.StoreCalls;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CanaryEvidenceTest {
  private static final StoreCalls FAILED = new StoreCalls(0, 1);

  @Test
  void onlyAFailedListOrUploadCountsAgainstTheStore() {
    assertThat(CanaryEvidence.of(Map.of("delete", FAILED), Duration.ZERO))
        .isEqualTo(CanaryEvidence.PROVEN);
    assertThat(CanaryEvidence.of(Map.of("get", FAILED, "iter", FAILED), Duration.ofDays(1)))
        .isEqualTo(CanaryEvidence.REFUSED);
    assertThat(CanaryEvidence.of(Map.of("upload", new StoreCalls(1, 1)), Duration.ZERO))
        .isEqualTo(CanaryEvidence.PROVEN);
  }

  @Test
  void readinessDoesOnlyWhereNoEvidenceCanCome() {
    Map<String, StoreCalls> none = Map.of("upload", StoreCalls.NONE);
    assertThat(CanaryEvidence.of(none, Duration.ofMinutes(10))).isEqualTo(CanaryEvidence.NONE_YET);
    assertThat(CanaryEvidence.of(none, Duration.ofMinutes(11))).isEqualTo(CanaryEvidence.PROVEN);
    assertThat(CanaryEvidence.of(Map.of(), Duration.ZERO)).isEqualTo(CanaryEvidence.PROVEN);
  }
}
