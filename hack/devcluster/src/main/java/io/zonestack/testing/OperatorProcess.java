package io.zonestack.testing;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** {@code zonestack run} as a child process, under the operator's service account. */
public final class OperatorProcess implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final int httpPort = Loopback.freePort();
  private final int webhookPort = Loopback.freePort();
  private final Path log;
  private final Process process;
  private final ClassArchive classes;

  private OperatorProcess(
      OperatorBuild build, Path kubeconfig, Map<String, String> environment, List<String> flags)
      throws IOException {
    log =
        Files.createDirectories(Path.of("target", "operator-logs"))
            .resolve(ProcessHandle.current().pid() + "-" + COUNT.incrementAndGet() + ".log");
    ProcessBuilder builder = build.command("run", "--kubeconfig", kubeconfig.toString());
    List<String> command = builder.command();
    classes = new ClassArchive(build.jar());
    // A release's operator starts too seldom to gain from an archive.
    if (build.equals(OperatorBuild.CURRENT)) {
      command.add(1, classes.jvmOption());
    }
    command.addAll(List.of("--http-port", "" + httpPort, "--webhook-port", "" + webhookPort));
    command.addAll(List.of("--secret-poll-interval", "1s"));
    command.addAll(flags);
    builder.redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Starts an operator on the shared cluster, and waits until it is ready. */
  public static OperatorProcess start(String... flags) {
    return start(TestCluster.get(), flags);
  }

  public static OperatorProcess start(DevCluster cluster, String... flags) {
    return start(OperatorBuild.CURRENT, cluster, flags);
  }

  public static OperatorProcess start(OperatorBuild build, DevCluster cluster, String... flags) {
    return launch(build, TestCluster.operatorKubeconfig(cluster), Map.of(), flags).awaitReady();
  }

  /** Starts an operator with exactly this environment, and does not wait for it. */
  public static OperatorProcess launch(
      Path kubeconfig, Map<String, String> environment, String... flags) {
    return launch(OperatorBuild.CURRENT, kubeconfig, environment, flags);
  }

  public static OperatorProcess launch(
      OperatorBuild build, Path kubeconfig, Map<String, String> environment, String... flags) {
    try {
      return new OperatorProcess(build, kubeconfig, environment, List.of(flags));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public OperatorProcess awaitReady() {
    await(() -> !process.isAlive() || get("/readyz").statusCode() == 200);
    assertThat(process.isAlive()).as(this::log).isTrue();
    return this;
  }

  /** Waits until it is the leader, which registers the webhooks a moment later. */
  public OperatorProcess awaitLeading() {
    await(this::isLeader);
    return this;
  }

  /**
   * Kills the process if the wait fails, because the caller then has no handle to close it with.
   */
  private void await(BooleanSupplier condition) {
    try {
      eventually(() -> assertThat(condition.getAsBoolean()).as(this::log).isTrue());
    } catch (RuntimeException e) {
      process.destroyForcibly();
      throw e;
    }
  }

  public boolean isLeader() {
    return metric("zonestack_leader") == 1;
  }

  /** Sums the samples whose line has this prefix, such as {@code name{label="value"}}. */
  public double metric(String start) {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(start))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  public HttpResponse<String> get(String path) {
    try {
      URI uri = URI.create("http://127.0.0.1:" + httpPort + path);
      return HTTP.send(
          HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(30)).build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public int webhookPort() {
    return webhookPort;
  }

  public Process process() {
    return process;
  }

  public String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for it to end, and returns its exit code. */
  public int awaitExit() {
    eventually(() -> assertThat(process.isAlive()).as(this::log).isFalse());
    return process.exitValue();
  }

  /** Sends SIGKILL, so the operator does not release its Lease. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Sends SIGTERM, and waits for the process to end. */
  @Override
  public void close() {
    process.destroy();
    if (awaitExit() == 0) {
      classes.share();
    }
  }
}
