package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static io.zonestack.e2e.Cluster.await;
import static io.zonestack.e2e.Cluster.kubectl;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.zonestack.bundle.Run;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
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

/** Installing, the trial and uninstalling, with the commands that the manual gives. */
@ExtendWith(Evidence.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstallE2E {
  private static final int LOKI_PODS = 12;

  private final LiveStack stack = new LiveStack(Trial.NAMESPACE);
  private final LiveStack kept = new LiveStack("e2e-kept");
  private Trial trial;

  @BeforeAll
  void installAndApplyTheTrial(@TempDir Path folder) throws IOException {
    Cluster.requireUnused(3);
    trial = new Trial(folder);
    trial.run("Install the operator");
    trial.run("Apply the trial");
    await("every pod on a node")
        .until(
            stack::pods,
            pods ->
                pods.stream().filter(pod -> pod.getSpec().getNodeName() != null).count()
                    == LOKI_PODS);
  }

  @AfterAll
  void cleanUp() {
    if (trial != null) {
      Cluster.tryKubectl(install(""), "delete --ignore-not-found -f -").output();
      Cluster.deleteNamespace(stack.namespace());
      Cluster.deleteNamespace(kept.namespace());
    }
  }

  @Test
  @Order(1)
  void theTrialHasAnIngesterInEachZoneThatKnowsIt() {
    assertThat(stack.ingesters())
        .map(Cluster::zoneOf)
        .containsExactlyInAnyOrderElementsOf(Cluster.nodesByZone().keySet());
    await("the ingesters' zones")
        .untilAsserted(
            () -> {
              for (Pod pod : stack.ingesters()) {
                assertThat(pod.getMetadata().getAnnotations())
                    .containsEntry("loki.grafana.com/availability-zone", Cluster.zoneOf(pod));
              }
            });
  }

  @Test
  @Order(2)
  void theTrialsBucketOpensWithTheStacksSecretAlone() {
    kubectl("rollout status statefulset/s3 --timeout 5m -n " + Trial.NAMESPACE);
    String key = secret("access_key_secret");
    assertThat(callBucket(key, "-X", "PUT", "--data-binary", "kept")).endsWith("200");
    assertThat(callBucket(key)).isEqualTo("kept200");
    assertThat(callBucket("wrong")).contains("SignatureDoesNotMatch").endsWith("403");
  }

  @Test
  @Order(3)
  @EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
  void theTrialAnswersAFirstQuery() throws IOException {
    String zones = trial.run("Wait for it");
    System.out.println(zones);
    assertThat(zones).contains(Cluster.nodesByZone().keySet());
    assertThat(trial.run("Push a line and query it")).contains("\"first line\"");
  }

  @Test
  @Order(4)
  @EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
  void aNewStackReadsFlushedLinesFromTheTrialsBucket() throws IOException {
    Instant since = Instant.now();
    stack.awaitSettled(3);
    Loki loki = new Loki(Trial.NAMESPACE);
    loki.push("trial", 1);
    stack.flushAndDelete();
    trial.run("Apply the trial");
    stack.awaitSettled(3);
    assertThat(loki.reader().lines("{job=\"trial\"}", since)).hasSize(Loki.STREAMS);
  }

  @Test
  @Order(5)
  void cleaningUpLeavesNothingOfTheTrial() throws IOException {
    trial.run("Clean up");
    assertThat(kubectl("get namespaces -o name")).doesNotContain(Trial.NAMESPACE);
  }

  @Test
  @Order(6)
  void uninstallingRemovesTheWebhooksAndLeavesStacksAlone() {
    kept.applyWithoutLoki();
    await("both webhook configurations")
        .until(Cluster::webhookConfigurations, names -> names.lines().count() == 2);
    await("the stack's pods").until(() -> kept.pods().size() == 9);
    String before = uids();

    Cluster.tryKubectl(install(" --no-crds"), "delete -f -").output();

    await("no webhook configuration").until(Cluster::webhookConfigurations, String::isEmpty);
    assertThat(Cluster.operatorPods()).isEmpty();
    assertThat(uids()).isEqualTo(before);
  }

  /** Calls an object of the bucket that the Secret names, and returns the body and the status. */
  private static String callBucket(String key, String... flags) {
    List<String> signed = new ArrayList<>(List.of(flags));
    signed.addAll(List.of("--aws-sigv4", "aws:amz:" + secret("region") + ":s3"));
    signed.addAll(List.of("--user", secret("access_key_id") + ":" + key));
    signed.addAll(List.of("-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"));
    URI endpoint = URI.create(secret("endpoint"));
    ServiceSpec service =
        CLIENT
            .services()
            .inNamespace(Trial.NAMESPACE)
            .withName(endpoint.getHost())
            .require()
            .getSpec();
    ServicePort port = service.getPorts().get(0);
    assertThat(port.getPort()).isEqualTo(endpoint.getPort());
    var servers = CLIENT.pods().inNamespace(Trial.NAMESPACE).withLabels(service.getSelector());
    return new PodPort(servers.list().getItems().get(0), port.getTargetPort().getIntVal())
        .curl("http", "/" + secret("bucketnames") + "/probe", signed.toArray(String[]::new))
        .output();
  }

  private static String secret(String key) {
    var secret = CLIENT.secrets().inNamespace(Trial.NAMESPACE).withName("logs-bucket").require();
    return new String(Base64.getDecoder().decode(secret.getData().get(key)), UTF_8);
  }

  private String uids() {
    return kubectl(
        "get zonestacks,deployments,statefulsets,services,pods -n " + kept.namespace(),
        "-o=custom-columns=:.metadata.name,:.metadata.uid,:.metadata.deletionTimestamp");
  }

  private static String install(String flags) {
    return Run.of(Cluster.zonestack("install --image " + Cluster.OPERATOR_IMAGE + flags), "")
        .output();
  }
}
