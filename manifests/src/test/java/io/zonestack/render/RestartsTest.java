package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.api.Storage;
import io.zonestack.plan.Component;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.StorageSecret;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which edits change which pod templates. */
class RestartsTest {
  private static final String BASE =
      "{replication: {zones: [{topologyKey: zone, values: [a, b, c]}]}, storage: {tls: {caName: ca}},"
          + " template: {querier: {resources: {requests: {cpu: 2}}}}}";
  private static final String ALL =
      "distributor ingester querier query-frontend index-gateway compactor";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "limits: {tenants: {a: {retention: {days: 3}, queries: {queryTimeout: 2h}}}} | ''",
        "template: {ingester: {replicas: 12}, querier: {replicas: 5}} | ''",
        "template: {ingester: {autoscaling: {maxReplicas: 9}}, querier: {autoscaling: {maxReplicas: 9}}} | ''",
        "rollout: {maxUnavailable: 5, paused: true, minTimeBetweenZoneDownscales: 1m} | ''",
        "template: {querier: {resources: {requests: {cpu: 2000m}}, env: [], podLabels: {}}} | ''",
        "{config: {}, proxy: {}, hashRing: {type: memberlist}, replication: {factor: 3}} | ''",
        "replication: {zones: [{topologyKey: zone, maxSkew: 1, values: [c, b, a]}]} | ''",
        "template: {ingester: {resources: {requests: {memory: 20Gi}}}} | ingester",
        "rollout: {minReadySeconds: 30} | ''",
        "template: {compactor: {terminationGracePeriodSeconds: 90}} | compactor",
        "template: {querier: {env: [{name: A, value: b}]}} | querier",
        "limits: {global: {ingestion: {ingestionRate: 99}}} | " + ALL,
        "config: {querier: {max_concurrent: 8}} | " + ALL,
        "image: loki:next | " + ALL
      })
  void anEditRestartsOnlyWhatReadsIt(String edit, String components) {
    Environment cluster = cluster("secret", "ca", false);
    assertThat(restarted(Stacks.plan(Stacks.stack(BASE, edit), cluster))).isEqualTo(components);
  }

  @Test
  void aRotatedSecretOrCaRestartsWhatOpensTheStore() {
    String users = "ingester querier index-gateway compactor";
    assertThat(restarted(Stacks.plan(Stacks.stack(BASE), cluster("rotated", "ca", false))))
        .isEqualTo(users);
    assertThat(restarted(Stacks.plan(Stacks.stack(BASE), cluster("secret", "renewed", false))))
        .isEqualTo(users);
  }

  @Test
  void theEvictionGuardWidensTheBudgetAndRestartsNothing() {
    ObjectNode stack =
        Stacks.stack(
            BASE, "{rollout: {maxUnavailable: 50%}, template: {ingester: {replicas: 30}}}");
    Plan guarded = Stacks.plan(stack, cluster("secret", "ca", true));
    assertThat(restarted(guarded)).isEmpty();
    assertThat(budget(guarded)).isEqualTo(5);
    assertThat(budget(Stacks.plan(stack, cluster("secret", "ca", false)))).isEqualTo(1);
    assertThat(
            budget(
                Stacks.plan(
                    Stacks.stack("template: {ingester: {replicas: 30}}"),
                    cluster("secret", "ca", true))))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"{autoscaling: {maxReplicas: 24}} | 3", "{} | 3", "{replicas: 12} | 2"})
  void theBudgetFollowsWhatAnAutoscalerMadeOfAZone(String ingester, int expected) {
    ObjectNode stack =
        Stacks.stack(
            "replication: {zones: [{topologyKey: zone, values: [a, b, c]}]}",
            "{rollout: {maxUnavailable: 50%}, template: {ingester: " + ingester + "}}");
    Environment sixEach =
        new Environment("loki", false, null, null, true, Map.of(Component.INGESTER, 6), null);
    assertThat(budget(Stacks.plan(stack, sixEach))).isEqualTo(expected);
  }

  private static int budget(Plan plan) {
    return Renderer.trees(plan).stream()
        .filter(object -> object.path("kind").asText().equals("PodDisruptionBudget"))
        .filter(budget -> budget.at("/metadata/name").asText().equals("logs-ingester"))
        .findFirst()
        .orElseThrow()
        .at("/spec/maxUnavailable")
        .intValue();
  }

  private static Environment cluster(String key, String ca, boolean guard) {
    Map<String, String> data = new HashMap<>(Stacks.S3);
    data.put("access_key_secret", key);
    return new Environment(
        "loki", false, StorageSecret.read(Storage.Type.S3, data), ca, guard, Map.of(), null);
  }

  private static String restarted(Plan after) {
    List<JsonNode> templates = templates(after);
    templates.removeAll(templates(Stacks.plan(Stacks.stack(BASE), cluster("secret", "ca", false))));
    return templates.stream()
        .map(template -> template.at("/metadata/labels").path(Keys.COMPONENT).asText())
        .distinct()
        .collect(Collectors.joining(" "));
  }

  private static List<JsonNode> templates(Plan plan) {
    return Renderer.trees(plan).stream()
        .map(object -> object.at("/spec/template"))
        .filter(JsonNode::isObject)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
