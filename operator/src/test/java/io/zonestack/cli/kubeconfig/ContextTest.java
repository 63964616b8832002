package io.zonestack.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.kube.Json;
import io.zonestack.plan.BadInputException;
import io.zonestack.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is chosen and what is refused before any call. No test here connects. */
class ContextTest {
  private static final String KUBECONFIG =
      """
      current-context: here
      contexts: [{name: here, context: {cluster: c, user: u}}]
      clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]
      users: [{name: u, user: {token: hunter2}}]
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          context: here  | context: gone                     | current-context: there is no context "gone"
          cluster: c,    | cluster: gone,                    | contexts[here].cluster: there is no cluster
          user: u}       | user: gone}                       | contexts[here].user: there is no user
          , user: u}     | }                                 | contexts[here].user: has no credentials
          user: u}       | user: u, namespace: A/B}          | the context's namespace
          users: [       | users: [{name: u},                | users: has the name "u" twice
          hunter2}       | hunter2                           | is no valid kubeconfig
          hunter2        | !hunter2 x                        | is no valid kubeconfig
          https://       | ``                                | clusters[c].server: is not like
          https://       | https://me:hunter2@               | clusters[c].server: is not like
          :1"            | :1", proxy-url: "socks5://me:hunter2@localhost:1" | proxy-url: Java's client supports neither
          :1"            | :1", proxy-url: "https://localhost:1" | proxy-url: Java's client supports neither
          :1"            | :1", proxy-url: "me:hunter2"      | proxy-url: is not like
          127.0.0.1:1"   | localhost:1", tls-server-name: a  | tls-server-name: works only
          :1"            | :1", insecure-skip-tls-verify: "false" | insecure-skip-tls-verify: is neither
          :1"            | :1", insecure-skip-tls-verify: true, certificate-authority-data: eA== | sets both
          :1"            | :1", certificate-authority-data: eA== | holds no PEM certificate
          token: hunter2 | token-file: hunter2               | users[u]: has no credentials
          token: hunter2 | tokenFile: absent                 | tokenFile: names no readable file
          token: hunter2 | tokenFile: /dev/null              | tokenFile: names an empty file
          hunter2        | "hunter2\\nx"                     | token: has a line break
          hunter2        | hunter2, username: me             | sets both a token and a username
          hunter2        | hunter2, client-certificate-data: eA== | must both be PEM
          hunter2        | hunter2, as-groups: [admins]      | users[u].as: names nobody
          hunter2        | hunter2, as: " "                  | users[u].as: names nobody
          hunter2        | hunter2, as: 7                    | users[u].as: is no text
          hunter2        | hunter2, as: zoë                  | users[u].as: has a line break or a character beyond
          hunter2        | hunter2, as: a, as-groups: b      | as-groups: is no list
          token: hunter2 | auth-provider: {name: gcp}        | auth-provider.name: kubectl has only oidc
          token: hunter2 | auth-provider: {name: oidc, config: {id-token: hunter2.eyJleHAiOjF9.x}} | id-token: is missing or has expired
          token: hunter2 | exec: {apiVersion: V1alpha1, command: echo} | exec.apiVersion: is not supported
          token: hunter2 | exec: {apiVersion: V1, command: echo} | exec.interactiveMode: is missing
          token: hunter2 | exec: {apiVersion: V1, interactiveMode: Always, command: echo} | standard input is no terminal
          token: hunter2 | exec: {apiVersion: V1beta1, command: ./absent, installHint: brew it} | cannot start "./absent"; brew it
          token: hunter2 | exec: {apiVersion: V1beta1, command: "false"} | "false" failed with exit code 1
          token: hunter2 | exec: {apiVersion: V1beta1, command: echo, args: [hunter2]} | printed no ExecCredential
          token: hunter2 | exec: {apiVersion: V1beta1, command: echo, args: ["{apiVersion: V1, status: {token: hunter2}}"]} | printed no ExecCredential
          token: hunter2 | exec: {apiVersion: V1beta1, command: echo, args: ["{apiVersion: V1beta1}"]} | has neither a token nor
          """)
  void whatIsNotHonouredIsRefusedByName(String from, String to, String message) throws IOException {
    String text = KUBECONFIG.replace(from, to.replace("V1", "client.authentication.k8s.io/v1"));

    Cli result = Cli.run("zones", "--kubeconfig", write("config", text).toString());

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).doesNotContain("hunter2").hasLineCount(1);
  }

  @Test
  void theFirstFileWinsAndItsMissingContextIsNotMadeUpFor() throws IOException {
    Path first = write("first", "clusters: [{name: c, cluster: {server: 'https://localhost:2'}}]");
    String files = "absent::" + write("empty", "") + ":" + first + ":" + write("b", KUBECONFIG);
    assertThat(config(Map.of("KUBECONFIG", files)).getMasterUrl()).contains("localhost:2");

    write("first", "current-context: gone");
    assertThatThrownBy(() -> config(Map.of("KUBECONFIG", files)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("first: current-context: there is no context");
  }

  @Test
  void aKubeconfigReadsTheSameHoweverItWasSaved() throws IOException {
    Path file = Files.createDirectory(folder.resolve(".kube")).resolve("config");
    String windows = KUBECONFIG.replace("\n", " # note\r\n");
    for (byte[] saved : List.of(("\uFEFF" + windows).getBytes(UTF_8), windows.getBytes(UTF_16))) {
      Files.write(file, saved);
      Map<String, String> home = Map.of("HOME", folder.toString(), "KUBECONFIG", "");
      assertThat(config(home).getMasterUrl()).isEqualTo("https://127.0.0.1:1/");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api.corp   | proxy:3128       | other, *.example | http://proxy:3128
          api.corp   | http://localhost | ''               | http://localhost:80
          api.corp   | socks5://proxy   | a, *.corp        |
          172.30.0.1 | https://proxy    | .svc, 172.30.0.0/16, fd02::/112 |
          127.0.0.1  | http://proxy     | ''               |
          """)
  void theEnvironmentsProxyIsUsedUnlessTheServerIsExempt(
      String host, String proxy, String noProxy, String expected) throws IOException {
    var fields = Json.object().put("server", "https://" + host);
    Map<String, String> environment = Map.of("https_proxy", proxy, "NO_PROXY", noProxy);

    Cluster cluster = new Cluster(new Entry(folder, "c", fields), environment);

    assertThat(cluster.config().getHttpsProxy()).isEqualTo(expected);
  }

  @Test
  void inAPodTheNamespaceIsThePodsUnlessTheContextHasOne() throws IOException {
    write("token", "t");
    write("namespace", "own\n");
    Map<String, String> pod =
        Map.of(
            "KUBERNETES_SERVICE_HOST", "::1",
            "KUBERNETES_SERVICE_PORT", "1",
            "HOME", folder.toString());
    Path named = write("named", KUBECONFIG.replace("user: u}", "user: u, namespace: obs}"));

    Context alone = Context.choose(null, null, pod, folder);
    assertThat(alone.isInCluster()).isTrue();
    assertThat(alone.namespace()).isEqualTo("own");
    assertThat(Context.choose(write("b", KUBECONFIG), null, pod, folder).namespace())
        .isEqualTo("own");
    assertThat(Context.choose(named, null, pod, folder).namespace()).isEqualTo("obs");
    Path empty = write("empty", "");
    assertThatThrownBy(() -> Context.choose(empty, null, pod, folder))
        .hasMessageContaining("no cluster is chosen");
  }

  private Config config(Map<String, String> environment) {
    try (KubernetesClient client = Context.choose(null, null, environment, folder).connect()) {
      return client.getConfiguration();
    }
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
