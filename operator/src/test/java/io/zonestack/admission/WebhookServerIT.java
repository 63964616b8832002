package io.zonestack.admission;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Loopback;
import io.zonestack.pki.CertificateIssuer;
import io.zonestack.pki.ServingCertificate;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server's certificate and its registration. */
class WebhookServerIT {
  private static final String SECRET = "zonestack-webhook-tls";

  private final DevCluster cluster = TestCluster.get();

  @BeforeEach
  void reset() {
    TestCluster.reset();
    deleteSecret();
  }

  @AfterEach
  void deleteSecret() {
    cluster
        .kubectl("delete", "secret", SECRET, "-n", TestCluster.HOME, "--ignore-not-found")
        .orThrow();
  }

  @Test
  void everyReplicaSwitchesToARenewedOrReplacedCertificateAndNoCallFails() throws Exception {
    try (OperatorProcess leader = OperatorProcess.start("--certificate-lifetime", "45s");
        OperatorProcess standby = OperatorProcess.start()) {
      X509Certificate first = Caller.served(leader);
      X509Certificate renewed = callUntilBothServeAnother(first, leader, standby);
      assertThat(renewed.getNotAfter()).isAfter(first.getNotAfter());

      deleteSecret();
      X509Certificate replaced = callUntilBothServeAnother(renewed, leader, standby);
      assertThat(standby.metric("zonestack_certificate_expiry_timestamp_seconds"))
          .isEqualTo(replaced.getNotAfter().getTime() / 1000.0);
    }
  }

  @Test
  void aCertificateForOtherNamesIsReissuedAndADeletedOrEditedConfigurationIsRestored()
      throws Exception {
    ServingCertificate other =
        CertificateIssuer.selfSigned(
            Set.of("elsewhere.example"), Instant.now(), Duration.ofDays(90));
    cluster
        .client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withNamespace(TestCluster.HOME)
                .withName(SECRET)
                .endMetadata()
                .withType("kubernetes.io/tls")
                .withData(other.toSecretData())
                .build())
        .create();

    try (OperatorProcess operator = OperatorProcess.start()) {
      assertThat(Caller.served(operator).getSubjectAlternativeNames())
          .singleElement()
          .asString()
          .contains("127.0.0.1");

      cluster.kubectl("delete", "mutatingwebhookconfiguration", "zonestack").orThrow();
      eventually(() -> Caller.served(operator));

      cluster
          .kubectl(
              "patch",
              "mutatingwebhookconfiguration",
              "zonestack",
              "--type=json",
              "-p",
              "- {op: replace, path: /webhooks/0/failurePolicy, value: Fail}")
          .orThrow();
      eventually(
          () ->
              assertThat(
                      cluster
                          .kubectl("get", "mutatingwebhookconfiguration", "zonestack", "-o", "yaml")
                          .orThrow())
                  .doesNotContain("Fail\n"));
    }
  }

  @Test
  void othersExclusionsAndWebhooksStayButNotWhatWouldSwitchOursOff() {
    String edit =
        """
      - {op: add, path: /webhooks/0/namespaceSelector/matchExpressions/-, value: {key: example.com/managed, operator: DoesNotExist}}
      - {op: add, path: /webhooks/0/namespaceSelector/matchExpressions/-, value: {key: kubernetes.io/metadata.name, operator: NotIn, values: [%s]}}
      - {op: add, path: /webhooks/0/matchConditions, value: [{name: never, expression: 'false'}]}
      - {op: add, path: /webhooks/-, value: {name: restored.zonestack.io, %2$s}}
      - {op: add, path: /webhooks/-, value: {name: theirs.example.com, %2$s}}
      """
            .formatted(
                TestCluster.HOME,
                "sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:1'}");
    String configuration = "validatingwebhookconfiguration/zonestack";
    try (OperatorProcess operator = OperatorProcess.start()) {
      cluster.kubectl("patch", configuration, "--type=json", "-p", edit).orThrow();

      eventually(
          () ->
              assertThat(cluster.kubectl("get", configuration, "-o=yaml").orThrow())
                  .contains("example.com/managed", "theirs.example.com")
                  .doesNotContain("NotIn", "never", "restored.zonestack.io"));
      assertThat(operator.get("/readyz").statusCode()).isEqualTo(200);
      assertThat(operator.metric("zonestack_webhook_unreachable")).isZero();
    }
  }

  @Test
  void theLeaderSaysWhenTheApiServerCannotReachIt() {
    try (OperatorProcess operator =
        OperatorProcess.start("--webhook-url", "https://127.0.0.1:" + Loopback.freePort())) {
      eventually(() -> assertThat(operator.metric("zonestack_webhook_unreachable")).isOne());
      eventually(
          () ->
              assertThat(operator.log())
                  .contains("cannot reach the operator's webhooks", "firewall"));
    }
  }

  @Test
  void withAClientAuthorityOnlyItsCallersAreServed(@TempDir Path folder) throws Exception {
    ServingCertificate apiServer =
        CertificateIssuer.selfSigned(Set.of("api-server"), Instant.now(), Duration.ofDays(1));
    Path authority =
        Files.write(
            folder.resolve("ca.crt"), Base64.getDecoder().decode(apiServer.certificateData()));

    try (OperatorProcess operator =
        OperatorProcess.start("--webhook-client-ca", authority.toString())) {
      assertThat(
              Caller.post(
                  Caller.connect(Caller.context(apiServer.keyManagers()), operator), Caller.REVIEW))
          .contains("\"allowed\":true");
      assertThatThrownBy(() -> Caller.served(operator))
          .isInstanceOfAny(IOException.class, AssertionError.class);
    }
  }

  /** Calls both all the while; a failed call fails the test. */
  private static X509Certificate callUntilBothServeAnother(
      X509Certificate old, OperatorProcess one, OperatorProcess other) throws Exception {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(200))
        .atMost(Duration.ofMinutes(2))
        .until(() -> !List.of(Caller.served(one), Caller.served(other)).contains(old));
    return Caller.served(other);
  }
}
