package io.zonestack.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.authentication.SelfSubjectReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Loopback;
import io.zonestack.kube.Clients;
import io.zonestack.kube.Json;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorBuild;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Asks a real API server who we are, beside the real kubectl with the same kubeconfig. */
class KubeconfigIT {
  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String EXEC =
      "exec: {apiVersion: " + V1 + ", interactiveMode: Never, command: ./plugin}";
  private static final String PAST = "2020-01-01T00:00:00+01:00";

  private static final Map<String, String> TOKENS = new HashMap<>();

  private static ClientAuthority authority;
  private static DevCluster cluster;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path files) throws Exception {
    authority = new ClientAuthority();
    Path ca = Files.writeString(files.resolve("ca.pem"), authority.certificate());
    cluster = DevCluster.options().apiServerOnly().apiServerFlags("--client-ca-file=" + ca).start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void writeCredentials() throws Exception {
    write("token", token("bob") + "\r\n");
    var carol = authority.issue("carol");
    write("carol.crt", carol.certificate());
    write("carol.key", carol.key());
    // openssl puts such a block before an EC key, and a kubelet keeps key and certificate together.
    String curve = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";
    write("carol.pem", carol.certificate() + curve + carol.key());
    String plugin =
        """
        #!/bin/sh
        cd "${0%/*}"
        echo run >> runs
        printf '%s\\n' "$(printf %s "$KUBERNETES_EXEC_INFO")" "$GREETING" "$@" > told
        echo "a word from the plugin" >&2
        exec /bin/cat answer
        """;
    assertThat(write("plugin", plugin).toFile().setExecutable(true)).isTrue();
    answer(Json.object().put("token", token("dave")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tokenFile: token                                      | bob
          token: ALICE, tokenFile: token                        | bob
          token: ALICE, tokenFile: absent                       | alice
          client-certificate: carol.crt, client-key: carol.key  | carol
          client-certificate: carol.pem, client-key: carol.pem  | carol
          EXEC                                                  | dave
          EXEC, token: ALICE                                    | alice
          EXEC, client-certificate: carol.crt, client-key: carol.key | carol
          auth-provider: {name: oidc, config: {id-token: ALICE, client-id: c, idp-issuer-url: "https://127.0.0.1:1"}} | alice
          token: ADMIN, as: erin                                | erin
          token: ADMIN, as: erin, as-uid: "7", as-groups: [a, "b, c"], as-user-extra: {"acme.com/a b+%": [x, z]} | erin
          username: frank, password: secret                     | 403
          """)
  void weAreTheUserThatKubectlIs(String user, String expected) throws IOException {
    Path file =
        kubeconfig(
            cluster.url(),
            "",
            user.replace("EXEC", EXEC).replace("ALICE", token("alice")).replace("ADMIN", admin()));

    try (KubernetesClient client = connect(file)) {
      if (expected.equals("403")) {
        // Kubernetes has no passwords, and only a proxy in front of it could use them.
        assertThatThrownBy(() -> whoAmI(client)).hasMessageContaining("system:anonymous");
        assertThat(cluster.kubectl("get", "--raw=/api/v1/pods", "--kubeconfig=" + file).err())
            .contains("system:anonymous");
        return;
      }
      assertThat(nameOf(client)).isEqualTo(expected);
      assertThat(whoAmI(client)).isEqualTo(whoIsKubectl(file));
    }
  }

  @Test
  void aPluginIsToldWhatKubectlTellsIt() throws IOException {
    String settings =
        """
        , provideClusterInfo: true, args: ["a&b", "$HOME `id`", "it's", ""],
          env: [{name: GREETING, value: "hello; there"}]}\
        """;
    String extension =
        ", extensions: [{name: client.authentication.k8s.io/exec, extension: {a: b}}]";
    Path file = kubeconfig(cluster.url(), extension, EXEC.replace("}", settings));

    whoIsKubectl(file);
    List<String> theirs = Files.readAllLines(folder.resolve("told"));
    Files.delete(folder.resolve("told"));
    connect(file).close();
    List<String> ours = Files.readAllLines(folder.resolve("told"));

    assertThat(Json.MAPPER.readTree(ours.remove(0)))
        .isEqualTo(Json.MAPPER.readTree(theirs.remove(0)));
    assertThat(ours)
        .isEqualTo(theirs)
        .containsExactly("hello; there", "a&b", "$HOME `id`", "it's", "");
  }

  @Test
  void aPluginRunsAgainOnlyWhenItsCredentialHasExpiredOrIsRejected() throws Exception {
    answer(Json.object().put("token", "revoked"));
    try (KubernetesClient client = connect(kubeconfig(cluster.url(), "", EXEC))) {
      answer(Json.object().put("token", token("alice")).put("expirationTimestamp", PAST));
      assertThat(nameOf(client)).isEqualTo("alice");

      KubernetesClient fenced = Clients.fenced(client, () -> true);
      answer(certificate("bob").put("expirationTimestamp", PAST));
      assertThat(nameOf(fenced)).isEqualTo("bob");

      Files.delete(folder.resolve("runs"));
      answer(certificate("carol"));
      assertThat(List.of(nameOf(fenced), nameOf(client), nameOf(client))).containsOnly("carol");
      assertThat(folder.resolve("runs")).hasContent("run");
    }
  }

  @Test
  void aPluginThatHasFailedIsNotRunForEachCall() throws Exception {
    answer(Json.object().put("token", token("alice")).put("expirationTimestamp", PAST));
    try (KubernetesClient client = connect(kubeconfig(cluster.url(), "", EXEC))) {
      Files.delete(folder.resolve("answer"));
      Files.delete(folder.resolve("runs"));
      for (int call = 0; call < 20; call++) {
        assertThatThrownBy(() -> whoAmI(client)).hasStackTraceContaining("failed with exit code 1");
      }
      assertThat(Files.readAllLines(folder.resolve("runs"))).hasSizeLessThan(20);

      answer(Json.object().put("token", token("bob")));
      await()
          .ignoreExceptions()
          .atMost(Duration.ofMinutes(1))
          .until(() -> nameOf(client), "bob"::equals);
    }
  }

  @Test
  void anAuthorityMayHoldAKeyToo() throws Exception {
    Path file = kubeconfig(cluster.url(), "", "tokenFile: token");
    String both =
        new String(Base64.getDecoder().decode(cluster.caBundle()), UTF_8)
            + authority.issue("x").key();
    String data = Base64.getEncoder().encodeToString(both.getBytes(UTF_8));
    write("config", Files.readString(file).replace(cluster.caBundle(), data));

    try (KubernetesClient client = connect(file)) {
      assertThat(whoAmI(client)).isEqualTo(whoIsKubectl(file));
    }
  }

  @Test
  void aPodUsesItsServiceAccountAndReadsARotatedToken() throws IOException {
    Files.write(folder.resolve("ca.crt"), Base64.getDecoder().decode(cluster.caBundle()));
    write("token", "revoked");
    Map<String, String> pod =
        Map.of(
            "KUBERNETES_SERVICE_HOST",
            Loopback.HOST,
            "KUBERNETES_SERVICE_PORT",
            "" + URI.create(cluster.url()).getPort(),
            "HOME",
            folder.toString());

    try (KubernetesClient client = Context.choose(null, null, pod, folder).connect()) {
      assertThatThrownBy(() -> whoAmI(client))
          .isInstanceOfSatisfying(
              KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(401));
      write("token", token("bob"));
      assertThat(nameOf(client)).isEqualTo("bob");
    }
  }

  /** Nothing listens at this address, and the server's certificate does not have it. */
  @Test
  void proxyUrlAndTlsServerNameAreUsed() throws IOException {
    String server = "https://127.0.0.2:" + Loopback.freePort();
    try (Tunnel tunnel = new Tunnel(URI.create(cluster.url()).getPort())) {
      String proxy = ", proxy-url: 'http://" + tunnel.address() + "'";
      Path file = kubeconfig(server, proxy + ", tls-server-name: localhost", "tokenFile: token");
      try (KubernetesClient client = connect(file)) {
        assertThat(whoAmI(client)).isEqualTo(whoIsKubectl(file));
      }

      kubeconfig(server, proxy + ", tls-server-name: another", "tokenFile: token");
      try (KubernetesClient client = connect(file)) {
        assertThatThrownBy(() -> whoAmI(client)).hasStackTraceContaining("SSLHandshakeException");
      }
    }
  }

  @Test
  void theProgramShowsAPluginsWordsAndTakesOnlyKubectlsVariables() throws Exception {
    try (Tunnel tunnel = new Tunnel(URI.create(cluster.url()).getPort())) {
      // The address is of this machine, but not one that is exempt from proxies.
      String server = "https://0.0.0.0:" + Loopback.freePort();
      Path file = kubeconfig(server, ", tls-server-name: localhost", EXEC);
      Map<String, String> environment =
          Map.of(
              "HTTPS_PROXY", "http://me:a%40b@" + tunnel.address(),
              "NO_PROXY", "a, *.corp",
              "KUBERNETES_MASTER", "https://127.0.0.1:1",
              "KUBERNETES_NAMESPACE", "other",
              "KUBERNETES_AUTH_TOKEN", admin(),
              "KUBERNETES_IMPERSONATE_USERNAME", "erin");
      Path manifest = write("a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
      String[] wait = {"wait", "-f", manifest.toString(), "--kubeconfig=" + file};

      Cli refused = program(environment, wait);
      assertThat(refused.err()).contains("a word from the plugin", ":dave\"", "\"obs\"");
      assertThat(tunnel.lines).contains("Proxy-Authorization: Basic bWU6YUBi");

      Files.delete(folder.resolve("answer"));
      tunnel.lines.clear();
      Cli failed = program(environment, wait);
      assertThat(failed.exitCode()).isEqualTo(2);
      assertThat(failed.err()).contains("answer: No such file", "failed with exit code 1");
      assertThat(tunnel.lines).isEmpty();
    }
  }

  private Cli program(Map<String, String> environment, String... arguments) throws Exception {
    ProcessBuilder builder = OperatorBuild.CURRENT.command(arguments);
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Cli(process.waitFor(), "", said);
  }

  private static String admin() {
    return cluster.client().getConfiguration().getOauthToken();
  }

  private static String token(String account) {
    return TOKENS.computeIfAbsent(
        account, name -> cluster.clientFor("default", name).getConfiguration().getOauthToken());
  }

  private static ObjectNode certificate(String user) throws Exception {
    var issued = authority.issue(user);
    return Json.object()
        .put("clientCertificateData", issued.certificate())
        .put("clientKeyData", issued.key());
  }

  private void answer(ObjectNode status) throws IOException {
    ObjectNode answer = Json.object().put("apiVersion", V1).put("kind", "ExecCredential");
    write("answer", answer.set("status", status).toString());
  }

  private Path kubeconfig(String server, String clusterFields, String user) throws IOException {
    return write(
        "config",
        """
        apiVersion: v1
        kind: Config
        current-context: here
        contexts: [{name: here, context: {cluster: c, user: u, namespace: obs}}]
        clusters: [{name: c, cluster: {server: "%s", certificate-authority-data: %s%s}}]
        users: [{name: u, user: {%s}}]
        """
            .formatted(server, cluster.caBundle(), clusterFields, user));
  }

  private KubernetesClient connect(Path file) {
    return Context.choose(file, null, Map.of(), folder).connect();
  }

  private static JsonNode whoAmI(KubernetesClient client) {
    var review = new SelfSubjectReviewBuilder().withNewMetadata().endMetadata().build();
    return Json.tree(client.resource(review).create().getStatus().getUserInfo());
  }

  /** Returns the user's name, without the prefix of a service account. */
  private static String nameOf(KubernetesClient client) {
    return whoAmI(client).path("username").asText().replaceFirst(".*:", "");
  }

  private static JsonNode whoIsKubectl(Path file) throws IOException {
    String said = cluster.kubectl("auth", "whoami", "-ojson", "--kubeconfig=" + file).orThrow();
    return Json.MAPPER.readTree(said).at("/status/userInfo");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
