package io.zonestack.stack.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.SecretData;
import io.zonestack.pki.CertificateIssuer;
import io.zonestack.pki.ServingCertificate;
import io.zonestack.stack.model.StackFixtures;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.testing.TestStack;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GatewayFilesTest {
  private static final String YAML =
      TestStack.PINNED
          + """
          tenants:
            mode: static
            authentication:
              - {tenantName: a, tenantId: a, oidc: {secret: {name: oidc}, issuerURL: "https://issuer.example"}}
            authorization:
              roles: [{name: r, resources: [logs], tenants: [a], permissions: [read]}]
              roleBindings: [{name: b, roles: [r], subjects: [{name: ann, kind: user}]}]
          """
              .indent(2);
  private static final String OWN_CERTIFICATE =
      "    gateway: {tls: {certificate: {secretName: cert, key: crt}, privateKey: {secretName: cert, key: key}}}";

  private final Map<String, ObjectNode> cluster = new HashMap<>();
  private final StackSecrets secrets = readCluster();

  @Test
  void aHeldGatewayKeepsTheFileOfARenamedTenant() throws StackRefusedException {
    store("oidc", "stringData: {clientID: loki}");
    store("logs-gateway", "data: {old.client-id: bG9raQ==}");

    GatewayFiles.fill(secrets, StackFixtures.plan(YAML));
    assertThat(secrets.changes().get(0).summary()).contains("old.client-id");

    GatewayFiles.keepOldFiles(secrets, StackFixtures.plan(YAML));
    assertThat(secrets.changes()).hasSize(1);
    assertThat(secrets.changes().get(0).summary()).contains("a.client-id").doesNotContain("old.");
  }

  @Test
  void anUnusableSourceKeepsItsLastValueAndIsNamed() throws StackRefusedException {
    store("oidc", "stringData: {clientID: ' '}");
    store("ca", "data: {service-ca.crt: junk}");
    store("cert", "stringData: {crt: junk, key: junk}");
    store("logs-gateway", "data: {a.client-id: bG9raQ==, a.issuer-ca: bGFzdA==}");
    String yaml = YAML.replace("issuerURL", "issuerCA: {caName: ca}, issuerURL") + OWN_CERTIFICATE;

    GatewayFiles.fill(secrets, StackFixtures.plan(yaml));

    assertThat(secrets.changes()).isEmpty();
    assertThat(secrets.problems().toString())
        .contains("oidc.secret.name", "issuerCA.caName", "tls.certificate", "tls.privateKey");
  }

  @Test
  void aCertificateMustBePemAndMayShareItsFileWithAnUnencryptedKey() throws Exception {
    ServingCertificate pair =
        CertificateIssuer.selfSigned(Set.of("logs"), StackFixtures.NOW, Duration.ofDays(1));
    String both = text(pair.keyData()) + text(pair.certificateData());

    assertThat(accepts(both.getBytes(UTF_8), both)).isTrue();
    assertThat(accepts(pair.certificate().getEncoded(), both)).isFalse();
    assertThat(accepts(both.getBytes(UTF_8), both.replace("PRIVATE", "ENCRYPTED PRIVATE")))
        .isFalse();
  }

  @Test
  void theKeyOfAnotherCertificateIsNamed() throws StackRefusedException {
    Duration day = Duration.ofDays(1);
    ServingCertificate own = CertificateIssuer.selfSigned(Set.of("logs"), StackFixtures.NOW, day);
    ServingCertificate other = CertificateIssuer.selfSigned(Set.of("logs"), StackFixtures.NOW, day);

    assertThat(accepts(text(own.certificateData()).getBytes(UTF_8), text(other.keyData())))
        .isFalse();
    GatewayFiles.fill(secrets, StackFixtures.plan(YAML + OWN_CERTIFICATE));

    assertThat(secrets.problems().toString())
        .contains("tls.privateKey", "the key key of Secret cert is not the RSA or EC key")
        .doesNotContain(other.keyData());
  }

  @Test
  void aChainWithARepeatedCertificateIsNamed() throws StackRefusedException {
    ServingCertificate own =
        CertificateIssuer.selfSigned(Set.of("logs"), StackFixtures.NOW, Duration.ofDays(1));
    byte[] twice = text(own.certificateData()).repeat(2).getBytes(UTF_8);

    assertThat(accepts(twice, text(own.keyData()))).isFalse();
    GatewayFiles.fill(secrets, StackFixtures.plan(YAML + OWN_CERTIFICATE));

    assertThat(secrets.problems().toString()).contains("tls.certificate", "is no chain");
  }

  private static String text(String base64) {
    return new String(Base64.getDecoder().decode(base64), UTF_8);
  }

  private boolean accepts(byte[] certificate, String key) {
    store("oidc", "stringData: {clientID: loki}");
    store(
        "cert",
        "data: {crt: '%s', key: '%s'}"
            .formatted(Base64.getEncoder().encodeToString(certificate), SecretData.encode(key)));
    return GatewayFiles.hasAllSources(readCluster(), StackFixtures.plan(YAML + OWN_CERTIFICATE));
  }

  private StackSecrets readCluster() {
    return new StackSecrets(
        (kind, key) -> Optional.ofNullable(cluster.get(key.name())),
        StackFixtures.stack(YAML, "{}"));
  }

  private void store(String name, String content) {
    cluster.put(
        name,
        StackFixtures.tree(
            "{metadata: {name: %s, uid: u, ownerReferences: [{uid: %s, controller: true}]}, %s}"
                .formatted(name, StackFixtures.UID, content)));
  }
}
