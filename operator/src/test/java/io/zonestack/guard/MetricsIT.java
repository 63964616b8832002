package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.kube.Kind;
import io.zonestack.testing.ListedSeries;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The operator's metrics, which the manual and the alerts name, and a stack's monitoring. */
class MetricsIT extends OneOperator {
  private static final Path MANUAL = Path.of("..", "docs", "operating.md");
  private static final String STAND_IN_CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: %1$s.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        scope: Namespaced
        names: {plural: %1$s, kind: %2$s}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
      """;

  private final TestStack stack = TestStack.of(TestStack.SECRET, TestStack.PINNED);

  @BeforeEach
  void awaitStack() {
    stack.awaitReady();
  }

  @AfterEach
  void deleteStack() {
    stack.delete();
  }

  @Test
  void exportsWhatTheManualAndTheAlertRulesName() throws IOException {
    // Some series appear only with a hold, a decision or a lapse. A delete that fails gives all.
    Fleet fleet = guarded(Fleet.rolloutGroup(1, "1"));
    try (var unused = new Veto(List.of(fleet))) {
      eventually(() -> assertThat(fleet.scale("a", 2, true)).contains(Veto.NAME));
      fleet.release("app:2");
      eventually(
          () -> assertThat(operator.metric("zonestack_reservations_lapsed_total")).isPositive());
    }
    stack.edit("{rollout: {paused: true}, template: {ingester: {podLabels: {release: two}}}}");
    eventually(() -> assertThat(samples("zonestack_group_held")).isNotEmpty());

    stack.edit("{rules: {enabled: true, selector: {}}}");
    stack.apply(
        """
        apiVersion: zonestack.io/v1
        kind: AlertingRule
        metadata: {name: always}
        spec: {tenantID: a, groups: [{name: g, rules: [{alert: Always, expr: vector(1)}]}]}
        """);

    Map<String, Set<String>> documented = documented();
    eventually(
        () -> {
          String scrape = operator.get("/metrics").body();
          assertThat(exported(scrape)).isEqualTo(documented);
          ListedSeries.assertExported("operator", scrape);
        });
  }

  @Test
  void countsAGroupsZonesDownAndOutdatedPodsUntilItIsDeleted() {
    Kubelets kubelets = TestCluster.get().kubelets();
    awaitValue("zonestack_group_zones_down", 0);
    try (var unused = kubelets.holdUnready(ingester("eu-1a"))) {
      awaitValue("zonestack_group_zones_down", 1);
      try (var unusedToo = kubelets.holdUnready(ingester("eu-1b"))) {
        awaitValue("zonestack_group_zones_down", 2);
      }
    }
    awaitValue("zonestack_group_zones_down", 0);

    awaitValue("zonestack_group_pods_outdated", 0);
    stack.edit("{rollout: {paused: true}, template: {ingester: {podLabels: {release: two}}}}");
    awaitValue("zonestack_group_pods_outdated", 3);
    awaitValue("zonestack_group_held", 1);

    stack.delete();
    eventually(() -> assertThat(operator.get("/metrics").body()).doesNotContain(namespaceLabel()));
  }

  @Test
  void aStackGetsItsScrapeAndAlertsOnceTheKindsExistAndNoPodRestarts() {
    List<Kind> kinds = List.of(Kind.POD_MONITOR, Kind.PROMETHEUS_RULE);
    Map<String, String> pods = stack.pods();
    stack.edit("{monitoring: {enabled: true, labels: {release: prometheus}}}");
    assertThat(stack.await("Warning", "NoMonitoringKinds")).contains("Prometheus Operator");
    stack.awaitReady();
    try {
      kinds.forEach(kind -> stack.apply(STAND_IN_CRD.formatted(kind.plural(), kind.kind())));
      for (Kind kind : kinds) {
        eventually(() -> assertThat(stack.names(kind)).containsExactly("logs-loki"));
        assertThat(stack.get(kind, "logs-loki").at("/metadata/labels/release").asText())
            .isEqualTo("prometheus");
      }
      eventually(() -> assertThat(stack.status().toString()).doesNotContain("Prometheus Operator"));
      stack.awaitSettled();

      stack.edit("{monitoring: null}");
      eventually(() -> assertThat(kinds).allMatch(kind -> stack.names(kind).isEmpty()));
      assertThat(stack.awaitReady().pods()).isEqualTo(pods);
    } finally {
      kinds.forEach(
          kind -> stack.kubectl("delete", "crd", kind.plural() + ".monitoring.coreos.com"));
    }
  }

  private Predicate<Pod> ingester(String zone) {
    return Kubelets.named(stack.namespace, "logs-ingester-" + zone + "-0");
  }

  private void awaitValue(String metric, int value) {
    eventually(
        () ->
            assertThat(samples(metric))
                .singleElement()
                .asString()
                .contains("group=\"stack/logs\"")
                .endsWith(" " + (double) value));
  }

  /** A metric's lines for this test's stack. */
  private List<String> samples(String metric) {
    return lines(operator.get("/metrics").body(), metric)
        .filter(line -> line.contains(namespaceLabel()))
        .toList();
  }

  private String namespaceLabel() {
    return "namespace=\"" + stack.namespace + "\"";
  }

  /** The labels of each of our metrics. A histogram's {@code _max} is Micrometer's own addition. */
  private static Map<String, Set<String>> exported(String scrape) {
    Map<String, Set<String>> metrics = new TreeMap<>();
    find("(?m)^# TYPE (zonestack_\\w+)(?<!_max) (\\w+)$", scrape)
        .forEach(
            type -> {
              String name = type.group(1);
              String series = type.group(2).equals("histogram") ? name + "_count" : name;
              metrics.put(name, labels(lines(scrape, series).findFirst().orElseThrow()));
            });
    return metrics;
  }

  private static Map<String, Set<String>> documented() throws IOException {
    Map<String, Set<String>> metrics = new TreeMap<>();
    find("(?m)^\\| `(zonestack_\\w+)` \\|([^|]*)\\|", Files.readString(MANUAL))
        .forEach(
            row ->
                metrics.put(
                    row.group(1), new TreeSet<>(groups("`(\\w+)`", row.group(2)).toList())));
    return metrics;
  }

  private static Stream<String> lines(String scrape, String series) {
    return scrape
        .lines()
        .filter(line -> line.startsWith(series + "{") || line.startsWith(series + " "));
  }

  private static Set<String> labels(String line) {
    return new TreeSet<>(groups("(\\w+)=\"[^\"]*\"", line).toList());
  }

  private static Stream<String> groups(String pattern, String text) {
    return find(pattern, text).map(match -> match.group(1));
  }

  private static Stream<MatchResult> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results();
  }
}
