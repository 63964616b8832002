package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.Kubectl;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class EvictionIT extends OneOperator {
  /** Drains both nodes of a set's zone of this fleet's pods. */
  private static Kubectl.Result drain(Fleet fleet, String set, String... flags) {
    String zone = "topology.kubernetes.io/zone=" + Fleet.zoneOf(set);
    var command =
        new ArrayList<>(List.of("drain", "-l", zone, "--pod-selector", "fleet=" + fleet.namespace));
    command.addAll(List.of(flags));
    try {
      return fleet.cluster.kubectl(command.toArray(String[]::new));
    } finally {
      fleet.cluster.kubectl("uncordon", "-l", zone).orThrow();
    }
  }

  @Test
  void aDrainTakesOneZoneAndItsDryRunTakesNothing() {
    Fleet fleet = guarded(Fleet.rolloutGroup(2, "2"));
    var pending = fleet.rule(kubelets -> kubelets.holdPending(fleet.all()));

    assertThat(drain(fleet, "b", "--dry-run=server").orThrow()).contains("b-0", "b-1");
    assertThat(fleet.ledger().reservations()).isEmpty();

    assertThat(drain(fleet, "a").orThrow()).contains("pod/a-0 evicted", "pod/a-1 evicted");
    for (String dryRun : List.of("server", "none")) {
      Kubectl.Result refused = drain(fleet, "b", "--timeout=3s", "--dry-run=" + dryRun);
      assertThat(refused.exitCode()).isOne();
      assertThat(refused.err()).contains("will retry after 5s", "zone a is short: a-0 is");
    }

    pending.close();
    fleet.awaitSettled();
    assertThat(fleet.evict("b-0")).isEqualTo("ok");
  }

  @Test
  void keepsToTheBudgetButLetsAPodThatIsDownGo() {
    Fleet fleet = guarded(Fleet.rolloutGroup(2, "1"));
    fleet.rule(kubelets -> kubelets.holdTerminating(fleet.all()));

    assertThat(fleet.evict("a-0")).isEqualTo("ok");
    assertThat(fleet.evict("a-1")).startsWith("429").contains("at most 1 of its pods");
    assertThat(fleet.evict("b-0"))
        .startsWith("429")
        .contains("zone a is short: a-0 is terminating");

    fleet.rule(kubelets -> kubelets.holdUnready(fleet.pod("b-0")));
    eventually(() -> assertThat(fleet.evict("b-0")).isEqualTo("ok"));
  }

  @Test
  void aStacksMissingPodKeepsItsZone() {
    Fleet fleet = guarded(Fleet.ingesters(false, 6));
    Map<String, List<String>> byZone =
        fleet.pods().values().stream()
            .collect(
                Collectors.groupingBy(
                    pod -> pod.at("/metadata/annotations").path(Keys.ZONE).asText(),
                    Collectors.mapping(pod -> Key.of(pod).name(), Collectors.toList())));
    List<String> first = requireNonNull(byZone.get("eu-1a"));
    fleet.edit(
        "s",
        "{\"metadata\":{\"annotations\":{\""
            + Keys.PAUSED
            + "\":\"true\"}},\"spec\":{\"template\":{\"spec\":{\"nodeSelector\":{\"no\":\"node\"}}}}}");

    assertThat(fleet.evict(first.get(0))).isEqualTo("ok");
    eventually(
        () ->
            assertThat(requireNonNull(fleet.pods().get(first.get(0))).path("spec").has("nodeName"))
                .isFalse());

    assertThat(fleet.evict(requireNonNull(byZone.get("eu-1b")).get(0)))
        .startsWith("429")
        .contains("zone eu-1a is short");
    assertThat(fleet.evict(first.get(1))).isEqualTo("ok");
  }

  @Test
  void aDamagedLedgerRefusesUntilItIsDeleted() {
    Fleet fleet = guarded(Fleet.rolloutGroup(1, "1"));
    ObjectNode damage = Json.object();
    damage.putObject("data").put("ledger.json", "{");
    damage.withArray("/metadata/finalizers").add("zonestack.io/reservations");
    fleet.rest.patch(Kind.CONFIG_MAP.path(fleet.ledgerKey()), damage);

    assertThat(fleet.evict("a-0")).startsWith("429").contains("it is not JSON: delete it");

    fleet
        .cluster
        .kubectl("delete", "configmap", "-n", fleet.namespace, fleet.ledgerKey().name())
        .orThrow();
    assertThat(fleet.evict("a-0")).isEqualTo("ok");
  }

  @Test
  void theOrphansOfADeletedSetHoldTheirGroupUntilTheyAreGone() {
    Fleet fleet = guarded(Fleet.rolloutGroup(1, "1"));
    fleet
        .cluster
        .kubectl("delete", "sts", "a", "-n", fleet.namespace, "--cascade=orphan")
        .orThrow();

    assertThat(fleet.evict("b-0")).startsWith("429").contains("a-0 has no StatefulSet");
    assertThat(fleet.evict("a-0")).startsWith("429").contains("a-0 has no StatefulSet");

    fleet.label("c", "rollout-group", null);
    fleet.release("b", "app:2");
    fleet.cluster.kubectl("delete", "pod", "a-0", "-n", fleet.namespace).orThrow();
    eventually(() -> assertThat(fleet.podsWithImage("app:2")).containsExactly("b-0"));
  }

  @Test
  void honoursAZoneAwarePodDisruptionBudgetWhoseKindIsInstalledLater() {
    Fleet fleet = guarded(Fleet.rolloutGroup(2, "1"));
    String crd = "zoneawarepoddisruptionbudgets.rollout-operator.grafana.com";
    TestCluster.apply(
        fleet.namespace,
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %s}
        spec:
          group: rollout-operator.grafana.com
          scope: Namespaced
          names: {kind: ZoneAwarePodDisruptionBudget, plural: zoneawarepoddisruptionbudgets}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
        """
            .formatted(crd));
    TestCluster.get().awaitCrds();
    String budget =
        "{apiVersion: rollout-operator.grafana.com/v1, kind: ZoneAwarePodDisruptionBudget, metadata: {name: %s}, spec: {selector: {matchLabels: {rollout-group: logs}}, %s}}";
    TestCluster.apply(fleet.namespace, budget.formatted("old", "podNamePartitionRegex: '.*-(.*)'"));
    TestCluster.apply(fleet.namespace, budget.formatted("zones", "maxUnavailable: 0"));
    eventually(
        () -> assertThat(Fleet.evict(fleet.key("a-0"), true)).contains("at most 0 of its pods"));
    eventually(
        () ->
            assertThat(fleet.events("SettingIgnored"))
                .anyMatch(message -> message.startsWith("ZoneAwarePodDisruptionBudget old ")));

    fleet.rule(kubelets -> kubelets.holdTerminating(fleet.all()));
    TestCluster.apply(fleet.namespace, budget.formatted("zones", "maxUnavailable: 2"));
    eventually(() -> assertThat(fleet.evict("a-0")).isEqualTo("ok"));
    assertThat(fleet.evict("a-1")).isEqualTo("ok");
    assertThat(fleet.evict("b-0")).startsWith("429");
  }
}
