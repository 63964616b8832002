package io.zonestack.logql;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The build runs this in a JVM of its own, because Jazzer instruments the code. */
class LexerFuzz {
  private static final Scope SCOPE =
      new Scope(List.of(LabelMatcher.of("confined", "=", "a")), false);

  /** A second reading of strings, which shares no code with the lexer. */
  private static final Pattern STRING = Pattern.compile("\"(?:[^\"\\\\\n]|\\\\[^\n])*+\"|`[^`]*`");

  static Stream<String> seeds() {
    return Stream.of(
        "{a=\"b\\\"\", c=~`d`} |= \"{\" # }\n",
        "sum(rate({a!=\"\"}[5m] offset 1h | json /* { */)) / rate({}[1m]) // `");
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "15s")
  void everySelectorIsConfinedOrTheQueryIsRefused(@NotNull String text) {
    String confined;
    try {
      confined = new Query(text).confinedTo(SCOPE);
    } catch (BadQueryException refused) {
      return;
    }
    String code = STRING.matcher(confined).replaceAll("@");
    assertThat(code).doesNotContain("\"", "`", "'", "#", "//", "/*", "\\");
    assertThat(code.replaceAll("\\{([^{}]*@ ?,)? ?confined=@}", "")).doesNotContain("{", "}");
  }
}
