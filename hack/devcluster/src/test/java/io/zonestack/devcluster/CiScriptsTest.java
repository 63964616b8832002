package io.zonestack.devcluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What .ci/run and bundle/e2e may skip, on a host that has neither containerd nor Loki. */
@EnabledOnOs(OS.LINUX)
class CiScriptsTest {
  private Checkout checkout;

  @BeforeEach
  void layOut(@TempDir Path directory) throws IOException {
    checkout = new Checkout(directory);
    checkout.copy(".ci/run");
    checkout.copy("bundle/e2e");
    checkout.script("hack/tools", "[[ $1 != loki ]]");
    checkout.script("hack/release", "");
    checkout.script("hack/test", "");
    checkout.script("hack/demo", "");
  }

  @Test
  void endToEndTestsThatCannotStartAreSkippedLoudlyForADeveloper() throws IOException {
    var result = run("bundle/e2e");
    assertThat(result.exitCode()).isZero();
    assertThat(result.err()).contains("SKIPPED: the end-to-end tests", "containerd is not on PATH");
  }

  @Test
  void theyFailCiEvenIfNobodySetTheVariable() throws IOException {
    var result = run(".ci/run");
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .contains(
            "bundle/e2e: the end-to-end tests must run under CI, but containerd is not on PATH")
        .doesNotContain("=== Done");
  }

  @Test
  void ciGoesOnLoudlyWithoutLoki() throws IOException {
    checkout.script("bundle/e2e", "");
    var result = run(".ci/run");
    assertThat(result.exitCode()).isZero();
    assertThat(result.err()).contains("SKIPPED: the tests with real Loki", "=== Done");
  }

  private Checkout.Result run(String script) throws IOException {
    return Checkout.finish(checkout.start(Map.of(), script));
  }
}
