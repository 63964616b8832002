package io.zonestack.stack.apply;

import static io.zonestack.testing.TestStack.PINNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackFixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CanaryTest {
  private static final String NEXT = PINNED + "  image: loki:next\n";

  private final List<StatefulSet> sets = new ArrayList<>();
  private final List<Deployment> deployments = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final ObservedState observed =
      new ObservedState(Map.of(), sets, deployments, pods, List.of());

  /** Runs one pod of each workload as it is rendered today. */
  CanaryTest() {
    for (DesiredResource resource : canary(PINNED).desired().resources()) {
      if (resource.ref().kind().equals(Kind.STATEFUL_SET)) {
        sets.add(Json.as(resource.body(), StatefulSet.class));
      } else if (resource.ref().isWorkload()) {
        deployments.add(Json.as(resource.body(), Deployment.class));
      }
      if (resource.ref().isWorkload()) {
        Pod pod = Json.as(resource.body().at("/spec/template"), Pod.class);
        pod.getMetadata().setName(resource.ref().name() + "-0");
        pods.add(pod);
      }
    }
  }

  private Canary canary(String yaml) {
    return new Canary(
        DesiredState.of(
            StackFixtures.stack(yaml, "{}"), StackFixtures.plan(yaml), List.of(), observed),
        observed);
  }

  private List<String> applied(String yaml) {
    return canary(yaml).meanwhile().resources().stream()
        .filter(resource -> resource.ref().isWorkload() && !resource.keepsLiveTemplate())
        .map(
            resource ->
                resource.ref().name()
                    + " "
                    + resource.body().at("/spec/updateStrategy/type").asText()
                    + (resource.body().at("/metadata/annotations").has(Keys.AWAITS_CANARY)
                        ? " held"
                        : ""))
        .toList();
  }

  @Test
  void onlyWhatTheCompactorReadsNeedsTheCanary() {
    assertThat(canary(PINNED.replace("{replicas: 3}", "{podLabels: {a: b}}")).isNeeded()).isFalse();
    assertThat(canary(PINNED + "  config: {querier: {max_concurrent: 9}}\n").isNeeded()).isTrue();
    assertThat(canary(PINNED).pod()).isPresent();
    assertThat(canary(NEXT).pod()).isEmpty();
  }

  @Test
  void anIndexGatewayStandsInForASuspendedCompactor() {
    String suspended = PINNED.replace("template:", "template:\n    compactor: {suspended: true}");
    assertThat(canary(suspended).isNeeded()).isFalse();
    assertThat(canary(suspended).pod().orElseThrow().getMetadata().getName())
        .isEqualTo("logs-index-gateway-0");

    String next = suspended + "  image: loki:next\n";
    assertThat(canary(next).pod()).isEmpty();
    assertThat(applied(next))
        .containsExactly("logs-index-gateway RollingUpdate", "logs-compactor RollingUpdate");
  }

  @Test
  void meanwhileTheIngestersStopRollingAndTakeTheirOtherSettings() {
    assertThat(canary(NEXT + "  rollout: {paused: true}\n").meanwhile().resources())
        .filteredOn(
            resource -> resource.ref().isWorkload() && resource.component().equals(Keys.INGESTER))
        .hasSize(3)
        .allSatisfy(
            set ->
                assertThat(Json.strings(set.body().at("/metadata/annotations")))
                    .containsKeys(Keys.AWAITS_CANARY, Keys.PAUSED));
  }

  @Test
  void meanwhileOnlyTheCompactorAndDeadPodsGetTheChange() {
    assertThat(applied(NEXT)).containsExactly("logs-compactor RollingUpdate");

    PodStatus crashing =
        Json.as(
            StackFixtures.tree(
                "containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]"),
            PodStatus.class);
    pods.stream()
        .filter(pod -> pod.getMetadata().getName().matches(".*(querier|gateway|1b)-0"))
        .forEach(pod -> pod.setStatus(crashing));
    assertThat(applied(NEXT))
        .containsExactly(
            "logs-ingester-eu-1b OnDelete held",
            "logs-querier ",
            "logs-index-gateway OnDelete held",
            "logs-compactor RollingUpdate");
  }
}
