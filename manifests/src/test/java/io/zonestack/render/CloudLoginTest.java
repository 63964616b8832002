package io.zonestack.render;

import static io.zonestack.render.CloudIdentityTest.TOKEN_FILE;
import static io.zonestack.render.CloudIdentityTest.object;
import static io.zonestack.render.CloudIdentityTest.plan;
import static io.zonestack.render.CloudIdentityTest.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Starts a real compactor with a token-mode pod's configuration and variables. Every token service,
 * metadata server and bucket that Loki's SDKs know is pointed at a stand-in on loopback.
 */
@EnabledIfEnvironmentVariable(
    named = "LOKI_BIN",
    matches = ".+",
    disabledReason = "set LOKI_BIN to a Loki 3.7.6 program")
class CloudLoginTest {
  @TempDir Path root;
  private CloudStandIn cloud;

  /** What the platform would add to the pod, and what keeps the SDKs on loopback. */
  private final Map<String, String> platform = new HashMap<>();

  @BeforeEach
  void startCloud() throws Exception {
    cloud = new CloudStandIn(root);
    String url = "http://" + cloud.plainHost();
    platform.putAll(
        Map.of(
            "HTTP_PROXY",
            url,
            "HTTPS_PROXY",
            url,
            "SSL_CERT_FILE",
            cloud.certificate.toString(),
            "AWS_EC2_METADATA_DISABLED",
            "true",
            "AWS_ENDPOINT_URL_STS",
            url,
            "GCE_METADATA_HOST",
            cloud.plainHost(),
            "STORAGE_EMULATOR_HOST",
            url,
            "AZURE_AUTHORITY_HOST",
            "https://" + cloud.secureHost(),
            "AZURE_TOKEN_CREDENTIALS",
            "WorkloadIdentityCredential"));
  }

  @AfterEach
  void stopCloud() {
    cloud.close();
  }

  @Test
  void eksPodIdentity() throws Exception {
    Path token = Files.writeString(root.resolve("agent-token"), CloudStandIn.TOKEN);
    platform.put(
        "AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://" + cloud.plainHost() + "/pod-identity");
    platform.put("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", token.toString());
    assertLogsIn(
        "s3",
        secret(
            "s3",
            "{role_arn: '', bucketnames: loki, endpoint: 'http://" + cloud.plainHost() + "'}"));
  }

  @Test
  void googleFederation() throws Exception {
    ObjectNode key =
        Trees.object()
            .put("type", "external_account")
            .put("audience", "//pool")
            .put("subject_token_type", "urn:ietf:params:oauth:token-type:jwt")
            .put("token_url", "http://" + cloud.plainHost() + "/token");
    key.putObject("credential_source").put("file", TOKEN_FILE);
    assertLogsIn("gcs", Map.of("bucketname", "loki", "key.json", key.toString()));
  }

  @Test
  void gke() throws Exception {
    assertLogsIn("gcs", Map.of("bucketname", "loki"));
  }

  /** For the tenant "adfs" alone, the SDK does not ask Microsoft whether to trust the authority. */
  @Test
  void azure() throws Exception {
    String suffix = cloud.secureHost().replace("127.", "");
    assertLogsIn(
        "azure",
        secret(
            "azure", "{tenant_id: adfs, account_name: '127', endpoint_suffix: '" + suffix + "'}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "gcs", "azure"})
  void lokiAcceptsWhatIsRenderedWithoutTheSecret(String type) throws Exception {
    Plan plan = Stacks.plan(CloudIdentityTest.stack(type, "token"), Environment.offline());
    Process loki = start(plan, secret(type, ""), "-verify-config", "-print-config-stderr");
    assertThat(loki.waitFor()).as(log()).isZero();
    assertThat(log().contains("endpoint: s3.eu-west-1.amazonaws.com")).isEqualTo(type.equals("s3"));
  }

  private void assertLogsIn(String type, Map<String, String> secret) throws Exception {
    String loopback =
        """
        config:
          server: {http_listen_address: '${POD_IP}', grpc_listen_address: '${POD_IP}'}
          memberlist: {bind_addr: ['${POD_IP}'], join_members: []}
        """;
    Process loki =
        start(
            plan(type, "token", secret, loopback),
            secret,
            "-server.http-listen-port=0",
            "-server.grpc-listen-port=0",
            "-memberlist.bind-port=0");
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .failFast(() -> assertThat(loki.isAlive()).as(log()).isTrue())
          .untilAsserted(() -> assertThat(log()).contains("Loki started"));
      assertThat(cloud.bucketCalls)
          .isNotEmpty()
          .allMatch(call -> call.contains(CloudStandIn.ISSUED));
    } finally {
      loki.destroyForcibly().waitFor();
    }
  }

  private Process start(Plan plan, Map<String, String> secret, String... flags) throws IOException {
    JsonNode pod = object(plan, "StatefulSet", "logs-compactor").at("/spec/template/spec");
    for (JsonNode mount : pod.at("/containers/0/volumeMounts")) {
      Path directory = Files.createDirectories(Path.of(root + mount.get("mountPath").asText()));
      for (JsonNode volume : pod.get("volumes")) {
        if (volume.get("name").equals(mount.get("name"))) {
          for (Map.Entry<String, String> file : files(plan, volume, secret).entrySet()) {
            Files.writeString(directory.resolve(file.getKey()), local(file.getValue()));
          }
        }
      }
    }
    List<String> command = new ArrayList<>(List.of(System.getenv("LOKI_BIN")));
    pod.at("/containers/0/args").forEach(flag -> command.add(local(flag.asText())));
    command.addAll(List.of(flags));
    var loki =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(root.resolve("log").toFile());
    Map<String, String> env = loki.environment();
    env.clear();
    for (JsonNode variable : pod.at("/containers/0/env")) {
      String key = variable.at("/valueFrom/secretKeyRef/key").asText();
      env.put(
          variable.get("name").asText(),
          secret.getOrDefault(key, local(variable.path("value").asText())));
    }
    env.putAll(platform);
    env.putAll(Map.of("POD_IP", "127.0.0.1", "HOME", root.toString()));
    return loki.start();
  }

  private static Map<String, String> files(Plan plan, JsonNode volume, Map<String, String> secret) {
    Map<String, String> files = new HashMap<>();
    if (volume.has("configMap")) {
      object(plan, "ConfigMap", volume.at("/configMap/name").asText())
          .get("data")
          .forEachEntry((name, text) -> files.put(name, text.asText()));
    }
    volume
        .at("/secret/items")
        .forEach(
            item -> files.put(item.get("path").asText(), secret.get(item.get("key").asText())));
    volume
        .findValues("serviceAccountToken")
        .forEach(token -> files.put(token.get("path").asText(), CloudStandIn.TOKEN));
    return files;
  }

  private String local(String text) {
    return text.replaceAll("/(etc/loki|var/loki|var/run)", root + "/$1");
  }

  private String log() throws IOException {
    return Files.readString(root.resolve("log"));
  }
}
