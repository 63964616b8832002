package io.zonestack.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Covers the names that {@link ReleasedFormatsIT} never sees, such as those that only users write.
 * It searches the compiled classes, so a constant may move or be renamed, but must keep its value.
 */
class ReleasedNamesTest {
  @Test
  void everyReleasedLabelAnnotationAndFinalizerIsStillAConstant() throws IOException {
    List<String> missing = new ArrayList<>(Frozen.lines("names.txt"));
    for (String module : List.of("manifests", "operator")) {
      try (Stream<Path> files = Files.walk(Path.of("..", module, "target/classes"))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
          String bytes = Files.readString(file, ISO_8859_1);
          // A class file stores a string after its length, which rules out longer names.
          missing.removeIf(name -> bytes.contains("\0" + (char) name.length() + name));
        }
      }
    }
    assertThat(missing).isEmpty();
  }
}
