package io.zonestack.runtime;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Nodes;
import io.zonestack.kube.Json;
import io.zonestack.testing.FaultyProxy;
import io.zonestack.testing.FaultyProxy.Call;
import io.zonestack.testing.FaultyProxy.Fault;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Leadership, liveness, scope, and one install per cluster. */
class OperatorRuntimeIT {
  private final DevCluster cluster = TestCluster.get();

  @BeforeEach
  void reset() {
    TestCluster.reset();
  }

  @Test
  void aStandbyTakesOverOnSigtermWithoutWaitingForTheLease() {
    // The lease outlasts the test's patience, so only a handover can pass.
    try (OperatorProcess first =
            OperatorProcess.start("--no-webhooks", "--lease-duration", "1h").awaitLeading();
        OperatorProcess second = OperatorProcess.start("--no-webhooks", "--lease-duration", "1h")) {
      assertThat(second.isLeader()).isFalse();

      first.close();

      second.awaitLeading();
      assertThat(first.awaitExit()).isZero();
    }
  }

  @Test
  void aLeaderThatCannotRenewStopsActingAndLaterLeadsAgain() throws IOException {
    String namespace = TestCluster.namespace("deposed");
    try (FaultyProxy proxy = new FaultyProxy(cluster);
        OperatorProcess cutOff =
            OperatorProcess.launch(
                    proxy.kubeconfig(),
                    Map.of("ZONESTACK_NO_WEBHOOKS", "true", "ZONESTACK_LEASE_DURATION", "4s"))
                .awaitReady()
                .awaitLeading()) {
      proxy.decide(call -> call.uri().contains("/leases/") ? Fault.refused(500) : Fault.NONE);
      eventually(() -> assertThat(cutOff.isLeader()).isFalse());

      createBoundPod(namespace, "waiting");
      eventually(() -> assertThat(cutOff.metric("zonestack_pods_without_zone")).isPositive());
      try (OperatorProcess other = OperatorProcess.start("--no-webhooks").awaitLeading()) {
        awaitZone(namespace, "waiting");
        assertThat(cutOff.metric("zonestack_pods_labelled_total")).isZero();
        proxy.heal();
      }

      createBoundPod(namespace, "later");
      awaitZone(namespace, "later");
    }
  }

  @Test
  void aStalledWatchIsReplacedAndLivenessFailsWhileEveryReplacementStalls() throws IOException {
    String namespace = TestCluster.namespace("stalled");
    Predicate<Call> pods = call -> call.uri().contains("zone-aware");
    try (FaultyProxy proxy = new FaultyProxy(cluster);
        OperatorProcess operator =
            OperatorProcess.launch(
                    proxy.kubeconfig(), Map.of(), "--no-webhooks", "--watch-timeout", "2s")
                .awaitReady()) {
      proxy.stallAll(pods);
      eventually(() -> assertThat(operator.get("/healthz").body()).contains("pods", "silent"));
      assertThat(operator.get("/healthz").statusCode()).isEqualTo(503);
      createBoundPod(namespace, "unseen");

      proxy.heal();

      awaitZone(namespace, "unseen");
      eventually(() -> assertThat(operator.get("/healthz").statusCode()).isEqualTo(200));
    }
  }

  @Test
  void aPodGetsItsZoneBeforeTheNodesAreListed() throws IOException {
    String namespace = TestCluster.namespace("early");
    createBoundPod(namespace, "waiting");
    try (FaultyProxy proxy = new FaultyProxy(cluster)) {
      proxy.decide(call -> call.uri().contains("/nodes?") ? Fault.refused(500) : Fault.NONE);
      try (OperatorProcess operator =
          OperatorProcess.launch(proxy.kubeconfig(), Map.of(), "--no-webhooks")) {
        awaitZone(namespace, "waiting");
        eventually(() -> assertThat(operator.get("/readyz").body()).contains("listing nodes"));
      }
    }
  }

  @Test
  void aReplicaStartsThoughTheApiServerRefusesItAtFirst() throws IOException {
    AtomicInteger reads = new AtomicInteger();
    try (FaultyProxy proxy = new FaultyProxy(cluster)) {
      proxy.decide(
          call ->
              call.uri().endsWith("webhookconfigurations/zonestack") && reads.incrementAndGet() <= 2
                  ? Fault.refused(403)
                  : Fault.NONE);
      try (OperatorProcess operator = OperatorProcess.launch(proxy.kubeconfig(), Map.of())) {
        assertThat(operator.awaitReady().isLeader()).isTrue();
        assertThat(reads).hasValueGreaterThan(2);
      }
    }
  }

  @Test
  void aSecondInstallRefusesToStart() {
    String other = TestCluster.namespace("second");
    cluster
        .kubectl(
            "create",
            "clusterrolebinding",
            other,
            "--clusterrole=zonestack",
            "--serviceaccount=" + other + ":default")
        .orThrow();

    try (OperatorProcess first = OperatorProcess.start();
        OperatorProcess second =
            OperatorProcess.launch(cluster.kubeconfigFor(other, "default"), Map.of())) {
      assertThat(second.awaitExit()).isOne();
      assertThat(second.log())
          .contains("already installed in the namespace " + TestCluster.HOME)
          .doesNotContain("\tat ");
    }
  }

  @Test
  void theClusterRoleOwnsTheConfigurationsAndRunningWithoutWebhooksRemovesThem() {
    String both = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
    OperatorProcess.start("--cluster-role", "zonestack").close();
    assertThat(
            cluster
                .kubectl("get", both, "-o", "jsonpath={.items[*].metadata.ownerReferences[*].kind}")
                .orThrow())
        .isEqualTo("ClusterRole ClusterRole");

    try (OperatorProcess operator = OperatorProcess.start("--no-webhooks")) {
      eventually(() -> assertThat(cluster.kubectl("get", both, "-o", "name").orThrow()).isEmpty());
    }
  }

  @Test
  void onlyWatchedNamespacesAreServed() {
    String inside = TestCluster.namespace("inside");
    String outside = TestCluster.namespace("outside");
    createBoundPod(outside, "pod");
    createBoundPod(inside, "pod");
    int before = cluster.audit().requests().size();

    try (OperatorProcess operator =
        OperatorProcess.start("--watch-namespaces", inside, "--log-format", "json")) {
      awaitZone(inside, "pod");

      assertThat(cluster.audit().requests().stream().skip(before))
          .filteredOn(
              request ->
                  request.user().equals(TestCluster.OPERATOR)
                      && !request
                          .resource()
                          .matches(
                              "nodes|namespaces|.*webhookconfigurations|clusterrole.*|selfsubject.*"))
          .extracting(AuditLog.Request::namespace)
          .containsOnly(inside, TestCluster.HOME);
      assertThat(operator.log().lines())
          .isNotEmpty()
          .allSatisfy(line -> assertThat(Json.MAPPER.readTree(line).has("message")).isTrue());
    }
  }

  private void createBoundPod(String namespace, String name) {
    String node =
        cluster
            .client()
            .nodes()
            .withLabel(Nodes.ZONE, "eu-1a")
            .list()
            .getItems()
            .get(0)
            .getMetadata()
            .getName();
    cluster
        .kubectl(
            "run",
            name,
            "-n",
            namespace,
            "--image=app",
            "--labels",
            Keys.ZONE_AWARE + "=enabled",
            "--annotations",
            Keys.ZONE_LABELS + "=" + Nodes.ZONE,
            "--overrides",
            "{\"spec\": {\"nodeName\": \"" + node + "\"}}")
        .orThrow();
  }

  private void awaitZone(String namespace, String name) {
    eventually(
        () ->
            assertThat(
                    cluster
                        .client()
                        .pods()
                        .inNamespace(namespace)
                        .withName(name)
                        .get()
                        .getMetadata()
                        .getAnnotations())
                .containsEntry(Keys.ZONE, "eu-1a"));
  }
}
