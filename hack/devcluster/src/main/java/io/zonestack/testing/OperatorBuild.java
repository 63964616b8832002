package io.zonestack.testing;

import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.DevCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A checkout in which {@code mvn package} has built the operator: this one, or a release's. */
public record OperatorBuild(Path root) {
  /** The checkout that contains the working directory. */
  public static final OperatorBuild CURRENT =
      new OperatorBuild(
          Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
              .filter(folder -> Files.isDirectory(folder.resolve(".mvn")))
              .findFirst()
              .orElseThrow(() -> new IllegalStateException("run this inside the checkout")));

  /**
   * Prepares a command with an empty environment. It runs the packaged jar with the largest heap
   * that we ship, so a test also fails if a runtime dependency is missing or the heap is too small.
   */
  public ProcessBuilder command(String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + root.resolve("bundle/src/main/dist/jvm.options"),
            "-Xmx192m",
            "@" + CURRENT.root.resolve("hack/devcluster/quick.options"),
            "-jar",
            jar().toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    return builder;
  }

  Path jar() {
    return root.resolve("operator/target/zonestack.jar");
  }

  /** Applies what {@code zonestack install} prints, except for the operator's Deployment. */
  public void install(DevCluster cluster) {
    String objects =
        Stream.of(installManifests().split("(?m)^(?=---$)"))
            .filter(object -> !object.contains("\nkind: Deployment\n"))
            .collect(Collectors.joining());
    cluster.kubectlWithInput(objects, "apply", "--server-side", "-f", "-").orThrow();
    eventually(() -> cluster.kubectl("get", "zonestacks,zoneautoscalers").orThrow());
  }

  private String installManifests() {
    try {
      Process process = command("install").start();
      String manifests = new String(process.getInputStream().readAllBytes(), UTF_8);
      String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as("zonestack install: %s", errors).isZero();
      return manifests;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
