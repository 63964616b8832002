package io.zonestack.autoscale.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.pki.CertificateIssuer;
import io.zonestack.pki.ServingCertificate;
import io.zonestack.plan.Documents;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeconfigTest {
  private static final AllowedServers ALLOWED =
      AllowedServers.of(List.of(" https://Far.example:443/ ", "", "https://hub.example/k8s/c-1"));
  private static final String SERVER = "server: 'https://far.example'";
  private static final String TOKEN = "token: hunter2";

  static Stream<Named<byte[]>> savedFiles() {
    String yaml = file(SERVER + ", extensions: []", TOKEN);
    String json =
        Documents.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)), "clean")
            .get(0)
            .toPrettyString();
    String windows = "\uFEFF" + yaml.replace("\n", "\r\n");
    return Stream.of(
        Named.of("clean", yaml.getBytes(UTF_8)),
        Named.of("BOM and CRLF", windows.getBytes(UTF_8)),
        Named.of("UTF-16, as PowerShell redirects", windows.getBytes(StandardCharsets.UTF_16LE)),
        Named.of(
            "comments and markers",
            ("# far\n---\n" + yaml.replace("\n", " # é\n") + "---\n").getBytes(UTF_8)),
        Named.of("no last newline", yaml.strip().getBytes(UTF_8)),
        Named.of("JSON", json.getBytes(UTF_8)),
        Named.of(
            "JSON with BOM, CRLF and tabs",
            ("\uFEFF" + json.replace("\n", "\r\n").replace("  ", "\t")).getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("savedFiles")
  void readsTheCurrentContextHoweverTheFileWasSaved(byte[] saved) throws KubeconfigException {
    Kubeconfig config = Kubeconfig.from(secret("value", saved), ALLOWED);

    assertThat(config)
        .isEqualTo(new Kubeconfig("https://far.example", null, false, "hunter2", null, null));
    assertThat(config.toString()).doesNotContain("hunter2");
  }

  @Test
  void anEcKeyInPkcs8IsUsedAsOne() throws KubeconfigException {
    ServingCertificate pair =
        CertificateIssuer.selfSigned(Set.of("hub"), Instant.EPOCH, Duration.ofDays(1));
    String user =
        "client-certificate-data: %s, client-key-data: %s"
            .formatted(pair.certificateData(), pair.keyData());

    try (KubernetesClient client = read(SERVER, user).connect()) {
      assertThat(client.getConfiguration().getClientKeyAlgo()).isEqualTo("EC");
    }
  }

  @Test
  void itsClientTakesNothingFromTheOperatorsSurroundings() throws KubeconfigException {
    Map<String, String> ambient =
        Map.of(
            Config.KUBERNETES_AUTH_BASIC_USERNAME_SYSTEM_PROPERTY, "operator",
            Config.KUBERNETES_OAUTH_TOKEN_SYSTEM_PROPERTY, "operator",
            Config.KUBERNETES_TRUST_CERT_SYSTEM_PROPERTY, "true");
    ambient.forEach(System::setProperty);
    try (KubernetesClient client = read(SERVER, TOKEN).connect()) {
      // A client refreshes its configuration when the server answers 401.
      Config refreshed = client.getConfiguration().refresh();
      assertThat(refreshed.getOauthToken()).isEqualTo("hunter2");
      assertThat(refreshed.getAutoOAuthToken()).isNull();
      assertThat(refreshed.getUsername()).isNull();
      assertThat(refreshed.isTrustCerts()).isFalse();
    } finally {
      ambient.keySet().forEach(System::clearProperty);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          proxy-url: http://proxy.example | token: hunter2                   | sets proxy-url
          certificate-authority: ca.crt   | token: hunter2                   | sets certificate-authority,
          extensions: []                  | exec: {command: hunter2}         | sets exec
          extensions: []                  | auth-provider: {name: hunter2}   | sets auth-provider
          extensions: []                  | tokenFile: token                 | sets tokenFile
          extensions: []                  | client-certificate: tls.crt      | sets client-certificate,
          extensions: []                  | client-key: tls.key              | sets client-key,
          extensions: []                  | token: hunter2, as: admin        | sets as,
          extensions: []                  | hunter2: x                       | sets an unknown field
          extensions: []                  | extensions: []                   | needs a token
          extensions: []                  | client-key-data: hunter2         | needs a token
          extensions: []                  | token: "hunter2\\nX: y"          | holds a space
          extensions: []                  | token: "hunter2                  | not one YAML or JSON
          """)
  void refusesWhatItMustNotFollow(String cluster, String user, String message) {
    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> read(SERVER + ", " + cluster, user))
        .withMessageContaining(message)
        .withMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://far.example",
        "https://far.example:6443",
        "https://far.example.other.example",
        "https://far.example@other.example",
        "https://me:hunter2@far.example",
        "https://far.example/?x=hunter2",
        "https://hub.example/k8s",
        "https://hub.example/k8s/c-1/../c-2"
      })
  void onlyAListedServerIsAllowed(String server) {
    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> read("server: '" + server + "'", TOKEN))
        .withMessageNotContaining("hunter2");
  }

  @Test
  void nothingIsAllowedUntilAnAdministratorSaysSo() {
    Secret secret = secret("kubeconfig", file(SERVER, TOKEN));

    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> Kubeconfig.from(secret, AllowedServers.of(List.of())))
        .withMessageContaining("add https://far.example to the operator's --member-clusters");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AllowedServers.of(List.of("https://far.example", "*")))
        .withMessageContaining("entry 2");
  }

  @Test
  void aSecretWithoutTheKeyOrWithABrokenCertificateIsExplained() {
    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> Kubeconfig.from(secret("config", file(SERVER, TOKEN)), ALLOWED))
        .withMessageContaining("no key named kubeconfig");
    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(
            () -> read(SERVER, "client-certificate-data: AAAA, client-key-data: hunter2").connect())
        .withMessageContaining("not base64 of PEM");
  }

  @Test
  void aFileMayHaveUpTo256KiB() throws KubeconfigException {
    String file = file(SERVER, TOKEN);
    String full = file + "\n".repeat((256 << 10) - file.length());

    assertThat(Kubeconfig.from(secret("kubeconfig", full), ALLOWED).token()).isEqualTo("hunter2");
    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> Kubeconfig.from(secret("kubeconfig", full + "\n"), ALLOWED))
        .withMessageContaining("larger than 256 KiB");
  }

  private static Kubeconfig read(String cluster, String user) throws KubeconfigException {
    return Kubeconfig.from(secret("kubeconfig", file(cluster, user)), ALLOWED);
  }

  private static String file(String cluster, String user) {
    return """
        apiVersion: v1
        kind: Config
        current-context: far
        contexts:
          - {name: other, context: {cluster: far, user: other}}
          - {name: far, context: {cluster: far, user: hub}}
        clusters: [{name: far, cluster: {%s}}]
        users:
          - {name: other, user: {exec: {command: unused}}}
          - {name: hub, user: {%s}}
        """
        .formatted(cluster, user);
  }

  private static Secret secret(String key, String text) {
    return secret(key, text.getBytes(UTF_8));
  }

  private static Secret secret(String key, byte[] bytes) {
    return new SecretBuilder().addToData(key, Base64.getEncoder().encodeToString(bytes)).build();
  }
}
