package io.zonestack.devcluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** hack/tools, against a loopback server that is laid out as the makers' release sites are. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ToolsScriptTest {
  private static final String KUBERNETES = "/v1.34.3/bin/linux/amd64/";
  private static final String ETCD = "etcd-v3.5.21-linux-amd64";
  private static final String HELM = "helm-v4.2.0-linux-amd64.tar.gz";
  private static final String LOKI = "loki-linux-amd64";
  private static final List<String> PROGRAMS =
      List.of("kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl");

  private final Map<String, byte[]> site = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private Checkout checkout;
  private HttpServer server;

  @BeforeEach
  void publishReleases(@TempDir Path directory) throws Exception {
    checkout = new Checkout(directory);
    for (String program : PROGRAMS) {
      site.put(KUBERNETES + program, program.getBytes(UTF_8));
      site.put(KUBERNETES + program + ".sha256", sha256(program.getBytes(UTF_8)).getBytes(UTF_8));
    }
    byte[] helm = archiveOf("linux-amd64/helm");
    site.put("/" + HELM, helm);
    site.put("/" + HELM + ".sha256sum", (sha256(helm) + "  " + HELM + "\n").getBytes(UTF_8));
    byte[] archive = archiveOf(ETCD + "/etcd");
    site.put("/v3.5.21/" + ETCD + ".tar.gz", archive);
    String sums =
        "%s  other.zip\n%s  %s.tar.gz\n".formatted(sha256(new byte[0]), sha256(archive), ETCD);
    site.put("/v3.5.21/SHA256SUMS", sums.getBytes(UTF_8));
    publishLoki();

    server = HttpServer.create(new InetSocketAddress(Loopback.HOST, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().getPath());
          byte[] body = site.getOrDefault(exchange.getRequestURI().getPath(), new byte[0]);
          exchange.sendResponseHeaders(body.length == 0 ? 404 : 200, 0);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
  }

  private byte[] archiveOf(String program) throws Exception {
    checkout.script(program, "");
    var tar = new ProcessBuilder("tar", "-cz", "-C", checkout.root.toString(), program).start();
    return tar.getInputStream().readAllBytes();
  }

  /** Loki's release has a zip for each program and platform, and one file of checksums. */
  private void publishLoki() throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(LOKI));
      zip.write("#!/bin/sh\necho fetched\n".getBytes(UTF_8));
    }
    site.put("/v3.7.6/" + LOKI + ".zip", bytes.toByteArray());
    String sums =
        "%s  loki-canary-linux-amd64.zip\n%s  %s.zip\n"
            .formatted(sha256(new byte[0]), sha256(bytes.toByteArray()), LOKI);
    site.put("/v3.7.6/SHA256SUMS", sums.getBytes(UTF_8));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void whatIsMissingIsDownloadedOnceAndPutOnPath() throws Exception {
    checkout.script("path/kubectl", "");
    checkout.script(
        "user", "eval \"$(\"${0%/*}/hack/tools\")\"; command -v etcd helm kube-scheduler kubectl");
    assertThat(run("user").out().lines().map(Path::of))
        .containsExactly(
            checkout.root.resolve(".tools/bin/etcd"),
            checkout.root.resolve(".tools/bin/helm"),
            checkout.root.resolve(".tools/bin/kube-scheduler"),
            checkout.root.resolve("path/kubectl"));

    requests.clear();
    assertThat(run("hack/tools").exitCode()).isZero();
    assertThat(requests).isEmpty();
  }

  @Test
  void aDownloadWithTheWrongChecksumIsNotInstalled() throws Exception {
    site.put(KUBERNETES + "kube-apiserver", "truncated".getBytes(UTF_8));
    var result = run("hack/tools");
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("kube-apiserver has the SHA-256", "was not installed");
    assertThat(checkout.root.resolve(".tools")).isDirectoryRecursivelyContaining("glob:**/etcd");
    assertThat(checkout.root.resolve(".tools/bin/kube-apiserver")).doesNotExist();
  }

  @Test
  void aDownloadWithNoChecksumIsNotInstalled() throws Exception {
    site.put("/v3.5.21/SHA256SUMS", "00  other.zip\n".getBytes(UTF_8));
    assertThat(run("hack/tools").exitCode()).isEqualTo(2);
    assertThat(checkout.root.resolve(".tools/bin/etcd")).doesNotExist();
  }

  @Test
  void condaIsTriedFirstAndOnce() throws Exception {
    checkout.script("path/mamba", "echo \"$*\" >>\"$HOME/calls\"; exit 1");
    assertThat(run("hack/tools").exitCode()).isZero();
    assertThat(Files.readAllLines(checkout.root.resolve("calls")))
        .singleElement()
        .asString()
        .contains("--override-channels --channel conda-forge etcd kubernetes-server=1.34.3");
    assertThat(checkout.root.resolve(".tools/bin/kubectl")).hasContent("kubectl");
  }

  @Test
  void lokiIsFetchedOnceAndEveryGroupThenSetsLokiBin() throws Exception {
    assertThat(run("hack/tools", "loki").exitCode()).isZero();
    assertThat(run("hack/tools", "loki").exitCode()).isZero();
    assertThat(requests).containsExactly("/v3.7.6/SHA256SUMS", "/v3.7.6/" + LOKI + ".zip");

    checkout.script("user", "eval \"$(\"${0%/*}/hack/tools\" cluster)\"; bash -c '\"$LOKI_BIN\"'");
    assertThat(run("user").out()).isEqualTo("fetched\n");
  }

  @Test
  void aLokiThatTheUserNamesIsNeitherFetchedNorReplaced() throws Exception {
    checkout.script(
        "user", "export LOKI_BIN=mine; eval \"$(\"${0%/*}/hack/tools\" loki)\"; echo $LOKI_BIN");
    assertThat(run("user").out()).isEqualTo("mine\n");
    assertThat(requests).isEmpty();

    assertThat(run("hack/tools", "loki").exitCode()).isZero();
    assertThat(run("user").out()).isEqualTo("mine\n");
  }

  @Test
  void aLokiWithTheWrongChecksumIsNotInstalled() throws Exception {
    site.put("/v3.7.6/" + LOKI + ".zip", "truncated".getBytes(UTF_8));
    var result = run("hack/tools", "loki");
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(LOKI + ".zip has the SHA-256", "was not installed");
    assertThat(run("hack/tools").out()).contains("PATH").doesNotContain("LOKI_BIN");
  }

  private Checkout.Result run(String script, String... arguments) throws Exception {
    String url = "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
    return Checkout.finish(
        checkout.start(
            Map.of(
                "KUBERNETES_RELEASES",
                url,
                "ETCD_RELEASES",
                url,
                "HELM_RELEASES",
                url,
                "LOKI_RELEASES",
                url),
            script,
            arguments));
  }

  private static String sha256(byte[] bytes) throws Exception {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
  }
}
