package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
  private static final LocalDate TODAY = LocalDate.parse("2026-06-01");
  private static final String SELECTS_ALL =
      "rules: {enabled: true, selector: {}, namespaceSelector: {}}";

  @Test
  void theAccountKeepsItsNameWhenTheStackGetsAnother() {
    LokiStacks.Converted converted = Conversion.ofStack(lokiStack(), List.of(), "logs2", TODAY);
    Plan plan = Stacks.plan(converted.stack(), Environment.offline());
    assertThat(plan.name()).isEqualTo("logs2");
    assertThat(plan.compactorSuspended()).isTrue();
    assertThat(converted.stack().at("/spec/serviceAccount/name").asText()).isEqualTo("logs");
    assertThat(converted.notes().toString())
        .contains("kubectl annotate serviceaccount logs -n obs zonestack.io/allowed-stacks=logs2");
    assertThat(spec(List.of()).has("template")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"default", "logs-gateway"})
  void aReservedAccountIsNotKept(String name) {
    ObjectNode old = lokiStack();
    Trees.at(old, "metadata").put("name", name);
    LokiStacks.Converted converted = Conversion.ofStack(old, List.of(), "logs2", TODAY);
    assertThat(Planner.plan(converted.stack(), Environment.offline()).problems()).isEmpty();
    assertThat(converted.notes().toString()).contains("which is reserved");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | {discover_service_name: []}",
        "tenants: {mode: openshift-network} | {discover_service_name: [], discover_log_levels: false}",
        "storage: {schemas: [{version: v13, effectiveDate: 2026-06-01}, {version: v12, effectiveDate: 2020-01-01}]} | {discover_service_name: [], allow_structured_metadata: true}",
        "storage: {schemas: [{version: v12, effectiveDate: 2020-01-01}, {version: v13, effectiveDate: 2026-06-02}]} | {discover_service_name: []}"
      })
  void whatWouldChangeTheLinesIsWrittenOutAndNamed(String edit, String limits) {
    LokiStacks.Converted converted = Conversion.ofStack(lokiStack(edit), List.of(), null, TODAY);
    ObjectNode expected = Stacks.read(limits).get(0);
    assertThat(converted.stack().at("/spec/config/limits_config")).isEqualTo(expected);
    assertThat(expected.fieldNames())
        .toIterable()
        .allSatisfy(key -> assertThat(converted.notes().toString()).contains(key));
  }

  @Test
  void aStackBesideTheOldOneHasNoIngress() {
    ObjectNode old = lokiStack("tenants: {mode: passthrough, disableIngress: false}");
    String field = "/spec/tenants/disableIngress";
    assertThat(Conversion.ofStack(old, List.of(), "b", TODAY).stack().at(field))
        .hasToString("true");
    assertThat(Conversion.ofStack(old, List.of(), null, TODAY).stack().at(field))
        .hasToString("false");
  }

  @ParameterizedTest
  @CsvSource({"static, '', 0", "token, token, 0", "token-cco, token-cco, 1"})
  void anInferredTokenModeIsWrittenOut(String inferred, String written, int problems) {
    ObjectNode old = lokiStack();
    Trees.at(old, "status.storage").put("credentialMode", inferred);
    ObjectNode stack = Conversion.ofStack(old, List.of(), null, TODAY).stack();
    assertThat(stack.at("/spec/storage/secret/credentialMode").asText()).isEqualTo(written);
    assertThat(Planner.plan(stack, Environment.offline()).problems()).hasSize(problems);
  }

  @Test
  void oneTenantsOtlpEndsLokisLabelsForAll() {
    String list = "/config/distributor/otlp_config/default_resource_attributes_as_index_labels";
    assertThat(spec(List.of(), "limits: {tenants: {a: {otlp: {}}}}").at(list)).hasToString("[]");
    assertThat(spec(List.of()).at(list).isMissingNode()).isTrue();
  }

  @Test
  void theDeletionModeIsNamedWhereTheOldStackHadOne() {
    ObjectNode retaining = lokiStack("limits: {tenants: {a: {retention: {days: 1}}}}");
    assertThat(Conversion.ofStack(retaining, List.of(), null, TODAY).notes().toString())
        .contains("deletion_mode", "applied daily");
    assertThat(Conversion.ofStack(lokiStack(), List.of(), null, TODAY).notes().toString())
        .doesNotContain("deletion_mode");
  }

  @Test
  void eachTenantGetsTheNamespacesOfItsRulesInAnyOrder() {
    List<ObjectNode> input =
        new ArrayList<>(
            List.of(
                rule("shop", "a"),
                rule("cart", "a"),
                rule("shop", "a"),
                rule("obs", "b"),
                rulerConfig("obs", "logs", "2m"),
                rulerConfig("obs", "other", "3m"),
                rulerConfig("shop", "logs", "4m")));
    String expected =
        "a: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [cart, shop]}]}";
    for (int seed = 0; seed < 10; seed++) {
      Collections.shuffle(input, new Random(seed));
      JsonNode spec = spec(input, SELECTS_ALL);
      assertThat(spec.at("/rules/tenantNamespaces")).isEqualTo(Stacks.read(expected).get(0));
      assertThat(spec.at("/ruler/evaluationInterval").asText()).isEqualTo("2m");
    }
    assertThat(spec(input, "rules: {enabled: true}").path("rules").has("tenantNamespaces"))
        .isFalse();
  }

  @Test
  void onOpenShiftEveryNamespaceMayHaveApplicationRules() {
    List<ObjectNode> rules = List.of(rule("shop", "application"), rule("kube-a", "infrastructure"));
    JsonNode allowed =
        spec(rules, SELECTS_ALL, "tenants: {mode: openshift-logging}")
            .at("/rules/tenantNamespaces");
    assertThat(allowed.get("application")).isEqualTo(Trees.object());
    assertThat(allowed.at("/infrastructure/matchExpressions/0/values")).hasToString("[\"kube-a\"]");
    assertThat(allowed.has("audit")).isFalse();
  }

  @Test
  void aRuleKeepsItsSpecAndLabels() {
    ObjectNode given = rule("shop", "a");
    assertThat(Conversion.ofRule(given).notes()).isEmpty();
    ObjectNode expected = given.deepCopy().put("apiVersion", "zonestack.io/v1");
    given.putObject("status");
    Trees.at(given, "metadata")
        .put("uid", "1")
        .putObject("annotations")
        .put("loki.grafana.com/disable-tenant-validation", "true");
    Conversion.ConvertedRule converted = Conversion.ofRule(given);
    assertThat(converted.rule()).isEqualTo(expected);
    assertThat(converted.notes()).singleElement().asString().contains("disable-tenant-validation");
  }

  @Test
  void aSectionOfTheWrongTypeIsLeftForThePlanner() {
    ObjectNode stack = Conversion.ofStack(lokiStack("template: 3"), List.of(), "b", TODAY).stack();
    assertThat(Planner.plan(stack, Environment.offline()).problems())
        .map(Problem::path)
        .containsExactly("spec.template");
  }

  /** The converted spec, which must be valid. */
  private static JsonNode spec(List<ObjectNode> input, String... edits) {
    ObjectNode stack = Conversion.ofStack(lokiStack(edits), input, null, TODAY).stack();
    Stacks.plan(stack, Environment.offline());
    return stack.get("spec");
  }

  private static ObjectNode lokiStack(String... edits) {
    return Stacks.stack(edits).put("apiVersion", "loki.grafana.com/v1").put("kind", "LokiStack");
  }

  private static ObjectNode rule(String namespace, String tenant) {
    return Stacks.read(
            """
            apiVersion: loki.grafana.com/v1
            kind: AlertingRule
            metadata: {name: errors, namespace: %s, labels: {team: shop}}
            spec:
              tenantID: %s
              groups: [{name: g, rules: [{alert: A, expr: 'rate({a="b"}[1m]) > 0', for: 1m}]}]
            """
                .formatted(namespace, tenant))
        .get(0);
  }

  private static ObjectNode rulerConfig(String namespace, String name, String interval) {
    return Stacks.read(
            "{kind: RulerConfig, metadata: {namespace: %s, name: %s}, spec: {evaluationInterval: %s}}"
                .formatted(namespace, name, interval))
        .get(0);
  }
}
