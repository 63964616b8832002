package io.zonestack.devcluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What hack/dist checks before it builds anything. */
@EnabledOnOs(OS.LINUX)
class DistScriptTest {
  @ParameterizedTest
  @CsvSource({
    "v7.1.0, registry.example.com:5000/acme, building registry.example.com:5000/acme/zonestack:7.1.0",
    "v7.1.1, registry.example.com, tag v7.1.0",
    "7.1.0, registry.example.com, tag v7.1.0",
    "v7.1.0, '', is no registry",
    "v7.1.0, https://registry.example.com, is no registry",
    "v7.1.0, registry.example.com/Acme, is no registry"
  })
  void buildsOnlyForTheVersionsTagAndARegistry(
      String tag, String registry, String message, @TempDir Path directory) throws IOException {
    Checkout checkout = new Checkout(directory);
    checkout.copy("hack/dist");
    checkout.script("hack/tools", "");
    checkout.script("bundle/generate", "echo \"building $1\" >&2; exit 2");
    Files.writeString(
        checkout.root.resolve("pom.xml"), "  <version>7.1.0</version>\n    <version>1</version>\n");

    var result = Checkout.finish(checkout.start(Map.of(), "hack/dist", tag, registry));

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).hasLineCount(1);
  }
}
