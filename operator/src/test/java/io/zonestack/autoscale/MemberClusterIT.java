package io.zonestack.autoscale;

import static io.zonestack.autoscale.TestNamespace.member;
import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Loopback;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Members on a second real control plane, under the Role that the manual gives. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MemberClusterIT {
  private static final String USER = "hub";
  private static final String FAR = remote("far");

  private static DevCluster farCluster;
  private static MetricsApi nearMetrics;
  private static MetricsApi farMetrics;
  private static ServerSocket silent;
  private static OperatorProcess operator;
  private static ClientCertificate rsa;
  private static ClientCertificate ec;

  private final TestNamespace near = TestNamespace.fresh();
  private final TestNamespace far =
      new TestNamespace(farCluster, farCluster.createNamespace(near.name(), Map.of()));

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    TestCluster.reset();
    rsa = ClientCertificate.create(USER, "RSA");
    ec = ClientCertificate.create(USER, "ECDSA");
    Path clients = Files.writeString(directory.resolve("ca"), rsa.certificate() + ec.certificate());
    farCluster = DevCluster.options().apiServerFlags("--client-ca-file=" + clients).start();
    farCluster.nodes().addZones("us", List.of("us-1a"), 1);
    nearMetrics = new MetricsApi(TestCluster.get());
    farMetrics = new MetricsApi(farCluster);
    silent = new ServerSocket(0, 50, InetAddress.getByName(Loopback.HOST));
    operator = startOperator();
  }

  @BeforeEach
  void deploy() throws IOException {
    near.deploy("a", 1);
    far.deploy("far", 0);
    String manual = Files.readString(Path.of("..", "docs", "autoscaling.md"));
    int role = manual.indexOf("apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\n");
    far.apply(manual.substring(role, manual.indexOf("```", role)));
    far.kubectl(
        "create",
        "rolebinding",
        USER,
        "--role=zonestack-member",
        "--user=" + USER,
        "--serviceaccount=" + far.name() + ":" + USER);
  }

  @AfterAll
  static void stop() throws IOException {
    operator.close();
    silent.close();
    nearMetrics.close();
    farMetrics.close();
    farCluster.close();
  }

  /** Last, since the far cluster's controllers take a while to get over the restart. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aStoppedClusterKeepsItsShareWhileTheOthersGoOn() throws IOException {
    near.deploy("b", 1);
    secret("far", Files.readString(farCluster.kubeconfigFor(far.name(), USER)));
    near.autoscale(3, 9, member("a"), member("b"), FAR);
    near.awaitReady();
    assertThat(far.bounds()).isEqualTo(Map.of("web-far", "1-3"));
    assertThat(far.annotation("far")).isEqualTo("a,b,far");

    farMetrics.load(far.name(), "web-far", 5);
    eventually(() -> assertThat(near.status().currentReplicas()).isEqualTo(7));
    assertThat(far.replicas("far")).isEqualTo(5);
    assertThat(far.bounds()).isEqualTo(Map.of("web-far", "1-6"));
    assertThat(near.bounds()).isEqualTo(Map.of("web-a", "1-1", "web-b", "1-2"));

    farCluster.stopApiServer();
    try {
      eventually(() -> assertThat(near.verdicts()).containsEntry("far", "Waiting Unreachable"));
      nearMetrics.load(near.name(), "web-a", 9);
      eventually(() -> assertThat(near.replicas("a")).isEqualTo(2));
      assertThat(near.bounds()).isEqualTo(Map.of("web-a", "1-2", "web-b", "1-1"));

      operator.close();
      near.autoscale(3, 6, member("a"), member("b"), FAR);
      operator = startOperator();
      eventually(() -> assertThat(near.conditions()).containsExactly("OverMaximum"));
      assertThat(near.status().members().get(2).maxReplicas()).isEqualTo(6);
    } finally {
      farCluster.startApiServer();
    }

    eventually(
        () -> {
          assertThat(far.bounds()).isEqualTo(Map.of("web-far", "1-4"));
          assertThat(near.bounds()).isEqualTo(Map.of("web-a", "1-1", "web-b", "1-1"));
          assertThat(near.conditions()).doesNotContain("OverMaximum");
        });
    near.kubectl("delete", "secret/far", "zoneautoscaler/web", "--timeout=2m");
    assertThat(far.bounds()).isEmpty();
    assertThat(far.annotation("far")).isNull();
    assertThat(farCluster.audit().requests())
        .filteredOn(r -> r.user().equals(AuditLog.serviceAccount(far.name(), USER)))
        .filteredOn(r -> !r.resource().isEmpty())
        .isNotEmpty()
        .allMatch(r -> r.namespace().equals(far.name()));
  }

  @Test
  void silentClustersDelayNobody() {
    secret("far", kubeconfig(farCluster.url(), certificate(ec)));
    List<String> members = new ArrayList<>();
    for (String name : List.of("x", "y", "z")) {
      secret(name, kubeconfig(silentUrl(), "token: unheard"));
      members.add(remote(name));
    }
    members.addAll(List.of(FAR, member("a")));

    near.autoscale(2, 10, members.toArray(String[]::new));

    // A fifth of the range is what a member gets before any silent cluster has timed out.
    eventually(() -> assertThat(near.kubectl("get", "events")).contains("a: share none -> 1-2"));
    eventually(
        () -> {
          assertThat(near.verdicts()).containsEntry("z", "Waiting Unreachable");
          assertThat(near.bounds()).isEqualTo(Map.of("web-a", "1-5"));
          assertThat(far.bounds()).isEqualTo(Map.of("web-far", "1-5"));
        });
    near.kubectl(
        "delete", "secret/x", "secret/y", "secret/z", "zoneautoscaler/web", "--timeout=2m");
  }

  @Test
  void onlyTheSecretsOwnCredentialsAndAnAllowedServerAreUsed() {
    String token = UUID.randomUUID().toString();
    near.autoscale(2, 6, member("a"), FAR);
    awaitFar("Waiting SecretNotFound");
    secret("far", kubeconfig(TestCluster.get().url(), "token: " + token));
    awaitFar("Failed ServerNotAllowed");
    secret("far", kubeconfig(farCluster.url(), "exec: {command: get-token}"));
    awaitFar("Failed BadKubeconfig");
    secret("far", kubeconfig(farCluster.url(), "token: " + token));
    awaitFar("Failed Unauthorized");
    assertThat(far.bounds()).isEmpty();
    assertThat(near.bounds()).isEqualTo(Map.of("web-a", "2-6"));

    secret("far", kubeconfig(farCluster.url(), certificate(rsa)));

    near.awaitReady();
    assertThat(far.replicas("far")).isEqualTo(1);
    assertThat(operator.log() + near.kubectl("get", "events", "-o=yaml")).doesNotContain(token);

    secret("far", kubeconfig(farCluster.url(), "token: " + token));
    near.autoscale(2, 6, member("a"));
    awaitFar("Failed Unauthorized");
    assertThat(near.hpas().get(0).getSpec().getMaxReplicas()).isEqualTo(5);

    near.kubectl("delete", "secret", "far");

    near.awaitReady();
    eventually(() -> assertThat(near.bounds()).isEqualTo(Map.of("web-a", "2-6")));
    eventually(() -> assertThat(near.kubectl("get", "events")).contains("MemberAbandoned"));
    near.kubectl("delete", "zoneautoscaler", "web", "--timeout=2m");
  }

  private static OperatorProcess startOperator() {
    String servers = farCluster.url() + "," + silentUrl();
    return OperatorProcess.start("--no-webhooks", "--member-clusters", servers);
  }

  private void awaitFar(String verdict) {
    eventually(() -> assertThat(near.verdicts()).containsEntry("far", verdict));
  }

  private void secret(String name, String kubeconfig) {
    near.apply(
        "apiVersion: v1\nkind: Secret\nmetadata: {name: '%s'}\ndata: {kubeconfig: %s}"
            .formatted(name, base64(kubeconfig)));
  }

  private static String remote(String name) {
    return """
        {name: '%1$s', clusterSecret: '%1$s',
           scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web-far}}"""
        .formatted(name);
  }

  private static String kubeconfig(String server, String user) {
    return """
        apiVersion: v1
        kind: Config
        contexts: [{name: far, context: {cluster: far, user: hub}}]
        clusters: [{name: far, cluster: {server: "%s", certificate-authority-data: %s}}]
        users: [{name: hub, user: {%s}}]
        """
        .formatted(server, farCluster.caBundle(), user);
  }

  private static String certificate(ClientCertificate client) {
    return "client-certificate-data: %s, client-key-data: %s"
        .formatted(base64(client.certificate()), base64(client.key()));
  }

  private static String silentUrl() {
    return "https://" + Loopback.HOST + ":" + silent.getLocalPort();
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
