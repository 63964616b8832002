package io.zonestack.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.install.InstallSettings;
import io.zonestack.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built archive, unpacked outside the checkout into a folder with a space in its name. */
class ArchiveIT {
  private static final String FOLDER = "zonestack-" + Installation.VERSION;

  @TempDir static Path downloads;
  private static Path launcher;

  @TempDir Path home;

  @BeforeAll
  static void unpack() throws IOException {
    Path folder = Files.createDirectory(downloads.resolve("my tools"));
    var tar =
        new ProcessBuilder("tar", "-xzf", "target/" + FOLDER + ".tar.gz", "-C", folder.toString());
    Run.of(tar, "").output();
    launcher = folder.resolve(FOLDER + "/bin/zonestack");
  }

  @Test
  void printsTheKustomizationsObjectsThroughAChainOfLinks() throws IOException {
    Files.createSymbolicLink(downloads.resolve("absolute"), launcher);
    Path link = Files.createDirectory(downloads.resolve("bin")).resolve("zs");
    Files.createSymbolicLink(link, Path.of("../absolute"));

    Run run = run(Map.of(), link, "install", "--no-crds", "--image", InstallSettings.DEFAULT_IMAGE);

    assertThat(run.err()).isEmpty();
    assertThat(documents(run.output()))
        .isNotEmpty()
        .isEqualTo(documents(Files.readString(Path.of("../deploy/operator.yaml"))));
  }

  @Test
  void kustomizeBuildsWhatInstallPrints() throws IOException {
    String built =
        run(Map.of(), Path.of("kubectl"), "kustomize", Path.of("../deploy").toRealPath().toString())
            .output();

    assertThat(documents(built))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            documents(run(Map.of(), launcher, "install").output()));
  }

  @Test
  void carriesEveryExample() throws IOException {
    Path examples = Path.of("../examples");
    Path carried = launcher.getParent().resolveSibling("examples");
    try (var files = Files.walk(examples)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(carried.resolve(examples.relativize(file)))
                      .hasSameBinaryContentAs(file));
    }
  }

  @Test
  void isAKubectlPluginThroughALink() throws IOException {
    Files.createSymbolicLink(
        home.resolve("kubectl-zonestack"), launcher.resolveSibling("kubectl-zonestack"));
    Map<String, String> path = Map.of("PATH", home + ":" + System.getenv("PATH"));
    assertThat(run(path, Path.of("kubectl"), "zonestack", "--version").output())
        .contains(Installation.VERSION);
  }

  @Test
  void passesArgumentsAndTheExitCodeOnAsTheyAre() {
    Run run = run(Map.of(), launcher, "render", "-f", "no such *.yaml");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("no such *.yaml");
  }

  @Test
  void startsTheGateway() {
    assertThat(run(Map.of(), launcher, "gateway", "--help").output()).contains("--config");
  }

  @Test
  void explainsAJavaThatIsMissing() {
    Run run = run(Map.of("JAVA_HOME", home.toString()), launcher);
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains(home + "/bin/java was not found", "Java 17 or later");
  }

  private static List<Object> documents(String yaml) throws IOException {
    return Yaml.TREES.readerFor(Map.class).readValues(yaml).readAll();
  }

  private Run run(Map<String, String> env, Path program, String... arguments) {
    var command = Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList();
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("HOME", home.toString());
    builder.environment().putAll(env);
    return Run.of(builder, "");
  }
}
