package io.zonestack.devcluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A long-running program that ends with this JVM, even when the JVM is killed outright. */
public final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  // This shell kills the program when its standard input closes. Only the JVM holds the other
  // end of that pipe, so the program ends with the JVM, even after SIGKILL.
  private static final String TETHER =
      """
      exec 3<&0
      "$@" </dev/null 3<&- &
      child=$!
      trap '' INT TERM HUP
      { read -r _ <&3; kill -9 "$child"; } &
      watcher=$!
      wait "$child"
      status=$?
      kill -9 "$watcher" 2>/dev/null
      exit "$status"
      """;

  private final String name;
  private final Path log;
  private final Process process;

  /** Starts {@code program} in {@code directory}, appending its output to NAME.log there. */
  public Child(
      Path program, List<String> arguments, Path directory, Map<String, String> environment) {
    name = program.getFileName().toString();
    log = directory.resolve(name + ".log");
    var command = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, name, program.toString()));
    command.addAll(arguments);
    var builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().keySet().removeIf(Child::isAmbientSetting);
    builder.environment().putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot start " + name, e);
    }
  }

  static boolean isAmbientSetting(String variable) {
    return variable.startsWith("KUBE")
        || variable.startsWith("ETCD_")
        || variable.startsWith("ZONESTACK_");
  }

  public static Path onPath(String program) {
    for (String entry : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)) {
      Path candidate = Path.of(entry, program).toAbsolutePath();
      if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
        return candidate;
      }
    }
    throw new IllegalStateException(
        program
            + " is not on PATH: run `eval \"$(hack/tools cluster test)\"`, which installs it if need be");
  }

  /** Waits for the condition, and gives up with the log's end when the program exits first. */
  public void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (!process.isAlive()) {
        throw new IllegalStateException(name + " exited before " + what + ":\n" + tail());
      }
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("timed out waiting until " + what + ":\n" + tail());
      }
      try {
        Thread.sleep(100);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("interrupted before " + what, e);
      }
    }
  }

  private String tail() {
    try {
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      return String.join("\n", lines.subList(Math.max(0, lines.size() - 15), lines.size()));
    } catch (IOException e) {
      return "cannot read " + log + ": " + e.getMessage();
    }
  }

  @Override
  public void close() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot stop " + name, e);
    }
    process.onExit().join();
  }
}
