package io.zonestack.devcluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** When hack/zonestack builds, with stand-ins for Maven and the launcher. */
@EnabledOnOs(OS.LINUX)
class ZonestackScriptTest {
  private static final String MAVEN =
      """
      cat; echo noise; echo build >>builds
      mkdir -p hack/devcluster/target gateway/target
      touch gateway/target/zonestack-gateway.jar
      touch operator/target/zonestack.jar hack/devcluster/target/classpath
      """;

  private Checkout checkout;

  @BeforeEach
  void layOut(@TempDir Path directory) throws IOException {
    checkout = new Checkout(directory);
    checkout.script("pom.xml", "");
    for (String module : List.of("manifests", "logql", "operator", "gateway", "hack/devcluster")) {
      checkout.script(module + "/pom.xml", "");
      checkout.script(module + "/src/main/Source.java", "");
    }
    checkout.script("path/mvn", MAVEN);
    checkout.script("bundle/src/main/dist/bin/zonestack", "echo \"$$ $1\"; cat; exit 3");
  }

  @Test
  void theProgramGetsTheProcessItsArgumentsAndItsInput() throws IOException {
    Process process = checkout.start(Map.of(), "hack/zonestack", "two words");
    process.getOutputStream().write("input".getBytes(UTF_8));
    var result = Checkout.finish(process);
    assertThat(result.out()).isEqualTo(process.pid() + " two words\ninput");
    assertThat(result.exitCode()).isEqualTo(3);
  }

  @Test
  void simultaneousRunsShareOneBuildAndAnEditCausesAnother() throws IOException {
    var both = List.of(start(), start());
    for (Process process : both) {
      assertThat(Checkout.finish(process).exitCode()).isEqualTo(3);
    }
    assertThat(builds()).hasSize(1);

    Path source = checkout.root.resolve("manifests/src/main/Source.java");
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(1)));
    Checkout.finish(start());
    assertThat(builds()).hasSize(2);
  }

  @Test
  void whatAFailedBuildLeftIsNeverRun() throws IOException {
    checkout.script("path/mvn", MAVEN + "exit 1");
    for (int attempt = 1; attempt <= 2; attempt++) {
      var result = Checkout.finish(start());
      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.out()).isEmpty();
      assertThat(builds()).hasSize(attempt);
    }
  }

  @Test
  void aBuildDropsTheCopiesOfOldResourcesAndKeepsTheClasses() throws IOException {
    Path resource = checkout.script("operator/target/classes/META-INF/services/Deleted", "");
    Path compiled = checkout.script("operator/target/classes/Main.class", "");
    Checkout.finish(start());
    assertThat(resource).doesNotExist();
    assertThat(compiled).exists();
  }

  private Process start() throws IOException {
    return checkout.start(Map.of(), "hack/zonestack");
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(checkout.root.resolve("builds"));
  }
}
