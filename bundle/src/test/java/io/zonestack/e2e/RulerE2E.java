package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.await;
import static io.zonestack.e2e.Cluster.kubectl;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Rules from two namespaces on a stack with a gateway and internal TLS, and an Alertmanager. */
@EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
@EnabledIfSystemProperty(named = "e2e.image.alertmanager", matches = ".+")
@ExtendWith(Evidence.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RulerE2E {
  /** By default, a stack in this namespace may take rules from others. */
  private static final String NAMESPACE = "openshift-logging";

  private static final String SHOP = "shop";
  private static final String BANK = "bank";
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final int GROUPS = 20;

  private static final String SMALL =
      """
        template:
          distributor: {replicas: 1}
          querier: {replicas: 1}
          queryFrontend: {replicas: 1}
          indexGateway: {replicas: 1}
          gateway: {replicas: 1}
      """;

  @TempDir private static Path folder;

  private final Deque<Runnable> afterAll = new ArrayDeque<>();
  private final LiveStack stack = new LiveStack(NAMESPACE);
  private LiveGateway gateway;
  private Map<String, String> before;
  private Map<String, String> withRulers;

  @BeforeAll
  void start() throws IOException {
    gateway = LiveGateway.onUnusedCluster(stack, folder, afterAll);
    String image = System.getProperty("e2e.image.alertmanager");
    String zone = Cluster.nodesByZone().keySet().iterator().next();
    Cluster.apply(NAMESPACE, Cluster.fixture("alertmanager.yaml", image, zone));
    for (String team : List.of(SHOP, BANK)) {
      afterAll.push(() -> Cluster.deleteNamespace(team));
      Cluster.createNamespace(team);
    }
    kubectl(
        "create rolebinding developer --clusterrole e2e-logs -n %s --serviceaccount %s:developer"
            .formatted(SHOP, NAMESPACE));
    stack.applyWithDefaults(List.of(), Duration.ofSeconds(5), LiveGateway.SPEC + SMALL);
    awaitUp(9);
    before = stack.podIds();
  }

  @AfterAll
  void stop() {
    afterAll.forEach(Runnable::run);
  }

  @Test
  @Order(1)
  void enablingTheRulerRestartsNoPodAndRulersKnowTheirZone() {
    assertThat(read("collector", "/application/prometheus/api/v1/rules")).endsWith("404");
    stack.edit(
        """
        {rules: {enabled: true, selector: {}, namespaceSelector: {}, tenantNamespaces: {application: {}}},
         ruler: {pollInterval: 5s, alertmanager: {endpoints: ["http://alertmanager:9093"]}},
         template: {ruler: {replicas: 3}}}
        """);
    awaitUp(12);
    withRulers = stack.podIds();
    assertThat(withRulers).containsAllEntriesOf(before);
    for (Pod ruler : stack.pods("ruler")) {
      assertThat(ruler.getMetadata().getAnnotations())
          .containsEntry("loki.grafana.com/availability-zone", Cluster.zoneOf(ruler));
      assertThat(ask(ruler, "/config"))
          .contains("instance_availability_zone: " + Cluster.zoneOf(ruler));
    }
    assertThat(stack.pods("ruler").stream().map(Cluster::zoneOf).distinct()).hasSize(3);
  }

  @Test
  @Order(2)
  void aPushedLineFiresAnAlertWhileAnotherNamespaceHasABrokenRule() throws IOException {
    Cluster.apply(BANK, rule("broken", "application", group("g", "Broken", count(BANK) + " >")));
    await("the broken rule's status")
        .until(() -> ready(BANK, "broken"), text -> text.contains("parse error"));
    Cluster.apply(
        SHOP, rule("errors", "application", group("g", "ShopFails", count(SHOP) + " > 0")));
    awaitRules("application", "ShopFails");
    assertThat(alerts()).isEmpty();

    Instant pushed = push("application", SHOP);
    JsonNode alert = awaitAlert("ShopFails");

    // startsAt is the time of the evaluation that saw the line, which no slow machine delays.
    Instant evaluated = Instant.parse(alert.get("startsAt").asText());
    assertThat(evaluated).isBefore(pushed.plus(INTERVAL).plusSeconds(1));
    System.out.printf(
        "With an interval of %s, Alertmanager had the alert %s after the push%n",
        INTERVAL, Duration.between(pushed, Instant.parse(alert.get("updatedAt").asText())));
    assertThat(alert.at("/labels/namespace").asText()).isEqualTo(SHOP);
    assertThat(ready(SHOP, "errors")).startsWith("True");
    assertThat(ready(BANK, "broken")).startsWith("False");
  }

  @Test
  @Order(3)
  void theGatewayShowsACallerOnlyTheRulesOfTheirNamespaces() throws IOException {
    Cluster.apply(
        BANK, rule("broken", "application", group("g", "BankFails", count(BANK) + " > 0")));
    awaitRules("application", "BankFails", "ShopFails");
    push("application", BANK);
    push("application", SHOP);
    awaitAlert("BankFails");
    for (String path :
        List.of("/prometheus/api/v1/rules", "/prometheus/api/v1/alerts", "/loki/api/v1/rules")) {
      assertThat(read("collector", "/application" + path)).contains("ShopFails", "BankFails");
      assertThat(read("developer", "/application" + path))
          .contains("ShopFails")
          .doesNotContainIgnoringCase(BANK)
          .endsWith("200");
    }
  }

  @Test
  @Order(4)
  void aNewTenantsGroupsAreEachEvaluatedByOneRulerAndNoEditRestartsAPod() {
    List<String> names = IntStream.range(0, GROUPS).mapToObj(i -> "Audit" + i).toList();
    String groups =
        names.stream()
            .map(name -> group(name, name, count(NAMESPACE) + " > 0"))
            .collect(Collectors.joining(","));
    Cluster.apply(NAMESPACE, rule("many", "audit", groups));
    awaitRules("audit", names.toArray(String[]::new));
    await("each group on one ruler")
        .untilAsserted(
            () -> {
              List<List<String>> byRuler =
                  stack.pods("ruler").stream().map(this::auditGroups).toList();
              assertThat(byRuler.stream().flatMap(List::stream))
                  .containsExactlyInAnyOrderElementsOf(names);
              assertThat(byRuler).allMatch(own -> own.size() < GROUPS);
            });

    Cluster.apply(SHOP, rule("errors", "application", group("g", "Edited", count(SHOP) + " > 0")));
    kubectl("delete alertingrules.zonestack.io broken -n " + BANK);
    awaitRules("application", "Edited");
    assertThat(stack.podIds()).isEqualTo(withRulers);
    assertThat(
            stack.pods().stream().flatMap(pod -> pod.getStatus().getContainerStatuses().stream()))
        .allMatch(container -> container.getRestartCount() == 0);
  }

  @Test
  @Order(5)
  void theOthersTakeOverFromARulerWhoseNodeIsCutOff() {
    // The first zone has MinIO.
    List<String> needed = Cluster.nodesByZone().values().iterator().next();
    Pod lost =
        stack.pods("ruler").stream()
            .filter(pod -> !needed.contains(pod.getSpec().getNodeName()))
            .max(Comparator.comparing(pod -> auditGroups(pod).size()))
            .orElseThrow();
    List<Pod> others =
        stack.pods("ruler").stream().filter(pod -> !nameOf(pod).equals(nameOf(lost))).toList();
    List<String> orphans = auditGroups(lost);
    assertThat(orphans).isNotEmpty();
    String node = lost.getSpec().getNodeName();
    Instant cut = Instant.now();
    Cluster.lab("--cut", node);
    try {
      await("every group on the other rulers")
          .until(() -> others.stream().mapToInt(pod -> auditGroups(pod).size()).sum() == GROUPS);
      System.out.printf("%s moved after %s%n", orphans, Duration.between(cut, Instant.now()));
    } finally {
      Cluster.lab("--restore", node);
    }
  }

  private static String nameOf(Pod pod) {
    return pod.getMetadata().getName();
  }

  private static String count(String namespace) {
    return "count_over_time({kubernetes_namespace_name=\"" + namespace + "\"} |= \"error\" [5m])";
  }

  private static String group(String name, String alert, String expression) {
    return """
        {name: %s, interval: %ds, rules: [{alert: %s, expr: '%s', labels: {severity: warning},
          annotations: {summary: errors, description: errors}}]}"""
        .formatted(name, INTERVAL.toSeconds(), alert, expression);
  }

  private static String rule(String name, String tenant, String groups) {
    return """
        apiVersion: zonestack.io/v1
        kind: AlertingRule
        metadata: {name: %s}
        spec: {tenantID: %s, groups: [%s]}
        """
        .formatted(name, tenant, groups);
  }

  private static String ready(String namespace, String rule) {
    return kubectl(
        "get alertingrules.zonestack.io %s -n %s -o".formatted(rule, namespace),
        "jsonpath={range .status.conditions[?(@.type==\"Ready\")]}{.status} {.message}{end}");
  }

  /** Waits until the rulers run exactly these alerting rules, and have evaluated each. */
  private void awaitRules(String tenant, String... alerts) {
    await("the rules " + List.of(alerts))
        .untilAsserted(
            () -> {
              JsonNode answer =
                  Loki.JSON.readTree(read("collector", "/" + tenant + "/prometheus/api/v1/rules"));
              assertThat(answer.findValues("rules").stream().flatMap(JsonNode::valueStream))
                  .allMatch(rule -> rule.get("health").asText().equals("ok"))
                  .map(rule -> rule.get("name").asText())
                  .containsExactlyInAnyOrder(alerts);
            });
  }

  /** Returns when Loki acknowledged the line. */
  private Instant push(String tenant, String namespace) {
    String token = gateway.token("collector");
    String body =
        "{\"streams\": [{\"stream\": {\"kubernetes_namespace_name\": \"%s\"}, \"values\": [[\"%d000000\", \"error\"]]}]}"
            .formatted(namespace, System.currentTimeMillis());
    String path = "/" + tenant + "/loki/api/v1/push";
    assertThat(gateway.call(gateway.pods().get(0), token, path, "--json", body)).isEqualTo("204");
    return Instant.now();
  }

  private String read(String account, String path) {
    return gateway.call(gateway.pods().get(0), gateway.token(account), path);
  }

  private static JsonNode awaitAlert(String name) {
    return await("the alert " + name)
        .until(
            () ->
                alerts()
                    .valueStream()
                    .filter(alert -> alert.at("/labels/alertname").asText().equals(name))
                    .toList(),
            found -> !found.isEmpty())
        .get(0);
  }

  private static JsonNode alerts() throws IOException {
    String proxy = "/api/v1/namespaces/" + NAMESPACE + "/services/alertmanager:9093/proxy";
    return Loki.JSON.readTree(kubectl("get --raw " + proxy + "/api/v2/alerts"));
  }

  /** The audit groups that this ruler itself runs, by its metrics. */
  private List<String> auditGroups(Pod ruler) {
    return Pattern.compile("(?m)^\\w+_rule_group_rules\\{.*;(Audit\\d+)\"")
        .matcher(ask(ruler, "/metrics"))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  /** Calls a ruler with the operator's certificate. */
  private String ask(Pod ruler, String path) {
    return new PodPort(ruler, 3100)
        .curl(
            "https", path, "--cacert", own("ca.crt"), "-E", own("tls.crt"), "--key", own("tls.key"))
        .output();
  }

  private static String own(String key) {
    var secret =
        Cluster.CLIENT.secrets().inNamespace(NAMESPACE).withName("logs-operator-internal-tls");
    try {
      byte[] content = Base64.getDecoder().decode(secret.require().getData().get(key));
      return Files.write(folder.resolve("operator-" + key), content).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitUp(int count) {
    await(count + " pods, all up")
        .until(stack::pods, pods -> pods.size() == count && pods.stream().allMatch(Cluster::isUp));
    stack.awaitReady();
  }
}
