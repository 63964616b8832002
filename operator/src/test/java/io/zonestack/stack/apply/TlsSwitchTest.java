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

class TlsSwitchTest {
  private static final String PLAIN = PINNED + "  tenants: {mode: openshift-logging}\n";
  private static final String ON = PLAIN + "  internalTLS: {enabled: true}\n";
  private static final String PAUSED = ON + "  rollout: {paused: true}\n";

  private final List<StatefulSet> sets = new ArrayList<>();
  private final List<Deployment> deployments = new ArrayList<>();
  private final List<Pod> ingesters = new ArrayList<>();
  private final ObservedState observed =
      new ObservedState(Map.of(), sets, deployments, ingesters, List.of());

  /** Runs the Deployments, and one ready ingester in each zone, without TLS. */
  TlsSwitchTest() {
    for (DesiredResource resource : desired(PLAIN).resources()) {
      if (resource.ref().kind().equals(Kind.DEPLOYMENT)) {
        deployments.add(Json.as(resource.body(), Deployment.class));
      } else if (resource.ref().isWorkload() && resource.component().equals(Keys.INGESTER)) {
        StatefulSet set = Json.as(resource.body(), StatefulSet.class);
        set.getSpec().setReplicas(1);
        sets.add(set);
        Pod pod = Json.as(resource.body().at("/spec/template"), Pod.class);
        pod.getMetadata().setName(resource.ref().name() + "-0");
        pod.getSpec().setNodeName("node");
        pod.setStatus(
            Json.as(
                StackFixtures.tree("{phase: Running, conditions: [{type: Ready, status: 'True'}]}"),
                PodStatus.class));
        ingesters.add(pod);
      }
    }
  }

  @Test
  void theClientsWaitUntilASecondZoneHasBegun() {
    ingesters.get(0).getMetadata().getAnnotations().put(Keys.INTERNAL_CA_DIGEST, "new");
    assertThat(to(ON).holdsClients()).isTrue();
    assertThat(to(PAUSED).holdsClients()).isTrue();

    ingesters.get(1).getMetadata().setDeletionTimestamp(StackFixtures.NOW.toString());
    assertThat(to(ON).holdsClients()).isFalse();
  }

  @Test
  void anIngesterThatADownscaleRemovesBeginsNoZone() {
    ingesters.get(0).getMetadata().getAnnotations().put(Keys.INTERNAL_CA_DIGEST, "new");
    ingesters.get(1).getMetadata().setDeletionTimestamp(StackFixtures.NOW.toString());
    sets.get(1).getSpec().setReplicas(0);

    assertThat(to(ON).holdsClients()).isTrue();
  }

  @Test
  void ingestersThatAreAllDownReleaseTheClientsUnlessTheRolloutIsPaused() {
    ingesters.forEach(pod -> pod.getStatus().setConditions(List.of()));

    assertThat(to(ON).holdsClients()).isFalse();
    assertThat(to(PAUSED).holdsClients()).isTrue();
  }

  @Test
  void theGatewayWaitsWhileTheCanaryKeepsItsBackendsOnTheOtherProtocol() {
    assertThat(to(ON).holdsGateway(new Canary(desired(ON), observed).meanwhile())).isTrue();
    assertThat(to(ON).holdsGateway(desired(ON))).isFalse();

    String next = PLAIN + "  image: loki:next\n";
    assertThat(to(next).holdsGateway(new Canary(desired(next), observed).meanwhile())).isFalse();
  }

  @Test
  void theCanaryNeverWaitsForTheIngestersThatWaitForIt() {
    String name = "logs-index-gateway";
    sets.addAll(
        desired(PLAIN).resources().stream()
            .filter(resource -> resource.ref().isWorkload() && resource.ref().name().equals(name))
            .map(resource -> Json.as(resource.body(), StatefulSet.class))
            .toList());
    String suspended = ON.replace("template:", "template:\n    compactor: {suspended: true}");
    assertThat(held(ON)).contains(name);
    assertThat(held(suspended)).contains("logs-querier").doesNotContain(name);
  }

  private List<String> held(String yaml) {
    return to(yaml).meanwhile(desired(yaml)).resources().stream()
        .filter(DesiredResource::keepsLiveTemplate)
        .map(resource -> resource.ref().name())
        .toList();
  }

  private TlsSwitch to(String yaml) {
    return new TlsSwitch(StackFixtures.plan(yaml), observed);
  }

  private DesiredState desired(String yaml) {
    return DesiredState.of(
        StackFixtures.stack(yaml, "{}"), StackFixtures.plan(yaml), List.of(), observed);
  }
}
