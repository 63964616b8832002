package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Storage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LokiStacksTest {
  @Test
  void theFieldsOfBothKindsAreKept() {
    String[] spec = {
      "replication: {factor: 3}",
      "storage: {schemas: [{version: v13, effectiveDate: 2024-01-01}]}",
      "{tenants: {mode: passthrough}, rules: {enabled: true}, networkPolicies: {ruleSet: None}}",
      "template: {ruler: {replicas: 1}, gateway: {replicas: 1}, querier: {podAntiAffinity: {}}}",
      "limits: {tenants: {a: {otlp: {}, retention: {days: 1}}}}"
    };
    assertThat(convert(spec)).isEqualTo(new LokiStacks.Converted(Stacks.stack(spec), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | 3",
        "replicationFactor: 1 | 1",
        "template: {ingester: {replicas: 2}} | 2",
        "{replicationFactor: 1, replication: {factor: 3}} | 3"
      })
  void aDefaultThatDiffersIsNamed(String edit, int factor) {
    LokiStacks.Converted converted = convert(edit);
    Plan plan = Stacks.plan(converted.stack(), Environment.offline());
    assertThat(plan.factor()).isEqualTo(factor);
    assertThat(plan.storage().schemas())
        .containsExactly(new Storage.Schema(Storage.SchemaVersion.V11, "2020-10-11"));
    assertThat(converted.notes()).hasSize(2).first().asString().startsWith("spec.replication");
  }

  @Test
  void whatTheServerAddedIsDropped() {
    ObjectNode live = Stacks.stack().put("kind", "LokiStack");
    live.putObject("status").put("a", 1);
    Trees.at(live, "metadata")
        .put("uid", "1")
        .putObject("annotations")
        .put("kubectl.kubernetes.io/last-applied-configuration", "{}")
        .put("team", "obs");
    ObjectNode stack = LokiStacks.convert(live).stack();
    assertThat(stack.has("status")).isFalse();
    assertThat(stack.get("metadata"))
        .isEqualTo(Stacks.read("{name: logs, namespace: obs, annotations: {team: obs}}").get(0));
  }

  private static LokiStacks.Converted convert(String... edits) {
    return LokiStacks.convert(
        Stacks.stack(edits).put("apiVersion", "loki.grafana.com/v1").put("kind", "LokiStack"));
  }
}
