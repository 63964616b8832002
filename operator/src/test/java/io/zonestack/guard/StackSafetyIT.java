package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Nodes;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import io.zonestack.testing.WithStack;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** What keeps a stack to one zone down, and its status true, where readiness alone would not. */
class StackSafetyIT extends WithStack {
  private static final String PINNED = TestStack.withoutRegion(TestStack.PINNED);
  private static final String SPREAD = TestStack.withoutRegion(TestStack.SPREAD);

  private String evict(String pod, boolean dryRun) {
    return Fleet.evict(new Key(stack.namespace, pod), dryRun);
  }

  private List<String> ingestersIn(String zone) {
    return stack.list(Kind.POD).stream()
        .filter(pod -> zone.equals(pod.at("/metadata/annotations").path(Keys.ZONE).asText()))
        .map(pod -> Key.of(pod).name())
        .filter(name -> name.contains("ingester"))
        .toList();
  }

  private String status() {
    return stack.command("status", "logs");
  }

  private void awaitEvent(String reason) {
    eventually(
        () ->
            assertThat(
                    stack.kubectl(
                        "get",
                        "events",
                        "--field-selector=type=Warning,reason=" + reason,
                        "-o=name"))
                .isNotBlank());
  }

  @Test
  void withoutTheWebhookTheBudgetsGiveOneZoneItsRoomAndTheOthersNone() {
    stack.kubectl("label", "namespace", stack.namespace, Keys.NAMESPACE_GUARD + "=disabled");
    stack.apply(SPREAD.replace("replicas: 3", "replicas: 6") + "  rollout: {maxUnavailable: 2}\n");
    stack.awaitReady();
    List<String> first = ingestersIn("eu-1a");
    String other = ingestersIn("eu-1b").get(0);

    try (var unused = cluster.kubelets().holdTerminating(Kubelets.in(stack.namespace))) {
      eventually(() -> assertThat(evict(first.get(0), false)).isEqualTo("ok"));
      assertThat(evict(other, false)).startsWith("429").contains("disruption budget");
      eventually(() -> assertThat(stack.names(Kind.PDB)).contains("logs-ingester-open-zone"));
      stack.reconcile();
      eventually(() -> assertThat(evict(first.get(1), false)).isEqualTo("ok"));
      assertThat(evict(other, false)).startsWith("429").contains("disruption budget");
    }

    eventually(() -> assertThat(evict(other, true)).isEqualTo("ok"));
    assertThat(stack.names(Kind.PDB)).doesNotContain("logs-ingester-open-zone");
  }

  @Test
  void theRingTheNodesAndTheStoreCountAgainstReadyPods() {
    stack.apply(PINNED);
    stack.awaitReady();
    String node = stack.get(Kind.POD, "logs-ingester-eu-1a-0").at("/spec/nodeName").asText();

    loki.ringStates.put("logs-ingester-eu-1a-0", "UNHEALTHY");
    assertThat(evict("logs-ingester-eu-1b-0", true))
        .contains("eu-1a-0 is UNHEALTHY in Loki's ring");
    stack.await("Progressing", "UnhealthyInRing");
    assertThat(status()).contains("not safe: eu-1a has 0 of 1 ingesters ready");
    loki.ringStates.clear();

    List<String> zone = List.of("node-eu-1a-1", "node-eu-1a-2");
    loki.refusedByStore = pod -> true;
    try (var unused = cluster.kubelets().ignore(Kubelets.in(stack.namespace))) {
      zone.forEach(name -> cluster.nodes().setReady(name, false));
      assertThat(stack.await("ZoneLost", "NodesLost")).contains("eu-1a");
      assertThat(evict("logs-ingester-eu-1b-0", true)).contains(node + ", which is unreachable");
      assertThat(status()).contains("bring that node back").doesNotContain("log and Events");
      awaitEvent("ZoneLost");
    } finally {
      zone.forEach(name -> cluster.nodes().setReady(name, true));
    }

    assertThat(stack.await("StoreFailing", "UploadsFail"))
        .contains("refuses the uploads of logs-ingester");
    stack.await("Degraded", "StoreFailing");
    awaitEvent("StoreFailing");
  }

  @Test
  void aBrokenImageAndAWrongKeyStopAtTheCanaryUnlessItIsSkipped() {
    stack.apply(PINNED);
    Map<String, String> others = stack.awaitReady().pods();
    others.remove("logs-compactor-0");

    stack.edit("{image: 'loki:crashloop'}");
    assertThat(stack.await("Degraded", "CanaryFailed"))
        .contains("Loki says: cannot run loki:crashloop");
    stack.reconcile();
    assertThat(stack.pods()).containsAllEntriesOf(others).hasSize(others.size() + 1);
    stack.edit("{image: null}").awaitReady();

    loki.refusedByStore = pod -> pod.getMetadata().getName().contains("compactor");
    stack.apply(TestStack.SECRET.replace("hunter2-first", "wrong"));
    assertThat(stack.await("Degraded", "CanaryFailed"))
        .contains("the object store refuses pod logs-compactor-0");
    stack.reconcile();
    assertThat(stack.pods()).containsAllEntriesOf(others).hasSize(others.size() + 1);

    stack.kubectl("annotate", "zonestack", "logs", Keys.SKIP_CANARY + "=true");
    eventually(
        () ->
            assertThat(stack.pods().get("logs-ingester-eu-1c-0"))
                .isNotIn(null, others.get("logs-ingester-eu-1c-0")));
  }

  @Test
  void spreadIngestersWaitForEnoughZonesButNeverToReturn() {
    String zoneC = "-l=" + Nodes.ZONE + "=eu-1c";
    String taint = "example.com/gpu:NoSchedule";
    cluster.nodes().add("gpu", Map.of(Nodes.ZONE, "eu-1d"));
    try {
      cluster.kubectl("taint", "node", "gpu", taint).orThrow();
      cluster.kubectl("taint", "node", zoneC, taint).orThrow();
      stack.apply(SPREAD.replace("replicas: 3", "replicas: 6"));
      eventually(
          () ->
              assertThat(
                      stack
                          .kubectl("get", "pods", "-l=" + Keys.COMPONENT + "=ingester", "-o=yaml")
                          .split("reason: Unschedulable", -1))
                  .hasSize(5));
      cluster.kubectl("taint", "node", zoneC, taint + "-").orThrow();
      stack.awaitReady();
      assertThat(TestCluster.ZONES).allSatisfy(zone -> assertThat(ingestersIn(zone)).hasSize(2));

      cluster.kubectl("taint", "node", zoneC, taint).orThrow();
      String returning = ingestersIn("eu-1a").get(0);
      TestCluster.deleteUntilReplaced(stack.namespace, "pod/" + returning, "background");
      eventually(() -> assertThat(ingestersIn("eu-1a")).contains(returning));
    } finally {
      cluster.kubectl("taint", "node", zoneC, taint + "-");
      cluster.kubectl("delete", "node", "gpu").orThrow();
    }
  }

  @Test
  void zonesThatGainedIngestersWhichNeverRanCanAllShrink() {
    Predicate<Pod> gaps =
        Kubelets.in(stack.namespace)
            .and(pod -> pod.getMetadata().getName().matches(".*ingester.*-1"));
    try (var unused = cluster.kubelets().holdPending(gaps)) {
      stack.apply(
          PINNED.replace("replicas: 3", "replicas: 9")
              + "  rollout: {minTimeBetweenZoneDownscales: 0s}\n");
      eventually(() -> assertThat(stack.component("ingester").path("ready").asInt()).isEqualTo(6));
      stack.edit("{template: {ingester: {replicas: 3}}}").awaitReady();
      assertThat(stack.component("ingester").path("desired").asInt()).isEqualTo(3);
    }
  }

  @Test
  void aQuotaThatLeavesNoRoomForTheLedgerIsNamed() {
    eventually(() -> stack.kubectl("get", "configmap", "kube-root-ca.crt"));
    stack.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {configmaps: '3'}}}");
    stack.kubectl(
        "wait", "quota/few", "--for=jsonpath={.status.used.configmaps}=1", "--timeout=2m");
    stack.apply(PINNED);
    stack.awaitReady().edit("{template: {ingester: {podLabels: {release: two}}}}");
    eventually(
        () ->
            assertThat(stack.status().path("conditions").toString())
                .contains("exceeded quota: few"));
  }
}
