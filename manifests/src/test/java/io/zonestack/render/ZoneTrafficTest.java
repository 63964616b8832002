package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.plan.Component;
import io.zonestack.plan.ComponentPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code keepTrafficInZone} renders, and the timeouts that let a query outlive a zone. */
class ZoneTrafficTest {
  private static final String ZONES = "replication: {zones: [{topologyKey: zone}]}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "config: {} | true",
        "replication: {zones: []} | false",
        "replication: {keepTrafficInZone: false} | false",
        "templateRevision: 1 | false",
        "{templateRevision: 1, replication: {keepTrafficInZone: true}} | true"
      })
  void itIsOnByDefaultWithZonesOnRevisionTwo(String edit, boolean on) {
    Plan plan = Stacks.plan(ZONES, edit);
    assertThat(Renderer.trees(plan))
        .filteredOn(object -> object.at("/spec/trafficDistribution").asText().equals("PreferClose"))
        .extracting(object -> object.at("/metadata/name").asText())
        .isEqualTo(on ? List.of("logs-distributor-http", "logs-query-frontend-http") : List.of());
    assertThat(plan.components().stream().map(ComponentPlan::replicas))
        .isEqualTo(on ? List.of(3, 3, 3, 3, 3, 1) : List.of(2, 3, 2, 2, 2, 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replication: {factor: 5} | 5",
        "{size: 1x.demo, replication: {factor: 3}} | 3",
        "template: {querier: {replicas: 1}} | 1",
        "template: {querier: {autoscaling: {maxReplicas: 9}}} | 3",
        "template: {querier: {autoscaling: {maxReplicas: 2}}} | 2",
        "template: {querier: {autoscaling: {minReplicas: 1, maxReplicas: 9}}} | 1"
      })
  void onlyADefaultIsRaisedAndNothingMoreIsWarnedOf(String edit, int queriers) {
    assertThat(Stacks.plan(ZONES, edit).component(Component.QUERIER).replicas())
        .isEqualTo(queriers);
    assertThat(Stacks.planned(ZONES, edit).warnings())
        .isEqualTo(
            Stacks.planned(ZONES, edit, "replication: {keepTrafficInZone: false}").warnings());
  }

  @Test
  void switchingItRestartsNoPod() {
    assertThat(templates(ZONES, "replication: {keepTrafficInZone: false}"))
        .isEqualTo(templates(ZONES));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-server.grpc.keepalive.time= | server: {grpc_server_keepalive_time: 1m}",
        "-server.grpc.keepalive.timeout= | server: {grpc_server_keepalive_timeout: 1m}",
        "-distributor.client-cleanup-period= | ingester_client: {pool_config: {client_cleanup_period: 1m}}"
      })
  void aTimeoutGoesToOneComponentAndGivesWayToTheSpec(String flag, String setting) {
    assertThat(templates(ZONES).toString()).containsOnlyOnce(flag);
    assertThat(templates(ZONES, "config: {" + setting + "}").toString()).doesNotContain(flag);
  }

  @Test
  void aFrontendWaitsForAQuerierOnlyAtItsStart() {
    assertThat(templates(ZONES))
        .map(template -> template.at("/spec/containers/0"))
        .filteredOn(container -> container.has("startupProbe"))
        .singleElement()
        .satisfies(
            container -> {
              assertThat(container.at("/args/0").asText()).isEqualTo("-target=query-frontend");
              assertThat(container.at("/startupProbe/httpGet/path").asText()).isEqualTo("/ready");
              assertThat(container.at("/readinessProbe/httpGet/path").asText())
                  .endsWith("/buildinfo");
            });
  }

  private static List<JsonNode> templates(String... edits) {
    return Renderer.trees(Stacks.plan(edits)).stream()
        .map(object -> object.at("/spec/template"))
        .toList();
  }
}
