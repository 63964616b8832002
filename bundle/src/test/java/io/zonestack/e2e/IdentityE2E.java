package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static io.zonestack.e2e.Cluster.await;
import static io.zonestack.e2e.Cluster.kubectl;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.bundle.Run;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a stack that has no key to its bucket. MinIO's STS trusts the lab's API server, as AWS's
 * trusts an EKS cluster, and its policy admits one ServiceAccount.
 */
@EnabledIf("labHasLoki")
@ExtendWith(Evidence.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class IdentityE2E {
  private static final String NAMESPACE = "e2e-identity";
  private static final String AUDIENCE = "sts.amazonaws.com";
  private static final String POLICY =
      """
      {"Version": "2012-10-17", "Statement": [{
        "Effect": "Allow", "Action": ["s3:*"], "Resource": ["arn:aws:s3:::loki", "arn:aws:s3:::loki/*"],
        "Condition": {"StringEquals": {"jwt:sub": "system:serviceaccount:e2e-identity:trusted"}}}]}
      """;

  private final LiveStack stack = new LiveStack(NAMESPACE);
  private final Loki loki = new Loki(NAMESPACE);
  private final Deque<Runnable> afterAll = new ArrayDeque<>();

  static boolean labHasLoki() {
    return System.getProperty("e2e.lab") != null
        && System.getProperty("e2e.image.loki") != null
        && Cluster.nodesByZone().size() == 3;
  }

  @BeforeAll
  void start() throws IOException, NoSuchAlgorithmException {
    Cluster.requireUnused(3);
    // MinIO fetches the issuer's public keys with no credentials.
    kubectl(
        "create clusterrolebinding e2e-issuer --group system:unauthenticated"
            + " --clusterrole system:service-account-issuer-discovery");
    afterAll.push(() -> kubectl("delete clusterrolebinding e2e-issuer"));
    BundleInstall bundle = new BundleInstall();
    afterAll.push(bundle::uninstall);
    bundle.install();
    afterAll.push(stack::delete);
    stack.startMinio(
        Map.of(
            "MINIO_IDENTITY_OPENID_CONFIG_URL",
            "https://10.96.0.1/.well-known/openid-configuration",
            "MINIO_IDENTITY_OPENID_CLIENT_ID",
            AUDIENCE,
            "MINIO_IDENTITY_OPENID_ROLE_POLICY",
            "loki",
            "SSL_CERT_FILE",
            "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt"));
    await("MinIO to take the policy")
        .untilAsserted(() -> asRoot("PUT", "/minio/admin/v3/add-canned-policy?name=loki", POLICY));
    startStack();
  }

  @AfterAll
  void stop() {
    afterAll.forEach(Runnable::run);
  }

  @Test
  @Order(1)
  void linesAreFlushedAndReadBackWithNoKey() throws IOException, NoSuchAlgorithmException {
    assertThat(
            kubectl(
                "get pods,configmaps -l app.kubernetes.io/instance=logs -o yaml -n " + NAMESPACE))
        .contains("AWS_WEB_IDENTITY_TOKEN_FILE")
        .doesNotContain("ACCESS_KEY", "access_key", LiveStack.PASSWORD);
    Instant since = Instant.now();
    loki.push("identity", 0);

    stack.flushAndDelete();
    assertThat(asRoot("GET", "/loki?list-type=2", "")).contains("<Key>e2e/", "<Key>index/");
    startStack();

    List<String> pushed = IntStream.range(0, Loki.STREAMS).mapToObj(n -> Loki.line(0, n)).toList();
    await("the lines, from the bucket")
        .untilAsserted(
            () ->
                assertThat(loki.reader().lines("{job=\"identity\"}", since))
                    .containsExactlyInAnyOrderElementsOf(pushed));
  }

  @Test
  @Order(2)
  void anotherAccountIsRefusedAndNoIngesterGetsIt() {
    List<String> ingesters = ingesterIds();
    stack.edit("{serviceAccount: {name: stranger}}");
    await("the bucket's refusal")
        .untilAsserted(
            () ->
                assertThat(stack.condition("Degraded"))
                    .startsWith("True")
                    .contains("Access Denied"));
    assertThat(ingesterIds()).isEqualTo(ingesters);
    assertThat(kubectl("get serviceaccounts -o name -n " + NAMESPACE)).contains("/trusted");

    stack.edit("{serviceAccount: {name: trusted}}");
    await("the other account to go")
        .until(
            () ->
                CLIENT.serviceAccounts().inNamespace(NAMESPACE).withName("stranger").get() == null);
    stack.awaitSettled(3);
    assertThat(ingesterIds()).isEqualTo(ingesters);
  }

  @Test
  @Order(3)
  void sidecarsKnowTheZoneAndTheirFailureLetsOnlyOneZoneBeEvicted() {
    List<String> names =
        stack.ingesters().stream().map(pod -> pod.getMetadata().getName()).toList();
    for (Pod pod : stack.ingesters()) {
      String sidecar = "-c witness -n " + NAMESPACE + " " + pod.getMetadata().getName();
      assertThat(kubectl("logs " + sidecar).strip()).isEqualTo(Cluster.zoneOf(pod));
      kubectl("exec " + sidecar + " -- rm /scratch/up");
    }
    await("every ingester's pod to be unready")
        .until(stack::ingesters, pods -> pods.stream().noneMatch(Cluster::isUp));

    await("one eviction").untilAsserted(() -> evict(names.get(0)).output());
    assertThat(evict(names.get(1)).err()).contains("is short", names.get(0));
  }

  private static Run evict(String pod) {
    return Cluster.tryKubectl(
        "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"%s\"}}"
            .formatted(pod),
        "create -f - --raw /api/v1/namespaces/%s/pods/%s/eviction".formatted(NAMESPACE, pod));
  }

  private List<String> ingesterIds() {
    return stack.ingesters().stream().map(pod -> pod.getMetadata().getUid()).toList();
  }

  private void startStack() throws NoSuchAlgorithmException {
    // MinIO names a provider's role after the SHA-1 of its client ID.
    String role = Base64.getUrlEncoder().withoutPadding().encodeToString(hash("SHA-1", AUDIENCE));
    Cluster.apply(
        NAMESPACE,
        Cluster.fixture(
            "identity-stack.yaml",
            System.getProperty("e2e.image.loki"),
            "http://minio." + NAMESPACE + ".svc.cluster.local:9000",
            "arn:minio:iam:::role/" + role,
            Probe.IMAGE));
    stack.awaitSettled(3);
  }

  /** Calls MinIO as its administrator, whose key the stack never sees. */
  private static String asRoot(String method, String path, String body)
      throws NoSuchAlgorithmException {
    String address =
        CLIENT.pods().inNamespace(NAMESPACE).withName("minio").require().getStatus().getPodIP();
    List<String> curl = new ArrayList<>(List.of("curl", "-qsS", "--noproxy", "*", "-m", "60"));
    curl.addAll(List.of("--fail-with-body", "-X", method, "--data-binary", body));
    curl.addAll(List.of("--aws-sigv4", "aws:amz:us-east-1:s3", "-u", "e2e:" + LiveStack.PASSWORD));
    curl.addAll(
        List.of("-H", "x-amz-content-sha256: " + HexFormat.of().formatHex(hash("SHA-256", body))));
    curl.addAll(
        List.of("-H", "Content-Type: application/json", "http://" + address + ":9000" + path));
    return Run.of(new ProcessBuilder(curl), "").output();
  }

  private static byte[] hash(String algorithm, String text) throws NoSuchAlgorithmException {
    return MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8));
  }
}
