package io.zonestack.zonelabel;

import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.zonelabel.ZonePods.BOTH_KEYS;
import static io.zonestack.zonelabel.ZonePods.client;
import static io.zonestack.zonelabel.ZonePods.create;
import static io.zonestack.zonelabel.ZonePods.nodeIn;
import static io.zonestack.zonelabel.ZonePods.pod;
import static io.zonestack.zonelabel.ZonePods.zoneOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.Nodes;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BindingWebhookIT {
  private static OperatorProcess operator;
  private static String namespace;

  @BeforeAll
  static void start() {
    TestCluster.reset();
    operator = OperatorProcess.start();
    namespace = TestCluster.namespace("binding", Map.of(Keys.NAMESPACE_ZONE_AWARE, Keys.ENABLED));
    awaitWebhook(namespace);
  }

  @AfterAll
  static void stop() {
    operator.close();
  }

  @Test
  void noPodOfABurstInAStacksNamespaceIsEverOnANodeWithoutItsZone() {
    String stacks = TestCluster.namespace("burst");
    TestCluster.apply(
        stacks,
        """
        apiVersion: zonestack.io/v1
        kind: ZoneStack
        metadata: {name: logs}
        spec:
          managementState: Unmanaged
          size: 1x.demo
          storageClassName: simulated
          storage: {secret: {name: bucket, type: s3}}
        """);
    eventually(() -> assertThat(registeredNamespaces()).contains(stacks));
    awaitWebhook(stacks);
    Map<String, String> zones = ZonePods.zonesOfNodes();

    // The API server waits two seconds for a webhook, so a larger burst would test the machine's
    // speed.
    assertThat(ZonePods.burst(stacks, 10))
        .allSatisfy(
            pod -> assertThat(zoneOf(pod)).isEqualTo(zones.get(pod.getSpec().getNodeName())));
    assertThat(ZonePods.podWrites(stacks)).isEmpty();
  }

  @Test
  void aCopiedZoneIsDroppedAtCreationInAnyNamespaceUnlessTheSelectorFixesIt() {
    String restored = TestCluster.namespace("restored");
    Pod copy = unscheduled("copy", Nodes.ZONE);
    copy.getMetadata().getAnnotations().put(Keys.ZONE, "eu-1a");
    Function<Map<String, String>, Pod> created =
        selector ->
            client()
                .resource(copy.edit().editSpec().withNodeSelector(selector).endSpec().build())
                .inNamespace(restored)
                .dryRun()
                .create();

    assertThat(zoneOf(created.apply(Map.of()))).isNull();
    assertThat(zoneOf(created.apply(Map.of(Nodes.ZONE, "eu-1a")))).isEqualTo("eu-1a");
    assertThat(zoneOf(created.apply(Map.of(Nodes.ZONE, "eu-1b")))).isEqualTo("eu-1b");
  }

  @Test
  void aCopiedZoneIsOverwritten() {
    create(namespace, unscheduled("copy", BOTH_KEYS));
    annotate("copy", "us_us-1a");

    bind(namespace, "copy", nodeIn("eu-1b"));

    assertThat(zoneOf(namespace, "copy")).isEqualTo("eu_eu-1b");
  }

  @Test
  void aCopiedZoneIsClearedUntilTheNodeHasItsLabel() {
    String node = nodeIn("eu-1a");
    create(namespace, unscheduled("cleared", "example.com/rack"));
    annotate("cleared", "old-rack");

    bind(namespace, "cleared", node);
    assertThat(zoneOf(namespace, "cleared")).isEmpty();

    TestCluster.get().kubectl("label", "node", node, "example.com/rack=r7").orThrow();
    eventually(() -> assertThat(zoneOf(namespace, "cleared")).isEqualTo("r7"));
    TestCluster.get().kubectl("label", "node", node, "example.com/rack-").orThrow();
  }

  @Test
  void aPodRecreatedUnderItsNameGetsItsOwnZone() {
    for (String zone : TestCluster.ZONES) {
      create(namespace, unscheduled("again", Nodes.ZONE));
      bind(namespace, "again", nodeIn(zone));
      assertThat(zoneOf(namespace, "again")).isEqualTo(zone);
      client().pods().inNamespace(namespace).withName("again").withGracePeriod(0).delete();
    }
  }

  @Test
  void aStrangerIsBoundUntouched() {
    Pod stranger = unscheduled("stranger", BOTH_KEYS);
    stranger.getMetadata().getLabels().clear();
    create(namespace, stranger);

    bind(namespace, "stranger", nodeIn("eu-1a"));

    assertThat(zoneOf(namespace, "stranger")).isNull();
  }

  @Test
  void aBindingToAnUnknownNodeIsNotRefused() {
    create(namespace, unscheduled("early", BOTH_KEYS));

    bind(namespace, "early", "not-there");

    Pod bound = client().pods().inNamespace(namespace).withName("early").get();
    assertThat(bound.getSpec().getNodeName()).isEqualTo("not-there");
    assertThat(zoneOf(bound)).isNull();
  }

  @Test
  void aNamespaceIsMatchedOnceItHoldsAZoneAwarePod() {
    String plain = TestCluster.namespace("plain");
    assertThat(registeredNamespaces()).doesNotContain(plain);

    create(plain, unscheduled("first", BOTH_KEYS));

    eventually(() -> assertThat(registeredNamespaces()).contains(plain));
  }

  /** Gives a pod a zone after its creation, as if the webhook on creation had missed it. */
  private static void annotate(String pod, String zone) {
    TestCluster.get()
        .kubectl("annotate", "pod", pod, "-n", namespace, Keys.ZONE + "=" + zone)
        .orThrow();
  }

  private static Pod unscheduled(String name, String keys) {
    Pod pod = pod(name, keys, null);
    pod.getSpec().setSchedulerName("by-hand");
    return pod;
  }

  private static void bind(String namespace, String pod, String node) {
    bind(namespace, pod, node, "");
  }

  private static void bind(String namespace, String pod, String node, String query) {
    String binding =
        "{\"metadata\": {\"name\": \"%s\"}, \"target\": {\"kind\": \"Node\", \"name\": \"%s\"}}";
    client()
        .raw(
            "/api/v1/namespaces/" + namespace + "/pods/" + pod + "/binding" + query,
            "POST",
            binding.formatted(pod, node));
  }

  /** The API server loads a registration a moment after storing it. */
  private static void awaitWebhook(String namespace) {
    create(namespace, unscheduled("probe", BOTH_KEYS));
    String calls = "zonestack_webhook_duration_seconds_count{webhook=\"binding";
    double before = operator.metric(calls);
    eventually(
        () -> {
          bind(namespace, "probe", nodeIn("eu-1a"), "?dryRun=All");
          assertThat(operator.metric(calls)).isGreaterThan(before);
        });
  }

  private static List<String> registeredNamespaces() {
    return client()
        .admissionRegistration()
        .v1()
        .mutatingWebhookConfigurations()
        .withName("zonestack")
        .get()
        .getWebhooks()
        .stream()
        .flatMap(webhook -> webhook.getNamespaceSelector().getMatchExpressions().stream())
        .flatMap(term -> term.getValues().stream())
        .toList();
  }
}
