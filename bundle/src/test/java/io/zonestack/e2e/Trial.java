package io.zonestack.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the commands of docs/trial.md on examples/trial, with the tests' images in it. */
final class Trial {
  static final String NAMESPACE = "zonestack-trial";

  private final Path overlay;

  /** Keeps a kustomization in {@code folder} that changes nothing but the example's images. */
  Trial(Path folder) throws IOException {
    overlay = folder.toRealPath();
    // An empty name and tag leave the example's own.
    String rclone = System.getProperty("e2e.image.rclone", ":");
    int colon = rclone.lastIndexOf(':');
    Files.writeString(
        overlay.resolve("kustomization.yaml"),
        Cluster.fixture(
            "trial-images.yaml",
            overlay.relativize(Path.of("../examples/trial").toRealPath()),
            rclone.substring(0, colon),
            rclone.substring(colon + 1),
            System.getProperty("e2e.image.loki", LiveStack.NO_LOKI)));
  }

  /** Runs the first block of commands under a heading, and returns what they print. */
  String run(String heading) throws IOException {
    Matcher block =
        Pattern.compile("(?s)\n## " + heading + "\n.*?```sh\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/trial.md")));
    assertThat(block.find()).as("commands under '%s'", heading).isTrue();
    String commands =
        block
            .group(1)
            .replace("zonestack install", "zonestack install --image " + Cluster.OPERATOR_IMAGE)
            .replace("hack/zonestack", "'" + String.join("' '", Cluster.COMMAND) + "'")
            .replace("examples/trial", "'" + overlay + "'");
    // Another program may have the page's ports.
    try (var push = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var query = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      commands =
          commands
              .replace("13100", String.valueOf(push.getLocalPort()))
              .replace("13101", String.valueOf(query.getLocalPort()));
    }
    return Cluster.shell(
        "export no_proxy=127.0.0.1; trap 'kill ${push:-} ${query:-} 2>/dev/null || :' EXIT\n"
            + commands);
  }
}
