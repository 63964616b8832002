package io.zonestack.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodStatus;
import io.zonestack.kube.Json;
import io.zonestack.stack.model.StackFixtures;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodReadinessTest {
  @ParameterizedTest
  @CsvSource({"2026-03-01T09:59:00Z,true", "2026-02-01T10:00:00Z,false"})
  void aSecondCrashIsALoopOnlySoonAfterTheFirst(String first, boolean loops) {
    String status =
        "containerStatuses: [{state: {terminated: {exitCode: 1, finishedAt: '2026-03-01T10:00:00Z'}}, lastState: {terminated: {exitCode: 1, finishedAt: '%s'}}}]";
    assertThat(
            PodReadiness.isCrashLooping(
                Json.as(StackFixtures.tree(status.formatted(first)), PodStatus.class)))
        .isEqualTo(loops);
  }
}
