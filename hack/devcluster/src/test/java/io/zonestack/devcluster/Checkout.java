package io.zonestack.devcluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A copy of the scripts in a folder of its own, run with only the basic utilities on PATH. */
final class Checkout {
  private static final String UTILITIES =
      "bash awk cat chmod curl dirname find flock gzip mkdir mv readlink rm sed sha256sum tar touch uname unzip";

  record Result(int exitCode, String out, String err) {}

  final Path root;

  Checkout(Path directory) throws IOException {
    root = directory.resolve("a checkout");
    Files.createDirectories(root.resolve("path"));
    for (String script : List.of("hack/lib.sh", "hack/tools", "hack/zonestack")) {
      copy(script);
    }
    for (String utility : UTILITIES.split(" ")) {
      script("path/" + utility, "exec '" + Child.onPath(utility) + "' \"$@\"");
    }
  }

  /** Copies a file of the real checkout to the same place in this one. */
  void copy(String path) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.copy(Path.of("../..", path), root.resolve(path), StandardCopyOption.COPY_ATTRIBUTES);
  }

  /** Writes a script. One under {@code path/} is on PATH. */
  Path script(String path, String body) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!" + Child.onPath("bash") + "\n" + body);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  Process start(Map<String, String> environment, String script, String... arguments)
      throws IOException {
    var command = new ArrayList<>(List.of(root.resolve(script).toString()));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder.environment().put("PATH", root.resolve("path").toString());
    builder.environment().put("HOME", root.toString());
    builder.environment().putAll(environment);
    return builder.start();
  }

  static Result finish(Process process) throws IOException {
    process.getOutputStream().close();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.onExit().join().exitValue(), out, err);
  }
}
