package io.zonestack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the example of docs/library.md, as it stands on that page. */
class LibraryPageTest {
  @Test
  void theExampleListsAStacksObjects(@TempDir Path folder) throws IOException {
    String page = Files.readString(Path.of("../docs/library.md"));
    Path source = folder.resolve("ListObjects.java");
    Files.writeString(source, page.split("```java")[1].split("```")[0]);

    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString(),
                "../examples/three-zones.yaml")
            .redirectErrorStream(true)
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);

    assertThat(java.onExit().join().exitValue()).as(output).isZero();
    assertThat(output.lines()).contains("ServiceAccount logs-loki", "Deployment logs-querier");
    assertThat(output.lines().filter(line -> line.startsWith("StatefulSet logs-ingester-")))
        .hasSize(3);
    assertThat(output).as("the compiler's notes").doesNotContain("deprecat");
  }
}
