package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.component.MonitoringObjects;
import io.zonestack.plan.Certificate;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Stacks;
import io.zonestack.render.Network.Host;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The PodMonitor and the PrometheusRule. The module bundle tests when each alert fires. */
class MonitoringTest {
  private static final String ON = "monitoring: {enabled: true}";
  private static final String WHOLE =
      Stacks.STATIC
          + """
          rules: {enabled: true}
          internalTLS: {enabled: true}
          networkPolicies: {ruleSet: RestrictIngressEgress}
          replication: {zones: [{topologyKey: example.com/region}, {topologyKey: example.com/zone}]}
          """;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void turningItOnAddsTwoObjectsAndChangesNoOther(int revision) {
    List<ObjectNode> off = Renderer.trees(Stacks.plan(WHOLE, "templateRevision: " + revision));
    List<ObjectNode> on = Renderer.trees(Stacks.plan(WHOLE, "templateRevision: " + revision, ON));
    assertThat(on).startsWith(off.toArray(ObjectNode[]::new));
    assertThat(on.subList(off.size(), on.size()))
        .map(object -> object.get("kind").asText())
        .containsExactly("PodMonitor", "PrometheusRule");
  }

  @Test
  void withoutTheKindsTheStackIsRenderedAsBeforeWithAWarning() {
    Environment bare = Environment.builder().monitoringKinds(false).build();
    assertThat(Planner.plan(Stacks.stack(ON), bare).warnings())
        .contains(MonitoringObjects.NO_KINDS);
    assertThat(Planner.plan(Stacks.stack(), bare).warnings())
        .doesNotContain(MonitoringObjects.NO_KINDS);
    assertThat(Renderer.trees(Stacks.plan(Stacks.stack(ON), bare)))
        .isEqualTo(Renderer.trees(Stacks.plan()));
  }

  @Test
  void eachPodIsScrapedOnceWithItsStackComponentZoneAndCertificate() {
    Plan plan = Stacks.plan(WHOLE, ON);
    JsonNode monitor = object(plan, "PodMonitor").get("spec");
    assertThat(pods(plan)).hasSameSizeAs(plan.components());
    for (JsonNode pod : pods(plan)) {
      JsonNode labels = pod.at("/metadata/labels");
      String component = labels.get(Keys.COMPONENT).asText();
      assertThat(labels.properties()).containsAll(monitor.at("/selector/matchLabels").properties());
      Map<String, String> found = discovered(pod);
      found.put("__meta_kubernetes_pod_annotation_loki_grafana_com_availability_zone", "eu_a");
      List<JsonNode> endpoints =
          monitor
              .get("podMetricsEndpoints")
              .valueStream()
              .filter(endpoint -> relabel(endpoint, found).isPresent())
              .toList();

      assertThat(endpoints).as(component).hasSize(1);
      JsonNode endpoint = endpoints.get(0);
      assertThat(relabel(endpoint, found))
          .contains(Map.of("stack", "logs", "component", component, "zone", "eu_a"));
      assertThat(pod.at("/spec/containers/0/ports").findValuesAsText("name"))
          .contains(endpoint.get("port").asText());
      assertPresentsACertificateIfNeeded(plan, component, endpoint);
      found.put("__meta_kubernetes_pod_container_name", "sidecar");
      assertThat(relabel(endpoint, found)).isEmpty();
    }
  }

  @Test
  void theNodeGivesTheZoneOnlyIfAskedAndOnlyToAPodThatHasNone() {
    assertThat(object(Stacks.plan(WHOLE, ON), "PodMonitor").findValues("attachMetadata")).isEmpty();

    Plan plan = Stacks.plan(WHOLE, ON, "monitoring: {zoneFromNode: true}");
    JsonNode monitor = object(plan, "PodMonitor");
    assertThat(monitor.at("/spec/attachMetadata/node").booleanValue()).isTrue();
    JsonNode endpoint = monitor.at("/spec/podMetricsEndpoints/0");
    Map<String, String> found = discovered(pods(plan).get(0));
    found.put("__meta_kubernetes_node_label_example_com_region", "eu");
    assertThat(relabel(endpoint, found).orElseThrow()).doesNotContainKey("zone");
    found.put("__meta_kubernetes_node_label_example_com_zone", "b");
    assertThat(relabel(endpoint, found).orElseThrow()).containsEntry("zone", "eu_b");
    found.put("__meta_kubernetes_pod_annotation_loki_grafana_com_availability_zone", "eu_a");
    assertThat(relabel(endpoint, found).orElseThrow()).containsEntry("zone", "eu_a");
  }

  @Test
  void thePoliciesAdmitPrometheusOnlyFromTheNamedNamespacesAndOnlyToTheMetrics() {
    var network = new Network(Stacks.plan(WHOLE, ON, "monitoring: {prometheusNamespaces: [m]}"));
    Host prometheus = Host.named("m", "prometheus");
    assertThat(network.pods()).isNotEmpty();
    for (Host pod : network.pods()) {
      int metrics = pod.component().equals("gateway") ? 8081 : 3100;
      assertThat(List.of(3100, 3101, 7946, 8081, 9095))
          .filteredOn(port -> network.admits(prometheus, pod, port))
          .containsExactly(metrics);
      assertThat(List.of(Host.named("m", "grafana"), Host.named("monitoring", "prometheus")))
          .noneMatch(other -> network.admits(other, pod, metrics));
    }
  }

  @Test
  void withoutInternalTlsTheScrapeIsPlain() {
    assertThat(object(Stacks.plan(ON), "PodMonitor").toString())
        .doesNotContain("https", "tlsConfig");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PodMonitor", "PrometheusRule"})
  void theSpecsLabelsAreAdded(String kind) {
    Plan plan = Stacks.plan(ON, "monitoring: {labels: {release: kube-prometheus}}");
    JsonNode object = object(plan, kind);
    assertThat(object.at("/metadata/labels/release").asText()).isEqualTo("kube-prometheus");
    assertThat(object.get("spec").toString()).doesNotContain("kube-prometheus");
  }

  @Test
  void everySelectorNamesTheStackAndItsNamespaceIfThatIsKnown() {
    assertThat(selectors(Stacks.plan(ON)))
        .isNotEmpty()
        .allMatch(selector -> selector.startsWith("{namespace=\"obs\", stack=\"logs\""));

    ObjectNode stack = Stacks.stack(ON);
    ((ObjectNode) stack.get("metadata")).remove("namespace");
    assertThat(selectors(Stacks.plan(stack, Environment.offline())))
        .isNotEmpty()
        .allMatch(selector -> selector.startsWith("{stack=\"logs\""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replication: {zones: [{topologyKey: z}]} | 3",
        "replication: {factor: 2, zones: [{topologyKey: z}]} | 2",
        "{replication: {zones: [{topologyKey: z, values: [a, b, c, d]}]}, template: {ingester: {replicas: 4}}} | 4"
      })
  void theRingShouldHaveAZoneForEachCopyOrEachPinnedSet(String edit, int zones) {
    assertThat(object(Stacks.plan(ON, edit), "PrometheusRule").findValuesAsText("expr"))
        .filteredOn(query -> query.contains("loki_ring_zone_members"))
        .singleElement()
        .asString()
        .endsWith("< " + zones);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "labels: {app.kubernetes.io/instance: other} | finds its objects by",
        "labels: {zonestack.io/config: main} | finds its objects by",
        "labels: {a b: c} | is not a valid label key",
        "labels: {a: b c} | is not a valid label value",
        "labels: {a: [b]} | labels.a",
        "prometheusNamespaces: [\"*\"] | prometheusNamespaces[0]",
        "prometheusNamespaces: [\"\"] | prometheusNamespaces[0]",
        "prometheusNamespaces: [null] | prometheusNamespaces[0]",
        "prometheusNamespaces: [] | prometheusNamespaces"
      })
  void aBadSettingIsRefused(String setting, String message) {
    Planned planned = Stacks.planned(ON, "monitoring: {" + setting + "}");
    assertThat(planned.problems())
        .singleElement()
        .asString()
        .startsWith("spec.monitoring.")
        .contains(message);
  }

  private static void assertPresentsACertificateIfNeeded(
      Plan plan, String component, JsonNode endpoint) {
    Map<String, Certificate> issued =
        plan.certificates().stream().collect(Collectors.toMap(Certificate::holder, each -> each));
    if (!issued.get(component).serves()) {
      assertThat(endpoint.toString()).doesNotContain("https", "tlsConfig");
      return;
    }
    JsonNode tls = endpoint.get("tlsConfig");
    assertThat(endpoint.get("scheme").asText()).isEqualTo("https");
    assertThat(tls.get("serverName").asText()).isIn(issued.get(component).dnsNames());
    assertThat(tls.findValuesAsText("name"))
        .containsOnly(issued.get(Certificate.PROMETHEUS).secretName());
    assertThat(List.of(tls.at("/ca/secret"), tls.at("/cert/secret"), tls.get("keySecret")))
        .map(source -> source.get("key").asText())
        .containsExactly("ca.crt", "tls.crt", "tls.key");
  }

  /** What Prometheus' service discovery says of a pod's first container. */
  private static Map<String, String> discovered(JsonNode pod) {
    Map<String, String> found = new HashMap<>();
    pod.at("/metadata/labels")
        .forEachEntry(
            (key, value) ->
                found.put(
                    "__meta_kubernetes_pod_label_" + key.replaceAll("[-./]", "_"), value.asText()));
    found.put("__meta_kubernetes_pod_container_name", pod.at("/spec/containers/0/name").asText());
    return found;
  }

  /** The labels that an endpoint gives a target, or nothing if it drops the target. */
  private static Optional<Map<String, String>> relabel(
      JsonNode endpoint, Map<String, String> discovered) {
    Map<String, String> labels = new HashMap<>();
    for (JsonNode step : endpoint.get("relabelings")) {
      String source =
          step.get("sourceLabels")
              .valueStream()
              .map(label -> discovered.getOrDefault(label.asText(), ""))
              .collect(Collectors.joining(step.path("separator").asText(";")));
      Matcher match = Pattern.compile(step.get("regex").asText()).matcher(source);
      if (step.get("action").asText().equals("keep")) {
        if (!match.matches()) {
          return Optional.empty();
        }
      } else if (match.matches()) {
        labels.put(step.get("targetLabel").asText(), match.group(1));
      }
    }
    return Optional.of(labels);
  }

  /** What follows each metric's name in the alerts. */
  private static List<String> selectors(Plan plan) {
    String queries = object(plan, "PrometheusRule").findValuesAsText("expr").toString();
    return Pattern.compile("\\((?:up|loki_\\w+|zonestack_\\w+)([^)]*)")
        .matcher(queries)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static List<JsonNode> pods(Plan plan) {
    return Renderer.trees(plan).stream()
        .map(object -> object.at("/spec/template"))
        .filter(JsonNode::isObject)
        .toList();
  }

  private static JsonNode object(Plan plan, String kind) {
    return Renderer.trees(plan).stream()
        .filter(object -> object.get("kind").asText().equals(kind))
        .findFirst()
        .orElseThrow();
  }
}
