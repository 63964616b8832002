package io.zonestack.bench;

import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Loopback;
import io.zonestack.testing.OperatorBuild;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The operator as a user runs it: through its launcher, under its own RBAC, with default settings.
 */
final class MeasuredOperator implements AutoCloseable {
  private static final Path LOG = Path.of("target", "bench.log").toAbsolutePath();
  private static final Set<String> INHERITED =
      Set.of("PATH", "HOME", "JAVA_HOME", "ZONESTACK_JAVA_OPTS");

  /** The {@link System#nanoTime} of its start. */
  final long started;

  private final DevCluster cluster;
  private final Process process;
  private final Thread reaper;

  MeasuredOperator(DevCluster cluster, String... flags) {
    this.cluster = cluster;
    Path kubeconfig = TestCluster.operatorKubeconfig(cluster);
    ProcessBuilder builder = command("run", "--kubeconfig", kubeconfig.toString());
    builder.command().add("--http-port=" + Loopback.freePort());
    builder.command().add("--webhook-port=" + Loopback.freePort());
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
    ProcessBuilder builder =
        new ProcessBuilder(OperatorBuild.CURRENT.root().resolve("hack/zonestack").toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().keySet().retainAll(INHERITED);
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
