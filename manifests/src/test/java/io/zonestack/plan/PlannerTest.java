package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Autoscaling;
import io.zonestack.api.ZoneStack;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static final String PINNED =
      "replication: {zones: [{topologyKey: zone, values: [a, b, c]}]}";

  @ParameterizedTest
  @CsvFileSource(resources = "/refused.tsv", delimiter = '\t', quoteCharacter = '\0')
  void aBadFieldGivesOneProblemAtItsPath(String edit, String problem) {
    Planned planned = Stacks.planned(edit);
    assertThat(planned.plan()).isNull();
    assertThat(planned.problems()).singleElement().asString().startsWith("spec." + problem);
  }

  @Test
  void everyProblemIsReportedAtOnce() {
    Planned planned =
        Stacks.planned(
            "sise: 1x.small",
            "image: a b",
            "replication: {zones: [{topologyKey: a}, {topologyKey: a}]}",
            "template: {ingester: {replicas: 2}, querier: {replicas: many}}");
    assertThat(planned.problems())
        .extracting(Problem::path)
        .containsExactlyInAnyOrder(
            "spec.sise",
            "spec.image",
            "spec.replication.zones[1].topologyKey",
            "spec.template.ingester.replicas",
            "spec.template.querier.replicas");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replication: {factor: 2} | spec.replication.factor",
        "rollout: {minTimeBetweenZoneDownscales: 9m59s} | spec.rollout.minTimeBetweenZoneDownscales",
        "template: {ingester: {replicas: 7}} | spec.template.ingester.replicas",
        "template: {ingester: {autoscaling: {maxReplicas: 10}}} | spec.template.ingester.autoscaling",
        "template: {querier: {replicas: 2, autoscaling: {maxReplicas: 9}}} | spec.template.querier.replicas",
        "{size: 1x.demo, replication: {factor: 3}, template: {querier: {autoscaling: {maxReplicas: 9}}}} | spec.template.querier.autoscaling",
        "storage: {schemas: [{version: v12, effectiveDate: 2022-01-01}]} | spec.storage.schemas",
        "proxy: {httpsProxy: http://proxy} | spec.proxy.noProxy",
        "limits: {tenants: {a: {queries: {queryTimeout: 2h}}}} | spec.limits.tenants.a.queries.queryTimeout",
        "config: {server: {cluster_validation: {label: a, http: {enabled: true}}}} | spec.config.server.cluster_validation.http.enabled",
        "config: {a: \"${UNSET}\"} | spec.config.a"
      })
  void aDoubtfulFieldGivesAWarningAndAPlan(String edit, String path) {
    assertThat(Stacks.planned(PINNED).warnings()).isEmpty();
    Planned planned = Stacks.planned(PINNED, edit);
    assertThat(planned.plan()).isNotNull();
    assertThat(planned.warnings()).extracting(Problem::path).containsExactly(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "server: {http_listen_address: 0.0.0.0, grpc_listen_address: '${POD_IP}'}",
        "server: {http_listen_address: '::', http_listen_network: tcp6}",
        "server: {http_tls_config: {cert_file: '', key_file: null}}",
        "server: {grpc_tls_config: {cert: '${CERT}', key: '${KEY}'}}",
        "server: {cluster_validation: {label: a, http: {enabled: true, soft_validation: true}}}",
        "memberlist: {bind_addr: ['${POD_IP}']}"
      })
  void aListenerSettingThatKeepsThePodReachableIsAccepted(String config) {
    assertThat(Stacks.planned("config: {" + config + "}").problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"enabled: false", "enabled: true, soft_validation: true"})
  void clusterValidationThatRejectsNoCallGivesNoWarning(String http) {
    String config = "config: {server: {cluster_validation: {label: a, http: {" + http + "}}}}";
    assertThat(Stacks.planned(PINNED, config).warnings()).isEmpty();
  }

  @Test
  void theNameMustLeaveRoomInItsPodsLabels() {
    assertThat(named("a".repeat(38), "{}")).isEmpty();
    assertThat(named("a".repeat(39), "{}"))
        .singleElement()
        .asString()
        .endsWith("shorten the name by 1");
    String zones = "replication: {factor: 1, zones: [{topologyKey: z, values: [eu-central-1a]}]}";
    assertThat(named("a".repeat(29), zones)).isEmpty();
    assertThat(named("a".repeat(30), zones)).singleElement().asString().contains("is too long");
    assertThat(named("1logs", "{}")).singleElement().asString().contains("starting with a letter");
    assertThat(named("a\nb", "{}")).singleElement().asString().hasLineCount(1);
  }

  @Test
  void defaultIngestersCoverTheFactorAndEveryZone() {
    assertThat(Stacks.plan("size: 1x.demo").factor()).isEqualTo(1);
    assertThat(ingesters("size: 1x.demo", "replication: {factor: 3}")).containsExactly(3);
    assertThat(ingesters("replication: {zones: [{topologyKey: z, values: [a, b, c, d]}]}"))
        .containsExactly(1, 1, 1, 1);
    assertThat(ingesters(PINNED, "template: {ingester: {replicas: 8}}")).containsExactly(3, 3, 2);
  }

  @Test
  void anAutoscaledRangeIsNarrowedToEqualShares() {
    Plan plan =
        Stacks.plan(
            PINNED, "template: {ingester: {autoscaling: {minReplicas: 4, maxReplicas: 11}}}");
    assertThat(plan.component(Component.INGESTER).autoscaling())
        .isEqualTo(new Autoscaling(6, 9, null, null));
    assertThat(plan.autoscaledWorkloads())
        .containsExactlyInAnyOrder("logs-ingester-a", "logs-ingester-b", "logs-ingester-c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{autoscaling: {maxReplicas: 9}} | true | 0",
        "{} | true | 1",
        "null | true | 1",
        "{replicas: 0} | true | 1",
        "{replicas: 2} | false | 0"
      })
  void whatAnAutoscalerLeftIsKeptUntilTheSpecNamesReplicas(
      String querier, boolean kept, int warnings) {
    Environment cluster =
        new Environment("loki", false, null, null, false, Map.of(Component.QUERIER, 7), null);
    Planned planned =
        Planner.plan(Stacks.stack(PINNED, "template: {querier: " + querier + "}"), cluster);
    assertThat(planned.plan().components())
        .filteredOn(ComponentPlan::keepsReplicas)
        .extracting(ComponentPlan::component)
        .isEqualTo(kept ? List.of(Component.QUERIER) : List.of());
    assertThat(planned.warnings())
        .hasSize(warnings)
        .allMatch(warning -> warning.path().equals("spec.template.querier.replicas"));
  }

  @Test
  void aFirstSchemaInTheFutureIsRefusedWhereTheTimeIsKnown() {
    ObjectNode stack =
        Stacks.stack("storage: {schemas: [{version: v13, effectiveDate: 2030-01-01}]}");
    Environment dated = Environment.offline(Instant.parse("2029-12-31T23:00:00Z"));
    assertThat(Planner.plan(stack, dated).problems())
        .extracting(Problem::path)
        .containsExactly("spec.storage.schemas");
    assertThat(Planner.plan(stack, Environment.offline()).problems()).isEmpty();
  }

  @Test
  void aTypedStackPlansLikeItsFile() {
    ObjectNode file =
        Stacks.stack(
            PINNED, "rollout: {maxUnavailable: 2}", "template: {querier: {env: [{name: A}]}}");
    ZoneStack typed = Trees.mapper().convertValue(file, ZoneStack.class);
    assertThat(Planner.plan(typed, Environment.offline()).plan())
        .isEqualTo(Stacks.plan(file, Environment.offline()));
    assertThat(Planner.plan(new ZoneStack(), Environment.offline()).problems())
        .extracting(Problem::path)
        .contains("spec");
  }

  @Test
  void aConfigTooDeepToWalkIsRefused() {
    ZoneStack typed = Trees.mapper().convertValue(Stacks.stack("config: {}"), ZoneStack.class);
    Trees.at(typed.getSpec().config(), "a.".repeat(10_000));
    assertThat(Planner.plan(typed, Environment.offline()).problems())
        .singleElement()
        .asString()
        .startsWith("spec.config: nests deeper");
  }

  @Test
  void whatWouldNotFitAConfigMapIsRefused() {
    String pattern = "{queries: {blocked: [{pattern: " + "x".repeat(1 << 20) + "}]}}";
    assertThat(Stacks.planned("limits: {tenants: {a: " + pattern + "}}").problems())
        .extracting(Problem::path)
        .containsExactly("spec.limits.tenants");
    assertThat(Stacks.planned("config: " + pattern).problems())
        .extracting(Problem::path)
        .containsExactly("spec.config");
  }

  @Test
  void aTemplateTooLargeToCopyForEachZoneIsRefused() {
    ObjectNode stack = Stacks.stack(PINNED);
    ObjectNode labels = Trees.at(stack, "spec.template.ingester.podLabels");
    IntStream.range(0, 1998).forEach(n -> labels.put("a" + n, "b"));
    assertThat(Planner.plan(stack, Environment.offline()).problems()).isEmpty();
    labels.put("more", "b");
    assertThat(Planner.plan(stack, Environment.offline()).problems())
        .singleElement()
        .asString()
        .startsWith("spec.template.ingester: has more than 2000 values");

    String env = "template: {querier: {env: [{name: A, value: " + "x".repeat(256 << 10) + "}]}}";
    assertThat(Stacks.planned(env).problems())
        .singleElement()
        .asString()
        .startsWith("spec.template.querier: is larger than 256 KiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"limits.global.a", "limits.tenants.a.b", "template.querier.a"})
  void aDeepUnknownFieldIsRefusedWithoutBeingWalked(String field) {
    ObjectNode stack = Stacks.stack();
    Trees.at(stack, "spec." + field + ".a".repeat(100_000));
    assertThat(Planner.plan(stack, Environment.offline()).problems())
        .extracting(Problem::path)
        .containsExactly("spec." + field);
  }

  private static List<Problem> named(String name, String edit) {
    ObjectNode stack = Stacks.stack(edit);
    Trees.at(stack, "metadata").put("name", name);
    return Planner.plan(stack, Environment.offline()).problems();
  }

  private static List<Integer> ingesters(String... edits) {
    return Stacks.plan(edits).workloads(Component.INGESTER).stream()
        .map(Plan.Workload::replicas)
        .toList();
  }
}
