package io.zonestack.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.testing.OperatorBuild;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** The built checkout of the last release. */
final class Release {
  private Release() {}

  /** Without one, this skips the test, or fails it under CI. */
  static OperatorBuild find() {
    String folder = System.getenv().getOrDefault("ZONESTACK_RELEASE", "");
    if (folder.isEmpty()) {
      String advice = "an upgrade test needs the release: export ZONESTACK_RELEASE=$(hack/release)";
      assertThat(System.getenv("CI")).withFailMessage(advice).isNullOrEmpty();
      System.err.println("WARNING: SKIPPED: " + advice);
      Assumptions.abort(advice);
    }
    return new OperatorBuild(Path.of(folder));
  }
}
