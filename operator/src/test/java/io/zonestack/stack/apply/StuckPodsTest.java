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

  @Test
  void aPodThatTheWebhookMissedIsReplacedOnceItHasWaited() {

    assertThat(StuckPods.heldFromTheirVolumes(observed("ingester", "new", "", HELD), LATER))
        .hasSize(1);
    assertThat(
            StuckPods.heldFromTheirVolumes(
                observed("ingester", "new", "", HELD), StackFixtures.NOW))
        .isEmpty();
    assertThat(
            StuckPods.heldFromTheirVolumes(
                observed("ingester", "new", Keys.SPREAD_FITTED + ": 'true'", HELD), LATER))
        .isEmpty();
  }
}
