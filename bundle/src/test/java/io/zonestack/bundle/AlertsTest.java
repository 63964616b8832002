package io.zonestack.bundle;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Planner;
import io.zonestack.render.Renderer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the operator's alerts, a stack's alerts and the dashboard to the runbook and to promtool.
 */
class AlertsTest {
  private static final String STACK =
      """
      apiVersion: zonestack.io/v1
      kind: ZoneStack
      metadata: {name: logs, namespace: obs}
      spec:
        size: 1x.small
        storage: {secret: {name: bucket, type: s3}}
        replication: {zones: [{topologyKey: zone}]}
        monitoring: {enabled: true}
      """;

  @TempDir Path directory;

  @Test
  void everyAlertHasARunbookEntryAndEveryEntryAnAlert() throws IOException {
    List<String> alerts = new ArrayList<>(rules("operator").findValuesAsText("alert"));
    alerts.addAll(rules("stack").findValuesAsText("alert"));
    assertThat(find("(?m)^### (Zonestack\\w+)$", Files.readString(Path.of("../docs/runbook.md"))))
        .doesNotHaveDuplicates()
        .containsExactlyInAnyOrderElementsOf(alerts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"operator", "stack"})
  void everyRuleHasACaseInWhichItIsQuietAndThenFires(String owner) throws IOException {
    assertThat(rules(owner).findParents("expr"))
        .isNotEmpty()
        .allSatisfy(
            rule ->
                assertThat(cases(owner).findParents("alertname"))
                    .filteredOn(check -> check.get("alertname").equals(rule.get("alert")))
                    .map(check -> check.path("exp_alerts").isEmpty() ? "quiet" : "fires")
                    .contains("quiet", "fires"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"operator", "stack"})
  @Tag("promtool")
  void theCasesPass(String owner) throws IOException {
    write("rules.yaml", rules(owner));
    write("cases.yaml", cases(owner));
    assertThat(promtool("test", "rules", "cases.yaml")).contains("SUCCESS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"operator", "stack"})
  void theRulesAndTheirCasesNameOnlyRealSeries(String owner) throws IOException {
    Series real = Series.listed();
    assertThat(rules(owner).findValuesAsText("expr")).allSatisfy(real::assertKnow);
    assertThat(cases(owner).findValuesAsText("series")).allSatisfy(real::assertKnow);
  }

  @Test
  void theDashboardNamesOnlyRealSeriesAndShowsEachByZone() throws IOException {
    assertThat(dashboardQueries()).isNotEmpty().allSatisfy(Series.listed()::assertKnow);
    assertThat(dashboard().findParents("expr"))
        .allSatisfy(
            target -> {
              String query = target.get("expr").asText();
              assertThat(query).contains("{namespace=\"$namespace\", stack=\"$stack\"");
              assertThat(find("\\{\\{(\\w+)}}", target.get("legendFormat").asText()))
                  .containsAnyOf("zone", "exported_zone")
                  .isSubsetOf(Series.groupings(query).get(0));
            });
  }

  @Test
  @Tag("promtool")
  void theDashboardsQueriesParse() throws IOException {
    ObjectNode file = Json.object();
    var rules = file.putArray("groups").addObject().put("name", "panels").putArray("rules");
    for (String query : dashboardQueries()) {
      rules.addObject().put("record", "panel" + rules.size()).put("expr", query);
    }
    write("rules.yaml", file);
    assertThat(promtool("check", "rules", "rules.yaml")).contains(rules.size() + " rules found");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "loki_panics_total",
        "node_load1",
        "loki_panic_total{tenant=\"a\"}",
        "sum by (tenant) (loki_panic_total)",
        "loki_ring_members{state=\"UNHEALTHY\"}",
        "loki_ring_members{component=\"ruler\"}",
        "loki_request_duration_seconds_count{route=~\"loki_api_v1_push|otlp\"}",
        "loki_request_duration_seconds_count{route!=\"buildinfo\"}",
        "loki_request_duration_seconds_count{component=\"query-frontend\", route=\"otlp_v1_logs\"}"
      })
  void aQueryThatNamesSomethingUnrealIsCaught(String query) throws IOException {
    Series real = Series.listed();
    assertThatThrownBy(() -> real.assertKnow(query)).isInstanceOf(AssertionError.class);
  }

  /** The spec of the operator's or the stack's PrometheusRule, which is a plain rule file. */
  private static JsonNode rules(String owner) throws IOException {
    if (owner.equals("operator")) {
      return Yaml.read("deploy/monitoring/alerts.yaml").get("spec");
    }
    var planned = Planner.plan((ObjectNode) Yaml.TREES.readTree(STACK), Environment.offline());
    return Renderer.trees(requireNonNull(planned.plan())).stream()
        .filter(object -> object.get("kind").asText().equals("PrometheusRule"))
        .findFirst()
        .orElseThrow()
        .get("spec");
  }

  private static JsonNode cases(String owner) throws IOException {
    return Yaml.read("deploy/monitoring/test/" + owner + ".yaml");
  }

  private static JsonNode dashboard() throws IOException {
    return Json.MAPPER.readTree(Path.of("../deploy/monitoring/dashboard.json").toFile());
  }

  /** The queries of the panels and of the variables, in plain PromQL. */
  private static List<String> dashboardQueries() throws IOException {
    List<String> queries = new ArrayList<>(dashboard().findValuesAsText("expr"));
    for (JsonNode variable : dashboard().at("/templating/list")) {
      if (variable.get("type").asText().equals("query")) {
        String query = variable.get("query").asText();
        queries.add(query.replaceFirst("label_values\\((.*), (\\w+)\\)", "count by ($2) ($1)"));
      }
    }
    return queries.stream().map(query -> query.replace("$__rate_interval", "5m")).toList();
  }

  private void write(String name, JsonNode content) throws IOException {
    Files.writeString(directory.resolve(name), content.toString());
  }

  private String promtool(String... arguments) {
    var program = new ProcessBuilder("promtool").directory(directory.toFile());
    program.command().addAll(List.of(arguments));
    return Run.of(program, "").output();
  }

  private static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
