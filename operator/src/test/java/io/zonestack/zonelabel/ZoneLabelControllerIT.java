package io.zonestack.zonelabel;

import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.zonelabel.ZonePods.BOTH_KEYS;
import static io.zonestack.zonelabel.ZonePods.client;
import static io.zonestack.zonelabel.ZonePods.create;
import static io.zonestack.zonelabel.ZonePods.events;
import static io.zonestack.zonelabel.ZonePods.nodeIn;
import static io.zonestack.zonelabel.ZonePods.pod;
import static io.zonestack.zonelabel.ZonePods.zoneOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.Nodes;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ZoneLabelControllerIT {
  private static final String RACK = "example.com/rack";

  private static OperatorProcess operator;
  private static String namespace;

  @BeforeAll
  static void start() {
    TestCluster.reset();
    namespace = TestCluster.namespace("labeller");
    create(namespace, pod("older", BOTH_KEYS, nodeIn("eu-1c")));
    operator =
        OperatorProcess.start(
            "--no-webhooks", "--allowed-node-labels", "topology.kubernetes.io/*," + RACK);
  }

  @AfterAll
  static void stop() {
    operator.close();
    client().nodes().withLabel("spare").delete();
  }

  @Test
  void aPodThatPredatesTheOperatorGetsItsZone() {
    eventually(() -> assertThat(zoneOf(namespace, "older")).isEqualTo("eu_eu-1c"));
  }

  @Test
  void everyPodOfABurstGetsItsZoneWithOneWrite() {
    String burst = TestCluster.namespace("burst");
    Map<String, String> zones = ZonePods.zonesOfNodes();

    assertThat(ZonePods.burst(burst, 200))
        .filteredOn(pod -> zoneOf(pod) != null)
        .allSatisfy(
            pod -> assertThat(zoneOf(pod)).isEqualTo(zones.get(pod.getSpec().getNodeName())));
    eventually(() -> assertThat(ZonePods.podWrites(burst)).hasSize(200));
  }

  @Test
  void aPodRecreatedUnderItsNameGetsItsOwnZone() {
    for (String zone : TestCluster.ZONES) {
      create(namespace, pod("again", Nodes.ZONE, nodeIn(zone)));
      eventually(() -> assertThat(zoneOf(namespace, "again")).isEqualTo(zone));
      client().pods().inNamespace(namespace).withName("again").withGracePeriod(0).delete();
    }
  }

  @Test
  void aNodeThatComesLateWakesItsPods() {
    create(namespace, pod("early", RACK, "late"));
    eventually(
        () ->
            assertThat(events(namespace, "early", "ZoneNodeMissing"))
                .singleElement()
                .asString()
                .contains("late", RACK));

    addNode("late", Map.of(RACK, "r1"));

    eventually(() -> assertThat(zoneOf(namespace, "early")).isEqualTo("r1"));
  }

  @Test
  void aMissingOrEmptyLabelIsReportedUntilTheNodeHasIt() {
    addNode("bare", Map.of());
    create(namespace, pod("waiting", RACK, "bare"));
    eventually(
        () ->
            assertThat(events(namespace, "waiting", "ZoneLabelMissing"))
                .singleElement()
                .asString()
                .contains("bare", RACK));

    label("bare", "");
    eventually(
        () ->
            assertThat(events(namespace, "waiting", "ZoneLabelEmpty"))
                .singleElement()
                .asString()
                .contains("bare", RACK));
    assertThat(zoneOf(namespace, "waiting")).isNull();
    assertThat(operator.metric("zonestack_pods_without_zone")).isPositive();

    label("bare", "r2");
    eventually(() -> assertThat(zoneOf(namespace, "waiting")).isEqualTo("r2"));
  }

  @Test
  void aRelabelledNodeIsReportedAndItsPodKeepsItsZone() {
    addNode("moved", Map.of(RACK, "r3"));
    create(namespace, pod("settled", RACK, "moved"));
    eventually(() -> assertThat(zoneOf(namespace, "settled")).isEqualTo("r3"));

    label("moved", "r4");

    eventually(
        () ->
            assertThat(events(namespace, "settled", "ZoneMismatch"))
                .singleElement()
                .asString()
                .contains("r3", "r4", "moved"));
    assertThat(zoneOf(namespace, "settled")).isEqualTo("r3");
    assertThat(operator.metric("zonestack_pods_zone_mismatch")).isPositive();
  }

  @Test
  void aPodWithoutKeysIsToldWhatToAddAndThenGetsItsZone() {
    create(namespace, pod("keyless", null, nodeIn("eu-1a")));
    eventually(
        () ->
            assertThat(events(namespace, "keyless", "ZoneKeysMissing"))
                .singleElement()
                .asString()
                .contains(Keys.ZONE_LABELS));

    TestCluster.get()
        .kubectl("annotate", "-n", namespace, "pod", "keyless", Keys.ZONE_LABELS + "=" + Nodes.ZONE)
        .orThrow();

    eventually(() -> assertThat(zoneOf(namespace, "keyless")).isEqualTo("eu-1a"));
  }

  @Test
  void aLabelThatIsNotAllowedIsNotCopied() {
    create(namespace, pod("curious", "kubernetes.io/hostname", nodeIn("eu-1a")));

    eventually(() -> assertThat(events(namespace, "curious", "ZoneKeyNotAllowed")).hasSize(1));
    assertThat(zoneOf(namespace, "curious")).isNull();
  }

  private static void addNode(String name, Map<String, String> labels) {
    client()
        .resource(
            new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels(labels)
                .addToLabels("spare", "yes")
                .endMetadata()
                .withNewSpec()
                .withUnschedulable()
                .endSpec()
                .build())
        .create();
  }

  private static void label(String node, String rack) {
    TestCluster.get().kubectl("label", "--overwrite", "node", node, RACK + "=" + rack).orThrow();
  }
}
