package io.zonestack.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import java.util.List;

/**
 * The files beside this class. They were taken from the released build, and no flag rewrites them.
 */
final class Frozen {
  private Frozen() {}

  /** Returns the lines of a file, less its comments. */
  static List<String> lines(String file) {
    List<String> lines =
        linesOf(Frozen.class.getResource(file), UTF_8).stream()
            .filter(line -> !line.startsWith("#"))
            .toList();
    assertThat(lines).as(file).isNotEmpty();
    return lines;
  }
}
