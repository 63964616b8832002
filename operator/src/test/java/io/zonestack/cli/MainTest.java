package io.zonestack.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zonestack.devcluster.Loopback;
import io.zonestack.testing.Cli;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      clusters: [{name: c, cluster: {server: "https://cluster.invalid"}}]
      users: [{name: u, user: {token: t}}]
      contexts: [{name: c, context: {cluster: c, user: u}}]
      current-context: c
      """;

  @TempDir Path folder;

  @Test
  void versionHelpAndCompletionNeedNoCluster() {
    assertThat(Cli.run("--version").out()).matches("zonestack \\d+\\.\\d+\\.\\d+\\s+");
    assertThat(Cli.run("version")).isEqualTo(Cli.run("--version"));
    assertThat(Cli.run("help")).isEqualTo(Cli.run("--help"));
    assertThat(Cli.run("help", "rendr").exitCode()).isEqualTo(2);
    assertThat(Cli.run().out()).contains("render", "Exit codes");
    assertThat(Cli.run("completion").out()).contains("complete -F", "--no-webhooks");
  }

  @ParameterizedTest
  @ValueSource(strings = {"render", "convert", "diff", "install", "run", "status", "wait", "zones"})
  void eachCommandsHelpHasAnExample(String command) {
    assertThat(Cli.run(command, "--help").out()).contains("Example", "  zonestack " + command);
    assertThat(Cli.run("help", command)).isEqualTo(Cli.run(command, "--help"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "render -f ../examples/lokistack.yaml",
        "convert -f ../examples/lokistack.yaml",
        "install",
        "completion",
        "version",
        "help wait"
      })
  void aFailedWriteFails(String command) throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    StringWriter err = new StringWriter();

    // Like System.out, a PrintStream hides the failure from whoever writes to it.
    PrintWriter out = new PrintWriter(new PrintStream(closed), true, UTF_8);
    int exitCode = Main.execute(out, new PrintWriter(err), command.split(" "));

    assertThat(exitCode).isEqualTo(2);
    assertThat(err.toString()).contains("error: cannot write the output");
  }

  @Test
  void aMisspeltCommandGetsASuggestion() {
    Cli result = Cli.run("rendr");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("Did you mean", "render");
  }

  @ParameterizedTest
  @CsvSource({
    "--context=other, no context \"other\"",
    "--http-port=70000, --http-port",
    "--webhook-url=http://x, use https://HOST",
    "--webhook-url=https://user@x, use https://HOST",
    "--webhook-url=https://x/path, use https://HOST",
    "--webhook-url=https://x?query, use https://HOST",
    "--webhook-url=https://x:port, use https://HOST",
    "--webhook-url=https://x:70000/, is no port",
    "--watch-namespaces=A_B, --watch-namespaces",
    "--lease-duration=soon, no duration",
    "--kubeconfig=absent, no readable file",
    "--log-level=info, pass --webhook-url"
  })
  void badFlagsOfRunAreRefusedBeforeAnyConnection(String flag, String message) throws IOException {
    Path kubeconfig = Files.writeString(folder.resolve("config"), KUBECONFIG);

    Cli result = Cli.run("run", "--kubeconfig", kubeconfig.toString(), flag);

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
  }

  @ParameterizedTest
  @CsvSource({
    "--zone-tracker=ftp://x, --zone-tracker",
    "--member-clusters=x, --member-clusters",
    "--secret-poll-interval=0, --secret-poll-interval",
    "--cluster-role=a/b, --cluster-role",
    "--webhook-client-ca=absent, --webhook-client-ca",
    "--webhook-client-ca=pom.xml, --webhook-client-ca",
    "--webhook-port=TAKEN, choose another --webhook-port",
    "--http-port=TAKEN, choose another --http-port",
    "--webhook-port=FREE, the same port"
  })
  void aBadFlagIsRefusedBeforeTheApiServerIsCalledAndSoBeforeTheElection(
      String flag, String message) throws IOException {
    try (ServerSocket apiServer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String taken = "" + apiServer.getLocalPort();
      String free = "" + Loopback.freePort();
      Path kubeconfig =
          Files.writeString(
              folder.resolve("config"),
              KUBECONFIG.replace("cluster.invalid", "127.0.0.1:" + taken));

      Cli result =
          Cli.run(
              "run",
              "--kubeconfig=" + kubeconfig,
              "--http-port=" + free,
              flag.replace("TAKEN", taken).replace("FREE", free));

      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.err()).contains(message).hasLineCount(1);
      apiServer.setSoTimeout(1);
      assertThatThrownBy(apiServer::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  static List<Runnable> bugs() {
    return List.of(
        () -> {
          throw new IllegalArgumentException("oops");
        },
        () -> {
          throw new StackOverflowError("oops");
        });
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void anUnexpectedExceptionIsCalledABugAndKeepsItsStackTrace(Runnable bug) {
    StringWriter err = new StringWriter();
    PrintWriter broken =
        new PrintWriter(new StringWriter()) {
          @Override
          public void print(String text) {
            bug.run();
          }
        };

    int exitCode = Main.execute(broken, new PrintWriter(err), "completion");

    assertThat(exitCode).isEqualTo(2);
    assertThat(err.toString()).startsWith("error: this is a bug").contains("oops", "\tat ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status a/b/c",
        "status pod/x",
        "zones ..",
        "wait -f pom.xml",
        "wait -f nul\0",
        "diff -f pom.xml",
        "render -f pom.xml",
        "install -n A"
      })
  void badInputIsNeverCalledABug(String command) throws IOException {
    String server = "127.0.0.1:" + Loopback.freePort();
    Path kubeconfig =
        Files.writeString(folder.resolve("config"), KUBECONFIG.replace("cluster.invalid", server));
    String more = command.matches("(render|install) .*") ? "" : " --kubeconfig=" + kubeconfig;

    Cli result = Cli.run((command + more).split(" "));

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).startsWith("error: ").doesNotContain("a bug", "\tat ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "server: 'https://127.0.0.1:PORT', certificate-authority-data: '!'",
        "server: 'https://127.0.0.1:PORT', certificate-authority: absent",
        "server: 'https://127.0.0.1:port'",
        "server: 'https://127.0.0.1:PORT/a b'"
      })
  void anUnusableClusterEntryIsNeverCalledABug(String entry) throws IOException {
    Path kubeconfig =
        Files.writeString(
            folder.resolve("config"),
            KUBECONFIG.replace(
                "server: \"https://cluster.invalid\"",
                entry.replace("PORT", "" + Loopback.freePort())));

    Cli result = Cli.run("zones", "--kubeconfig=" + kubeconfig);

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("kubeconfig").doesNotContain("a bug", "\tat ");
  }

  @Test
  void aBrokenKubeconfigIsNotQuoted() throws IOException {
    Path kubeconfig =
        Files.writeString(folder.resolve("config"), "users: [{user: {token: hunter2}\n");

    assertThat(Cli.run("zones", "--kubeconfig", kubeconfig.toString()).err())
        .contains("no valid kubeconfig")
        .doesNotContain("hunter2");
  }
}
