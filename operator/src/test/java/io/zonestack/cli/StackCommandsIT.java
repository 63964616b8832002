package io.zonestack.cli;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Nodes;
import io.zonestack.kube.Json;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code status}, {@code zones} and {@code wait} on what the operator makes. */
class StackCommandsIT {
  private static OperatorProcess operator;
  private static String example;
  private static String shared;

  @BeforeAll
  static void startAStack() throws IOException {
    TestCluster.reset();
    operator = OperatorProcess.start().awaitLeading();
    example =
        Files.readString(Path.of("../examples/three-zones.yaml"))
            .replaceAll("eu-central-1([abc])", "eu-1$1");
    shared = TestCluster.namespace("commands");
    TestCluster.apply(shared, example);
    awaitReady();
  }

  @AfterAll
  static void stop() {
    operator.close();
  }

  @Test
  void aHealthyStackCanLoseAZoneAndEachPodHasItsNodesZone() throws IOException {
    awaitReady();
    Cli status = run(shared, "status", "logs");
    assertThat(status.exitCode()).isZero();
    assertThat(status.out()).startsWith(shared + "/logs  READY  serving, and can lose a zone\n");
    assertThat(status.out().lines()).allMatch(line -> line.length() <= 80);

    JsonNode zones = json(run(shared, "zones", "logs", "-o", "json"));
    assertThat(zones.at("/groups/0/zones").findValuesAsText("name"))
        .containsExactly("eu_eu-1a", "eu_eu-1b", "eu_eu-1c");
    assertThat(zones.path("pods"))
        .filteredOn(pod -> !pod.path("name").asText().contains("compactor"))
        .hasSizeGreaterThan(6)
        .allSatisfy(
            pod ->
                assertThat(pod.path("zone").asText())
                    .isEqualTo(pod.path("node").asText().replaceAll("node-(.*)-.", "eu_$1")));
    assertThat(run(shared, "zones", "-A").out())
        .contains("NODES", "stack/logs in namespace " + shared, shared + "/logs-ingester-eu-1a-0");
  }

  @Test
  void aShortZoneHoldsTheRolloutAndTheOtherZonesEvictions() throws IOException {
    awaitReady();
    var cluster = TestCluster.get();
    var hold = cluster.kubelets().holdUnready(Kubelets.named(shared, "logs-ingester-eu-1b-0"));
    try (hold) {
      eventually(() -> assertThat(run(shared, "status", "logs").exitCode()).isEqualTo(1));
      String patch =
          "{\"spec\": {\"template\": {\"ingester\": {\"podAnnotations\": {\"a\": \"b\"}}}}}";
      cluster
          .kubectl("patch", "zonestack", "logs", "-n", shared, "--type=merge", "-p", patch)
          .orThrow();
      assertThat(run(shared, "wait", "logs", "--timeout", "0").exitCode()).isEqualTo(3);
      eventually(
          () -> {
            assertThat(run(shared, "status", "logs").out())
                .contains(
                    "WAITING  serving, but cannot lose a zone",
                    "rolling in eu_eu-1b",
                    "logs-ingester-eu-1b-0",
                    "Changed",
                    "Rollout",
                    "Next");
            assertThat(run(shared, "zones", "logs").out())
                .containsPattern("eu_eu-1a .* queued +refused: OtherZone");
          });
      JsonNode status = json(run(shared, "status", "logs", "-o", "json"));
      assertThat(status.at("/verdict/outcome").asText()).isEqualTo("WAITING");
      assertThat(status.at("/zoneLoss/reason").asText()).startsWith("eu_eu-1b has ");
    }
    awaitReady();
    assertThat(
            cluster
                .client()
                .pods()
                .inNamespace(shared)
                .withLabel(Keys.COMPONENT, "ingester")
                .list()
                .getItems())
        .isNotEmpty()
        .allSatisfy(pod -> assertThat(pod.getMetadata().getAnnotations()).containsEntry("a", "b"));
  }

  @Test
  void theConditionAndTheCommandBothNameTheClaimInALostZone() {
    awaitReady();
    var cluster = TestCluster.get();
    String zone = "--selector=" + Nodes.ZONE + "=eu-1c";
    String cause = "claim data-logs-ingester-eu-1c-0 ties it to zone eu_eu-1c";
    cluster.kubectl("cordon", zone).orThrow();
    try {
      cluster.client().pods().inNamespace(shared).withName("logs-ingester-eu-1c-0").delete();
      eventually(
          () -> {
            assertThat(run(shared, "wait", "logs", "--timeout", "0").out())
                .contains(cause, "Next: restore capacity");
            assertThat(cluster.kubectl("get", "zonestack", "logs", "-n", shared, "-o=json").out())
                .contains(cause);
          });
    } finally {
      cluster.kubectl("uncordon", zone).orThrow();
    }
    awaitReady();
  }

  @Test
  void aStackOnAnOlderTemplateRevisionGetsANoteOnTheNewerOne() throws IOException {
    TemplateRevision latest = TemplateRevision.latest();
    awaitReady();
    assertThat(run(shared, "status", "logs").out()).doesNotContain("template revision");

    setTemplateRevision(1);
    try {
      assertThat(run(shared, "status", "logs"))
          .returns(0, Cli::exitCode)
          .extracting(Cli::out)
          .asString()
          .containsPattern("Note +it keeps template revision 1;");
      assertThat(json(run(shared, "status", "logs", "-o", "json")).path("notes"))
          .extracting(JsonNode::asText)
          .contains(
              "it keeps template revision 1; set spec.templateRevision to %s to move on. %s"
                  .formatted(latest.number(), latest.fixes()));
    } finally {
      setTemplateRevision(latest.number());
    }
  }

  @Test
  void anEmptyRolloutGroupLabelMakesNoGroup() throws IOException {
    String namespace = TestCluster.namespace("commands");
    String set =
        """
        ---
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: %1$s, labels: {rollout-group: "%2$s"}}
        spec:
          replicas: 0
          updateStrategy: {type: OnDelete}
          selector: {matchLabels: {app: %1$s}}
          template:
            metadata: {labels: {app: %1$s}}
            spec: {containers: [{name: app, image: app}]}
        """;
    TestCluster.apply(namespace, set.formatted("alone", "") + set.formatted("db-a", "db"));
    assertThat(json(run(namespace, "zones", "-o", "json")).path("groups")).isEmpty();

    String optIn = Keys.NAMESPACE_GUARD + "=" + Keys.ENABLED;
    TestCluster.get().kubectl("label", "namespace", namespace, optIn).orThrow();

    JsonNode zones = json(run(namespace, "zones", "-o", "json"));
    assertThat(zones.path("groups").findValuesAsText("group")).containsExactly("rollout-group/db");
    assertThat(zones.path("errors")).isEmpty();
  }

  @Test
  void theViewRoleIsEnough() {
    awaitReady();
    var cluster = TestCluster.get();
    String kubeconfig = cluster.kubeconfigFor(shared, "viewer").toString();
    String account = "--serviceaccount=" + shared + ":viewer";
    cluster
        .kubectl("create", "rolebinding", "viewer", "-n", shared, "--clusterrole=view", account)
        .orThrow();
    for (String command : List.of("status", "wait", "zones")) {
      eventually(
          () ->
              assertThat(Cli.run(command, "logs", "--kubeconfig", kubeconfig))
                  .returns(0, Cli::exitCode));
    }
    assertThat(Cli.run("zones", "--kubeconfig", kubeconfig).out())
        .contains("logs-ingester-eu-1a-0", "you may not read nodes");
  }

  @Test
  void aStackWithoutItsSecretFailsWithTheCause() {
    String namespace = TestCluster.namespace("commands");
    TestCluster.apply(
        namespace,
        Stream.of(example.split("\n---\n"))
            .filter(d -> d.contains("kind: ZoneStack"))
            .findFirst()
            .orElseThrow());
    Cli wait = run(namespace, "wait", "logs", "--timeout", "2m");
    assertThat(wait.exitCode()).isEqualTo(1);
    assertThat(wait.out()).contains("FAILED", "Secret");
    assertThat(run(namespace, "status", "logs").out()).contains("DEGRADED  not serving", "Secret");
  }

  @Test
  void aPodWithoutAZoneIsAProblemWithItsCause() {
    String namespace = TestCluster.namespace("commands");
    TestCluster.apply(
        namespace,
        """
        apiVersion: v1
        kind: Pod
        metadata:
          name: broker
          labels: {loki.grafana.com/zone-aware: enabled}
          annotations: {loki.grafana.com/availability-zone-labels: example.com/rack}
        spec: {nodeName: node-eu-1a-1, containers: [{name: app, image: app}]}
        """);
    Cli zones = run(namespace, "zones");
    assertThat(zones.exitCode()).isEqualTo(1);
    assertThat(zones.out())
        .containsPattern("broker +node-eu-1a-1 +-")
        .contains("no label example.com/rack");
  }

  @Test
  void aZoneAutoscalerShowsItsMembers() {
    String namespace = TestCluster.namespace("commands");
    TestCluster.apply(
        namespace,
        """
        apiVersion: zonestack.io/v1
        kind: ZoneAutoscaler
        metadata: {name: web}
        spec:
          maxReplicas: 4
          members: [{name: a, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web-a}}]
        """);
    eventually(
        () ->
            assertThat(run(namespace, "status", "web").out())
                .contains("range 1-4")
                .containsPattern("a +Deployment/web-a +none"));
    Cli wait = run(namespace, "wait", "zas/web", "--timeout", "0");
    assertThat(wait.exitCode()).isIn(1, 3);
    assertThat(wait.out()).contains("ZoneAutoscaler " + namespace + "/web", "web-a");
  }

  @Test
  void anAbsentStackIsBadInputButCanBeWaitedFor() {
    assertThat(run(shared, "status", "lgos"))
        .returns(2, Cli::exitCode)
        .extracting(Cli::err)
        .asString()
        .contains("has no ZoneStack lgos");
    assertThat(run(shared, "zones", "lgos").exitCode()).isEqualTo(2);
    assertThat(run(shared, "status", "obs/logs").err()).contains("a namespace goes after -n");
    assertThat(run(shared, "wait", "lgos", "--timeout", "0"))
        .returns(3, Cli::exitCode)
        .extracting(Cli::out)
        .asString()
        .contains("(NotFound)");
  }

  private static void setTemplateRevision(int revision) {
    String patch = "{\"spec\": {\"templateRevision\": " + revision + "}}";
    TestCluster.get()
        .kubectl("patch", "zonestack", "logs", "-n", shared, "--type=merge", "-p", patch)
        .orThrow();
    awaitReady();
  }

  private static void awaitReady() {
    Cli wait = run(shared, "wait", "logs", "--timeout", "3m");
    assertThat(wait.exitCode()).as(wait.toString()).isZero();
  }

  private static Cli run(String namespace, String... arguments) {
    return Cli.inCluster(
        Stream.concat(Stream.of(arguments), Stream.of("-n", namespace)).toArray(String[]::new));
  }

  private static JsonNode json(Cli result) throws IOException {
    return Json.MAPPER.readTree(result.out());
  }
}
