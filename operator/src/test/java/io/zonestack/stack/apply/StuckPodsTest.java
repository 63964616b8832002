package io.zonestack.stack.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackFixtures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StuckPodsTest {
  private static final String SET =
      "{metadata: {name: s, generation: 1, labels: {%s: %s}}, spec: {selector: {matchLabels: {}}}, status: {observedGeneration: 1, updateRevision: new}}";
  private static final String CRASHING =
      "containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]";
  private static final String HELD =
      "conditions: [{reason: Unschedulable, message: match pod topology spread constraints}]";

  private static final Instant LATER = StackFixtures.NOW.plusSeconds(31);

  private static ObservedState observed(
      String component, String revision, String annotations, String status) {
    String pod =
        "{metadata: {name: s-0, creationTimestamp: '%s', labels: {controller-revision-hash: %s}, annotations: {%s}}, spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}, status: {%s}}";
    return new ObservedState(
        Map.of(),
        List.of(
            Json.as(
                StackFixtures.tree(SET.formatted(Keys.COMPONENT, component)), StatefulSet.class)),
        List.of(),
        List.of(
            Json.as(
                StackFixtures.tree(pod.formatted(StackFixtures.NOW, revision, annotations, status)),
                Pod.class)),
        new StackFixtures().claim("data", "[]").observed().claims());
  }

  @Test
  void aDeadPodOfAnOldRevisionIsReplacedUnlessItIsTheGuards() {
    assertThat(StuckPods.outdated(observed("compactor", "old", "", CRASHING), LATER)).hasSize(1);
    assertThat(StuckPods.outdated(observed("compactor", "new", "", CRASHING), LATER)).isEmpty();
    assertThat(StuckPods.outdated(observed("compactor", "old", "", "phase: Running"), LATER))
        .isEmpty();
    assertThat(StuckPods.outdated(observed("ingester", "old", "", CRASHING), LATER)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"v, , 1", "v, '', 1", "v, v, 0", ", , 1", ", '', 0"})
  void aPodThatTheWebhookMissedIsReplacedOnceItHasWaited(String volume, String fitted, int stuck) {
    String annotations = fitted == null ? "" : "%s: '%s'".formatted(Keys.SPREAD_FITTED, fitted);
    ObservedState observed = observed("ingester", "new", annotations, HELD);
    observed.claims().get(0).getSpec().setVolumeName(volume);

    assertThat(StuckPods.heldByUnfittedSpread(observed, StackFixtures.NOW)).isEmpty();
    assertThat(StuckPods.heldByUnfittedSpread(observed, LATER)).hasSize(stuck);
  }
}
