package io.zonestack.devcluster;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** hack/release, and what hack/test makes of it, with stand-ins for git and Maven. */
@EnabledOnOs(OS.LINUX)
class ReleaseScriptTest {
  private static final String MAVEN =
      "echo noise; echo \"$* release=${ZONESTACK_RELEASE-unset}\" >>\"$HOME/builds\"\n";
  private static final String GIT_WITH_THE_COMMIT =
      "[[ $3 == cat-file ]] || tar -c -C \"$HOME/released\" pom.xml";

  private Checkout checkout;

  @BeforeEach
  void layOut(@TempDir Path directory) throws IOException {
    checkout = new Checkout(directory);
    for (String script : List.of("release", "test")) {
      Path copy = checkout.root.resolve("hack/" + script);
      Files.copy(Path.of("..", script), copy, COPY_ATTRIBUTES, REPLACE_EXISTING);
    }
    checkout.script("hack/tools", "");
    checkout.script("released/pom.xml", "");
    checkout.script("path/mvn", MAVEN);
    checkout.script("path/git", "exit 128");
  }

  @Test
  void theReleaseIsBuiltOnceAndOnlyItsFolderIsPrinted() throws IOException {
    checkout.script("path/git", GIT_WITH_THE_COMMIT);
    var first = run(Map.of(), "hack/release");
    Path folder = Path.of(first.out().strip());
    assertThat(folder).startsWith(checkout.root.resolve(".tools"));
    assertThat(folder.resolve("pom.xml")).exists();
    assertThat(run(Map.of(), "hack/release").out()).isEqualTo(first.out());
    assertThat(builds()).singleElement().asString().contains("package").doesNotContain("install");
  }

  @Test
  void whatAFailedBuildLeftIsNeverUsed() throws IOException {
    checkout.script("path/git", GIT_WITH_THE_COMMIT);
    checkout.script("path/mvn", MAVEN + "exit 1");
    for (int attempt = 1; attempt <= 2; attempt++) {
      var result = run(Map.of(), "hack/release");
      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.out()).isEmpty();
      assertThat(builds()).hasSize(attempt);
    }
  }

  @Test
  void theTestsGetTheReleaseAndEveryModuleIsCompiledAgain() throws IOException {
    checkout.script("path/git", GIT_WITH_THE_COMMIT);
    Path compiled = checkout.script("hack/any-module/target/maven-status/list", "");
    String folder = run(Map.of(), "hack/release").out().strip();
    assertThat(run(Map.of(), "hack/test").exitCode()).isZero();
    assertThat(builds()).last().asString().contains("verify").endsWith("release=" + folder);
    assertThat(compiled).doesNotExist();
  }

  @Test
  void withoutTheCommitTheTestsRunAndEndWithAWarning() throws IOException {
    var result = run(Map.of(), "hack/test");
    assertThat(result.exitCode()).isZero();
    assertThat(result.err()).contains("are skipped", "git fetch --unshallow");
    assertThat(result.err().lines()).last().asString().contains("WARNING", "the released commit");
    assertThat(builds()).singleElement().asString().endsWith("release=unset");
  }

  @Test
  void withoutTheCommitCiFails() throws IOException {
    var result = run(Map.of("CI", "true"), "hack/test");
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("cannot find the released commit");
    assertThat(checkout.root.resolve("builds")).doesNotExist();
  }

  private Checkout.Result run(Map<String, String> environment, String script) throws IOException {
    return Checkout.finish(checkout.start(environment, script));
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(checkout.root.resolve("builds"));
  }
}
