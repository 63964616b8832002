package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Stacks;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How pods stop and are replaced, on each template revision. */
class PodLifecycleTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "distributor | config: {} | 10s | 40",
        "query-frontend | config: {} | 10s | 40",
        "index-gateway | config: {} | 35s | 65",
        "ingester | config: {} | '' | 600",
        "compactor | config: {} | '' | ''",
        "distributor | internalTLS: {enabled: true} | 10s | 15",
        "index-gateway | internalTLS: {enabled: true} | 35s | 40",
        "querier | internalTLS: {enabled: true} | 10s | 40",
        "ingester | internalTLS: {enabled: true} | '' | 600",
        "distributor | config: {shutdown_delay: 2m} | '' | 150",
        "ingester | config: {shutdown_delay: 2m} | '' | 720",
        "distributor | {templateRevision: 1, config: {shutdown_delay: 2m}} | '' | ''",
        "distributor | template: {distributor: {terminationGracePeriodSeconds: 11}} | 10s | 11",
        "ingester | {templateRevision: 1, template: {ingester: {terminationGracePeriodSeconds: 90}}} | '' | 90"
      })
  void theGracePeriodCoversTheShutdownDelay(String name, String edit, String delay, String grace) {
    JsonNode workload = workload(name, edit);
    assertThat(flag(workload, "-shutdown-delay")).isEqualTo(delay);
    assertThat(workload.at("/spec/template/spec/terminationGracePeriodSeconds").asText())
        .isEqualTo(grace);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false | config: {} | ''",
        "true | config: {} | 60",
        "true | config: {shutdown_delay: 2m} | 180",
        "true | config: {ingester: {wal: {flush_on_shutdown: true}}} | ''",
        "true | template: {ingester: {terminationGracePeriodSeconds: 20}} | ''"
      })
  void anIngesterThatNeverExitsSaysHowLongARestartNeeds(boolean tls, String edit, String seconds) {
    JsonNode ingester =
        workload("ingester", "{internalTLS: {enabled: %b}, %s}".formatted(tls, edit));
    assertThat(ingester.at("/spec/template/metadata/annotations").path(Keys.RESTART_GRACE).asText())
        .isEqualTo(seconds);
  }

  @ParameterizedTest
  @CsvSource({"1", "2"})
  void minReadySecondsGoesToTheIngestersOnlyWhenAboveZero(int revision) {
    String edit = "{templateRevision: " + revision + ", rollout: {minReadySeconds: %d}}";
    assertThat(workload("ingester", edit.formatted(30)).at("/spec/minReadySeconds").asInt())
        .isEqualTo(30);
    assertThat(workload("ingester", edit.formatted(0)).findValue("minReadySeconds")).isNull();
    assertThat(workload("index-gateway", edit.formatted(30)).findValue("minReadySeconds")).isNull();
  }

  @Test
  void everyEmptyDirIsMarkedDisposableBesideThoseThatTheSpecNames() {
    String key = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
    JsonNode ingester = workload("ingester", "replication: {zones: [{topologyKey: zone}]}");
    assertThat(ingester.findValuesAsText(key)).containsExactly("tmp,zone-gate");
    JsonNode querier =
        workload("querier", "template: {querier: {podAnnotations: {" + key + ": mesh}}}");
    assertThat(querier.findValuesAsText(key)).containsExactly("mesh,tmp,data");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "3 | 4 | config: {} | '' | ''",
        "1 | 1 | config: {} | '' | ''",
        "1 | 2 | config: {} | true | for a short window",
        "2 | 3 | config: {} | true | for a short window",
        "2 | 2 | config: {} | '' | until it is back",
        "2 | 3 | templateRevision: 1 | '' | until it is back",
        "2 | 3 | config: {ingester: {lifecycler: {unregister_on_shutdown: false}}} | '' | until it is back",
        "2 | 3 | replication: {zones: [{topologyKey: z, values: [a, b]}]} | true | until it is back",
        "2 | 4 | replication: {zones: [{topologyKey: z, values: [a, b]}]} | true | for a short window"
      })
  void belowFactorThreeSpareIngestersLeaveTheRingAndTheWarningSaysWhatFails(
      int factor, int replicas, String edit, String unregisters, String window) {
    String size =
        "{replication: {factor: %d}, template: {ingester: {replicas: %d}}}"
            .formatted(factor, replicas);
    assertThat(flag(workload("ingester", size, edit), "-ingester.unregister-on-shutdown"))
        .isEqualTo(unregisters);
    assertThat(Stacks.planned(size, edit).warnings())
        .filteredOn(warning -> warning.path().equals("spec.replication.factor"))
        .extracting(Problem::message)
        .hasSize(window.isEmpty() ? 0 : 1)
        .allMatch(message -> message.contains(window));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "config: {} | 24h",
        "limits: {tenants: {a: {retention: {days: 3}}}} | 24h",
        "limits: {global: {retention: {days: 3}}} | ''",
        "config: {limits_config: {retention_period: 3d}} | ''",
        "config: {compactor: {apply_retention_interval: 1h}} | ''"
      })
  void retentionIsAppliedDailyUnlessItIsGlobal(String edit, String interval) {
    assertThat(flag(workload("compactor", edit), "-compactor.apply-retention-interval"))
        .isEqualTo(interval);
  }

  private static JsonNode workload(String component, String... edits) {
    List<? extends JsonNode> objects = Renderer.trees(Stacks.plan(edits));
    return objects.stream()
        .filter(object -> object.path("spec").has("template"))
        .filter(object -> object.at("/metadata/name").asText().startsWith("logs-" + component))
        .findFirst()
        .orElseThrow();
  }

  /** The flag's value, which is empty if the container lacks the flag. */
  private static String flag(JsonNode workload, String name) {
    return workload
        .at("/spec/template/spec/containers/0/args")
        .valueStream()
        .map(JsonNode::asText)
        .filter(arg -> arg.startsWith(name + "="))
        .map(arg -> arg.substring(name.length() + 1))
        .collect(Collectors.joining());
  }
}
