package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.plan.Documents;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.io.InputStream;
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

/** Holds the manual's table of metrics and the alert rules to what an operator exports. */
class MetricsIT extends OneOperator {
  private static final Path MANUAL = Path.of("..", "docs", "operating.md");
  private static final Path RULES = Path.of("..", "deploy", "monitoring", "alerts.yaml");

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

    Map<String, Set<String>> documented = documented();
    List<JsonNode> alerts = alerts();
    assertThat(alerts).isNotEmpty();
    eventually(
        () -> {
          String scrape = operator.get("/metrics").body();
          assertThat(exported(scrape)).isEqualTo(documented);
          assertThat(alerts).allSatisfy(alert -> assertHasItsSeries(alert, scrape));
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

  /**
   * Some series must pass the rule's equality matchers, with each label that the rule groups by,
   * matches on or prints.
   */
  private static void assertHasItsSeries(JsonNode alert, String scrape) {
    String rule = alert.path("expr").asText();
    List<String> metrics = find("zonestack_\\w+", rule).map(MatchResult::group).toList();
    assertThat(metrics).as(rule).hasSize(1);

    Set<String> kept = new TreeSet<>();
    groups("by \\(([^)]*)\\)", rule).forEach(list -> kept.addAll(List.of(list.split(", *"))));
    assertThat(groups("\\$labels\\.(\\w+)", alert.at("/annotations/summary").asText()))
        .as("the labels in the summary of %s", rule)
        .isSubsetOf(kept);

    Set<String> used = new TreeSet<>(kept);
    groups("(\\w+)(?:=|!=|=~|!~)\"", rule).forEach(used::add);
    List<String> matchers = find("\\w+=\"[^\"]*\"", rule).map(MatchResult::group).toList();
    assertThat(lines(scrape, metrics.get(0)))
        .as("a series with %s and %s for %s", used, matchers, rule)
        .anyMatch(
            line -> labels(line).containsAll(used) && matchers.stream().allMatch(line::contains));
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

  private static List<JsonNode> alerts() throws IOException {
    try (InputStream in = Files.newInputStream(RULES)) {
      return Documents.read(in, RULES.toString()).get(0).findParents("alert");
    }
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
