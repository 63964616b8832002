package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.await;
import static io.zonestack.e2e.Cluster.kubectl;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.bundle.Run;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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

/**
 * One stack with a gateway, internal TLS and NetworkPolicies, and three of each component. A {@link
 * Collector} in the first zone calls it throughout.
 */
@EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
@ExtendWith(Evidence.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GatewayE2E {
  /** By default, gateways may review tokens in this namespace. */
  private static final String NAMESPACE = "openshift-logging";

  private static final Duration ROLLOUT = Duration.ofMinutes(20);

  @TempDir private static Path folder;

  private final Deque<Runnable> afterAll = new ArrayDeque<>();
  private final LiveStack stack = new LiveStack(NAMESPACE);
  private LiveGateway gateway;
  private DirectClient client;

  @BeforeAll
  void start() throws IOException {
    gateway = LiveGateway.onUnusedCluster(stack, folder, afterAll);
    stack.applyWithDefaults(
        List.copyOf(Cluster.nodesByZone().keySet()), Duration.ofSeconds(5), LiveGateway.SPEC);
    awaitAllUp();
    await("a first query")
        .until(
            () -> gateway.readerAs("collector").lines("{job=\"none\"}", Instant.now()).isEmpty());
    client = DirectClient.throughGateway(stack);
    assertNoFailure("at the start");
  }

  @AfterAll
  void stop() {
    afterAll.forEach(Runnable::run);
  }

  @Test
  @Order(1)
  void internalTlsIsTheDefaultAndTheOperatorReadsTheRingOverIt() {
    await("the ring in the status")
        .until(() -> stack.status("{.status.internalTLS} {.status.ringRead}"), "true true"::equals);
    assertThat(stack.condition("Warning")).doesNotContain("TLS", "networkPolicies");
  }

  @Test
  @Order(2)
  void aDistributorAnswersOnlyCallersWithACertificate() throws IOException {
    var distributor = new PodPort(stack.pods("distributor").get(0), 3100);
    String ca = operatorFile("ca.crt");
    String cert = operatorFile("tls.crt");
    String key = operatorFile("tls.key");

    assertThat(
            distributor.curl("https", "/ring", "--cacert", ca, "-E", cert, "--key", key).output())
        .endsWith("200");
    assertThat(distributor.curl("http", "/ring").out())
        .contains("HTTP request to an HTTPS server")
        .endsWith("400");
    Run anonymous = distributor.curl("https", "/ring", "--cacert", ca);
    assertThat(anonymous.err()).contains("alert certificate required");
  }

  @Test
  @Order(3)
  void aCallerWithOneNamespaceReadsOnlyThat() throws IOException {
    String both = "{kubernetes_namespace_name=~\"" + NAMESPACE + "|other\"}";
    Instant since = Instant.now().minusSeconds(600);
    Map<Boolean, Set<String>> byOwn =
        gateway.readerAs("collector").lines(both, since).stream()
            .collect(
                Collectors.partitioningBy(line -> line.matches(".*[02468]"), Collectors.toSet()));
    assertThat(byOwn.values()).noneMatch(Set::isEmpty);

    assertThat(gateway.readerAs("developer").lines(both, since))
        .containsAll(byOwn.get(true))
        .doesNotContainAnyElementsOf(byOwn.get(false));
    assertThat(
            gateway.call(
                gateway.pods().get(0),
                gateway.token("developer"),
                "/application/loki/api/v1/query_range",
                "--data-urlencode",
                "query={kubernetes_namespace_name=\"other\"}"))
        .endsWith("403");
  }

  /** Only this test pushes to the tenant "audit", so the distributors' counters tell who got it. */
  @Test
  @Order(4)
  void eachGatewayPushesToTheDistributorOfItsZone() throws IOException {
    String token = gateway.token("collector");
    Map<String, Integer> expected = new HashMap<>();
    for (Pod pod : gateway.pods()) {
      String push =
          "{\"streams\": [{\"stream\": {\"job\": \"zone\"}, \"values\": [[\"%d\", \"x\"]]}]}";
      String body = push.formatted(System.currentTimeMillis() * 1_000_000);
      assertThat(gateway.call(pod, token, "/audit/loki/api/v1/push", "--json", body))
          .isEqualTo("204");
      expected.put(Cluster.zoneOf(pod), 1);
      assertThat(auditLinesByZone()).isEqualTo(expected);
    }
    assertThat(expected).hasSize(3);
  }

  @Test
  @Order(5)
  void renewingEveryLeafRestartsNoPodAndFailsNoRequest() throws Exception {
    Map<String, String> containers = containerIds();
    Map<String, BigInteger> old = servedSerials();
    List<String> leaves =
        kubectl("get secrets -o name -n " + NAMESPACE)
            .lines()
            .filter(name -> name.endsWith("-internal-tls"))
            .toList();
    kubectl("delete -n " + NAMESPACE + " " + String.join(" ", leaves));
    gateway.issueCertificate();

    await("a new serial number on every port")
        .pollInterval(Duration.ofSeconds(15))
        .untilAsserted(
            () -> assertThat(servedSerials().values()).doesNotContainAnyElementsOf(old.values()));
    assertNoFailure("after a renewal of " + leaves.size() + " leaves and the gateway's own");
    assertThat(containerIds()).isEqualTo(containers);
  }

  @Test
  @Order(6)
  void aRolloutOfEveryComponentFailsNoRequest() throws IOException {
    Set<String> old = Set.copyOf(stack.podIds().values());
    // Each of Loki's pods mounts the configuration.
    stack.edit("{config: null, template: {gateway: {podLabels: {rolled: 'yes'}}}}");
    await("no old pod")
        .atMost(ROLLOUT)
        .until(() -> Collections.disjoint(stack.podIds().values(), old));
    awaitAllUp();
    assertNoFailure("after a rollout");
  }

  @Test
  @Order(7)
  @EnabledIfSystemProperty(named = "e2e.lab", matches = ".+")
  void aCutZoneFailsNoRequestFromAnother() throws IOException {
    Cluster.lab("--cut", "node-c");
    try {
      await("Kubernetes to notice")
          .until(() -> stack.podsOn("node-c").stream().noneMatch(Cluster::isUp));
      assertThat(client.failures("with a zone cut")).isEmpty();
    } finally {
      Cluster.lab("--restore", "node-c");
    }
    awaitAllUp();
    assertNoFailure("with that zone back");
  }

  private void awaitAllUp() {
    await("19 pods, all up")
        .atMost(ROLLOUT)
        .until(stack::pods, pods -> pods.size() == 19 && pods.stream().allMatch(Cluster::isUp));
    stack.awaitReady();
  }

  private void assertNoFailure(String when) throws IOException {
    client.assertNoFailure(when, gateway.readerAs("collector"));
  }

  private Map<String, String> containerIds() {
    return stack.pods().stream()
        .collect(
            Collectors.toMap(
                pod -> pod.getMetadata().getName(),
                pod -> pod.getStatus().getContainerStatuses().get(0).getContainerID()));
  }

  /** By pod and port: Loki's HTTP and gRPC, and the gateway's public one. */
  private Map<String, BigInteger> servedSerials() throws CertificateException {
    Map<String, BigInteger> serials = new HashMap<>();
    for (Pod pod : stack.pods()) {
      boolean isGateway = LiveStack.componentOf(pod).equals("gateway");
      for (int port : isGateway ? List.of(8080) : List.of(3100, 9095)) {
        serials.put(
            pod.getMetadata().getName() + ":" + port, new PodPort(pod, port).servedSerial());
      }
    }
    return serials;
  }

  private Map<String, Integer> auditLinesByZone() throws IOException {
    String[] identity = {
      "--cacert",
      operatorFile("ca.crt"),
      "-E",
      operatorFile("tls.crt"),
      "--key",
      operatorFile("tls.key")
    };
    Map<String, Integer> counts = new HashMap<>();
    for (Pod pod : stack.pods("distributor")) {
      new PodPort(pod, 3100)
          .curl("https", "/metrics", identity)
          .output()
          .lines()
          .filter(line -> line.matches("loki_distributor_lines_received_total.*\"audit\".*"))
          .map(line -> Integer.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
          .forEach(count -> counts.merge(Cluster.zoneOf(pod), count, Integer::sum));
    }
    return counts;
  }

  /** Saves a key of the Secret with the operator's client certificate, and returns the file. */
  private static String operatorFile(String key) throws IOException {
    var secrets = Cluster.CLIENT.secrets().inNamespace(NAMESPACE);
    String value = secrets.withName("logs-operator-internal-tls").require().getData().get(key);
    return Files.write(folder.resolve("operator-" + key), Base64.getDecoder().decode(value))
        .toString();
  }
}
