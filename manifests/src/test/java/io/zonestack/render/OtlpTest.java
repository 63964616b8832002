package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checks of {@code limits.*.otlp}, and where its rules go. */
class OtlpTest {
  private static final String LOGGING = "tenants: {mode: openshift-logging}";
  private static final Map<String, String> MODES =
      Map.of("none", "{}", "static", Stacks.STATIC, "logging", LOGGING);

  /** LABEL(x) and DROP(x) stand for a list of that one resource attribute. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "static | global: {otlp: {LABEL(a), DROP(b)}} | |",
        "static | {global: {otlp: {DROP(b)}}, tenants: {a: {otlp: {LABEL(a)}}}} | |",
        "static | tenants: {a: {retention: {days: 1}}} | |",
        "static | global: {otlp: {DROP(b)}} | global.otlp: names no stream label |",
        "static | {global: {otlp: {}}, tenants: {b: {otlp: {LABEL(a)}}}} | global.otlp: names no |",
        "static | tenants: {a: {otlp: {DROP(b)}}} | tenants.a.otlp: names no stream label |",
        "static | tenants: {b: {otlp: {DROP(b)}}} | | tenants.b.otlp: names no stream label",
        "none | global: {otlp: {DROP(b)}} | | global.otlp: names no stream label",
        "static | {global: {otlp: {LABEL(a)}}, tenants: {a: {otlp: {DROP(a)}}}} | is a stream label too |",
        "none | global: {otlp: {LABEL(a), DROP(a)}} | | is a stream label too",
        "logging | global: {otlp: {DROP(k8s.pod.name)}} | |",
        "logging | tenants: {audit: {otlp: {DROP(log_type)}}} | \"log_type\" is a stream label too |",
        "logging | global: {otlp: {DROP(k8s.*, regex: true)}} | | also drops k8s.namespace.name",
        "none | global: {otlp: {LABEL('')}} | resourceAttributes[0].name: is empty |",
        "none | global: {otlp: {LABEL('a**', regex: true)}} | is a bad regular expression |",
        "none | global: {otlp: {LABEL('\\Qa', regex: true)}} | is a bad regular expression |",
        "none | global: {otlp: {streamLabels: {resourceAttributes: [{}]}}} | name: is required |"
      })
  void mistakesAreNamed(String mode, String limits, String problem, String warning) {
    Planned planned = Stacks.planned(MODES.get(mode), limits(limits));
    assertOnly(planned.problems(), problem);
    assertOnly(
        planned.warnings().stream().filter(w -> w.path().contains("otlp")).toList(), warning);
  }

  @Test
  void rulesInTheConfigExcludeThem() {
    assertOnly(
        Stacks.planned(
                limits("global: {otlp: {LABEL(a)}}"), "config: {limits_config: {otlp_config: {}}}")
            .problems(),
        "excludes limits_config.otlp_config");
  }

  @Test
  void moreCopiesThanFitInAConfigMapAreRefused() {
    ObjectNode stack = Stacks.stack(limits("global: {otlp: {LABEL(" + "a".repeat(2000) + ")}}"));
    for (int tenant = 0; tenant < 470; tenant++) {
      Trees.at(stack, "spec.limits.tenants.t" + tenant + ".otlp");
    }
    assertOnly(
        Planner.plan(stack, Environment.offline()).problems(), "would not fit in a ConfigMap");
  }

  @Test
  void openShiftsLabelsStayBesideTheSpecsAndNoPodRestarts() {
    String edit = limits("{global: {otlp: {LABEL(a)}}, tenants: {audit: {otlp: {DROP(b)}}}}");
    JsonNode overrides =
        Stacks.read(found("/data/runtime-config.yaml", LOGGING, edit).get(0).asText())
            .get(0)
            .path("overrides");
    String rules = "/otlp_config/resource_attributes/attributes_config/";
    assertThat(overrides.at("/application" + rules + "0/attributes"))
        .map(JsonNode::asText)
        .contains("k8s.namespace.name", "a");
    assertThat(overrides.at("/audit" + rules + "0"))
        .hasToString("{\"action\":\"drop\",\"attributes\":[\"b\"]}");
    assertThat(overrides.at("/audit" + rules + "1"))
        .isEqualTo(overrides.at("/application" + rules + "0"));
    assertThat(found("/spec/template", LOGGING, edit)).isEqualTo(found("/spec/template", LOGGING));
  }

  @Test
  void aTenantsRulesRestartNoPod() {
    assertThat(found("/spec/template", limits("tenants: {a: {otlp: {LABEL(a)}}}")))
        .isNotEmpty()
        .isEqualTo(found("/spec/template"));
  }

  private static String limits(String shorthand) {
    return "limits:\n  "
        + shorthand
            .replaceAll("LABEL\\((.*?)\\)", "streamLabels: {resourceAttributes: [{name: $1}]}")
            .replaceAll("DROP\\((.*?)\\)", "drop: {resourceAttributes: [{name: $1}]}");
  }

  private static List<JsonNode> found(String pointer, String... edits) {
    return Renderer.trees(Stacks.plan(edits)).stream()
        .map(object -> object.at(pointer))
        .filter(node -> !node.isMissingNode())
        .toList();
  }

  private static void assertOnly(List<Problem> found, String expected) {
    if (expected == null) {
      assertThat(found).isEmpty();
    } else {
      assertThat(found).singleElement().asString().contains(expected);
    }
  }
}
