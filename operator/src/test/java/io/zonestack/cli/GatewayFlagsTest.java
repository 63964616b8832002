package io.zonestack.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.install.InstallSettings;
import io.zonestack.testing.Cli;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayFlagsTest {
  @TempDir Path folder;

  @Test
  void renderGivesTheGatewayTheNamedImage() throws IOException {
    String file =
        Files.writeString(folder.resolve("s.yaml"), TestStack.PINNED + "  tenants: {}").toString();

    assertThat(Cli.run("render", "-f", file).out()).contains(InstallSettings.DEFAULT_IMAGE);
    assertThat(Cli.run("render", "-f", file, "--gateway-image", "mirror/z:2").out())
        .contains("mirror/z:2")
        .doesNotContain(InstallSettings.DEFAULT_IMAGE);
    assertThat(Cli.run("render", "-f", file, "--gateway-image", "a b").err())
        .contains("--gateway-image");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"b,a|a,b", "''|-", "-|-"})
  void installPassesOnTheNamespacesForTokenReviews(String given, String variable) {
    String install =
        Cli.run("install", "--no-crds", "-o", "json", "--token-review-namespaces=" + given).out();

    assertThat(install)
        .containsPattern("TOKEN_REVIEW_NAMESPACES\",\\s+\"value\" ?: \"" + variable + "\"");
  }
}
