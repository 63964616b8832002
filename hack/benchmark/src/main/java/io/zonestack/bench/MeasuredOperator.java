package io.zonestack.bench;

import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Loopback;
import io.zonestack.testing.OperatorBuild;
import io.zonestack.testing.TestCluster;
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
import java.util.Scanner;
import java.util.function.BooleanSupplier;

/** The operator with the command, files and memory limit of its image, under its own RBAC. */
final class MeasuredOperator implements AutoCloseable {
  private static final Path LOG = Path.of("target", "bench.log").toAbsolutePath();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  /** The {@link System#nanoTime} of its start. */
  final long started;

  final int webhookPort = Loopback.freePort();

  private final int httpPort = Loopback.freePort();
  private final DevCluster cluster;
  private final Process process;
  private final Thread reaper;

  MeasuredOperator(DevCluster cluster, String... flags) {
    this.cluster = cluster;
    Path kubeconfig = TestCluster.operatorKubeconfig(cluster);
    ProcessBuilder builder = command("run", "--kubeconfig", kubeconfig.toString());
    builder.command().add("--http-port=" + httpPort);
    builder.command().add("--webhook-port=" + webhookPort);
    builder.command().add("--log-format=json");
    builder.command().addAll(List.of(flags));
    started = System.nanoTime();
    process = start(builder);
    reaper = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  /** Runs a command to its end, and returns how long that took. */
  static Duration time(String... arguments) {
    long began = System.nanoTime();
    if (start(command(arguments)).onExit().join().exitValue() != 0) {
      throw new IllegalStateException("zonestack " + arguments[0] + " failed: see " + LOG);
    }
    return Timing.since(began);
  }

  /** Waits for a condition, and fails at once if the operator exits. */
  void await(String what, BooleanSupplier condition) {
    Timing.until(what, () -> !process.isAlive() || condition.getAsBoolean());
    if (!process.isAlive()) {
      throw new IllegalStateException("the operator ended before " + what + ": see " + LOG);
    }
  }

  boolean isReady() {
    var probe = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + httpPort + "/readyz"));
    return HTTP.sendAsync(probe.build(), HttpResponse.BodyHandlers.discarding())
        .handle((answer, failure) -> failure == null && answer.statusCode() == 200)
        .join();
  }

  /** The processor time of all its threads so far. */
  Duration processorTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  long peakMib() {
    return peakMib(process.pid());
  }

  /** The most resident memory that a process has had, as Linux reports it. */
  static long peakMib(long pid) {
    try (var lines = Files.lines(Path.of("/proc", "" + pid, "status"))) {
      String peak = lines.filter(line -> line.startsWith("VmHWM:")).findFirst().orElseThrow();
      return Long.parseLong(peak.replaceAll("\\D", "")) / 1024;
    } catch (IOException e) {
      throw new UncheckedIOException("memory is read from /proc, which needs Linux", e);
    }
  }

  private static ProcessBuilder command(String... arguments) {
    Path root = OperatorBuild.CURRENT.root();
    String more = System.getenv().getOrDefault("ZONESTACK_JAVA_OPTS", "");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + root.resolve("bundle/src/main/dist/jvm.options"),
            // In a pod, the JVM finds the container's memory limit by itself.
            "-XX:MaxRAM=384m");
    new Scanner(more).tokens().forEach(builder.command()::add);
    builder.command().addAll(List.of("-jar", root + "/operator/target/zonestack.jar"));
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().put("MALLOC_ARENA_MAX", "1");
    return builder
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.appendTo(LOG.toFile()));
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Stops the operator, and deletes its webhooks so that the next run's pods do not wait on them.
   */
  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
    Runtime.getRuntime().removeShutdownHook(reaper);
    cluster
        .kubectl("delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "--all")
        .orThrow();
  }
}
