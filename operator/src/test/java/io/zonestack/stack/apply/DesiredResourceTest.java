package io.zonestack.stack.apply;

import static io.zonestack.stack.model.StackFixtures.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackFixtures;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesiredResourceTest {
  private static final String LIVE =
      """
      metadata:
        managedFields: [{manager: %s, operation: Apply, fieldsV1: {'f:spec': {'f:replicas': {}}}}]
      spec: {replicas: %d}
      """;

  @ParameterizedTest
  @CsvSource({
    "ingester, false, zonestack, 5, 5",
    "ingester, false, zonestack, 1, 2",
    "compactor, false, zonestack, 5, 2",
    "compactor, true, zonestack, 5, 5",
    "compactor, true, autoscaler, 5, ''"
  })
  void replicasAreLoweredOnlyWhereNoGuardOrAutoscalerDecidesThem(
      String component, boolean autoscaled, String manager, int live, String applied) {
    ObjectNode update = set(component, autoscaled).toUpdate(tree(LIVE.formatted(manager, live)));

    assertThat(update.at("/spec/replicas").asText()).isEqualTo(applied);
  }

  @Test
  void anIngesterSetThatIsCreatedAgainCoversThePodsLeftBehind() {
    ObservedState observed = new StackFixtures().pod("set-3", "{}").observed();

    assertThat(set("ingester", false).toCreate(observed).at("/spec/replicas").asInt()).isEqualTo(4);
    assertThat(set("compactor", false).toCreate(observed).at("/spec/replicas").asInt())
        .isEqualTo(2);
  }

  @Test
  void aNewZoneStartsAtTheSizeThatTheAutoscalerGaveTheOthers() {
    DesiredResource zone = set("ingester", true);
    zone.body().withObject("/metadata/annotations").put(Keys.AUTOSCALED, "true");
    ObservedState observed =
        new StackFixtures()
            .set("peer", "ingester", "{" + Keys.AUTOSCALED + ": 'true'}", "{replicas: 7}")
            .observed();
    assertThat(zone.toCreate(observed).at("/spec/replicas").asInt()).isEqualTo(7);
  }

  @Test
  void onlyTheClaimsOfLiveReplicasAreExpanded() {
    ObservedState observed =
        new StackFixtures()
            .set("set", "ingester", "{}", "{replicas: 1}")
            .claim("data-set-0", "[]")
            .claim("data-set-1", "[]")
            .claim("data-set-b-0", "[]")
            .observed();

    assertThat(PvcExpansion.of(List.of(set("ingester", false)), observed))
        .containsExactly(new PvcExpansion("data-set-0", "ingester", "10Gi", "20Gi"));
  }

  private static DesiredResource set(String component, boolean autoscaled) {
    String yaml =
        """
        kind: StatefulSet
        metadata: {name: set, labels: {app.kubernetes.io/component: %s}}
        spec:
          replicas: 2
          volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 20Gi}}}}]
        """;
    return DesiredResource.of(
        tree(yaml.formatted(component)), autoscaled ? Set.of("set") : Set.of());
  }
}
