package io.zonestack.stack.apply;

import static io.zonestack.stack.model.StackFixtures.UID;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.kube.Kind;
import io.zonestack.plan.Problem;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackFixtures;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PrunerTest {
  private static final Pruner RULER_OFF = new Pruner(UID, Set.of(), Set.of("ruler"));
  private static final String MOUNT = "{volumes: [{configMap: {name: logs-ruler-config}}]}";

  private final StackFixtures cluster = new StackFixtures();

  @Test
  void aSwitchedOffComponentLosesItsStatefulSetThoughItHasRun() {
    cluster.set("logs-ruler", "ruler", "{}", "{}").claim("data-logs-ruler-0", "[]");

    assertThat(pruned(RULER_OFF)).containsExactly("StatefulSet logs-ruler");
    assertThat(pruned(new Pruner(UID, Set.of(), Set.of()))).as("an unknown component").isEmpty();
  }

  @Test
  void anIngesterSetIsPrunedOnlyIfItNeverRan() {
    cluster.set("logs-ingester-a", "ingester", "{}", "{}").claim("data-logs-ingester-a-0", "[]");
    cluster
        .set("logs-ingester-b", "ingester", "{}", "{}")
        .pod("logs-ingester-b-0", "{nodeName: n}");
    cluster.set("logs-ingester-x", "ingester", "{}", "{}").pod("logs-ingester-x-0", "{}");

    assertThat(pruned(new Pruner(UID, Set.of(), Set.of("ingester"))))
        .containsExactly("StatefulSet logs-ingester-x");
  }

  @Test
  void aSetWhoseDeletionWouldTakeItsClaimsIsKeptWithAWarning() {
    cluster.set(
        "by-policy", "ruler", "{}", "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}");
    cluster.set("by-owner", "ruler", "{}", "{}").claim("data-by-owner-0", "[{uid: by-owner-uid}]");

    assertThat(pruned(RULER_OFF)).isEmpty();
    assertThat(RULER_OFF.warnings(cluster.observed()))
        .extracting(Problem::path)
        .containsExactly("StatefulSet by-owner", "StatefulSet by-policy");
  }

  @Test
  void aComponentsOwnConfigMapStaysWhileAPodMountsIt() {
    cluster.configMap("logs-ruler-config", "ruler");
    assertThat(pruned(RULER_OFF)).containsExactly("ConfigMap logs-ruler-config");

    cluster.pod("logs-ruler-0", MOUNT);
    assertThat(pruned(RULER_OFF)).isEmpty();
  }

  @Test
  void aComponentsOwnConfigMapOutlastsItsStatefulSet() {
    cluster.configMap("logs-ruler-config", "ruler");
    cluster.set("logs-ruler", "ruler", "{}", "template: {spec: " + MOUNT + "}");

    assertThat(pruned(RULER_OFF)).containsExactly("StatefulSet logs-ruler");
  }

  @Test
  void anAccountStaysWhileAPodOrATemplateNamesIt() {
    cluster.account("unused").account("of-a-pod").account("of-a-template");
    cluster.pod("logs-querier-x", "{serviceAccountName: of-a-pod}");
    cluster.set(
        "logs-ruler", "ruler", "{}", "template: {spec: {serviceAccountName: of-a-template}}");

    assertThat(pruned(RULER_OFF))
        .containsExactly("ServiceAccount unused", "StatefulSet logs-ruler");
  }

  @Test
  void whatIsRenderedOrAnothersIsKept() {
    cluster.configMap("config", "");

    assertThat(pruned(new Pruner("another", Set.of(), Set.of()))).isEmpty();
    assertThat(
            pruned(new Pruner(UID, Set.of(new ResourceRef(Kind.CONFIG_MAP, "config")), Set.of())))
        .isEmpty();
  }

  private List<String> pruned(Pruner pruner) {
    return pruner.prunable(cluster.observed()).keySet().stream().map(String::valueOf).toList();
  }
}
