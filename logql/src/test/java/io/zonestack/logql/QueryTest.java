package io.zonestack.logql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
  private static final Scope ONE = new Scope(List.of(LabelMatcher.of("ns", "=", "a")), false);
  private static final Scope EITHER =
      new Scope(List.of(LabelMatcher.of("s", "=", "a"), LabelMatcher.of("d", "=~", "a|b")), true);

  static Stream<Arguments> appended() {
    return Stream.of(
        Arguments.of("{}", "{ns=\"a\"}"),
        Arguments.of("{ns=\"b\"}", "{ns=\"b\", ns=\"a\"}"),
        Arguments.of("{x=\"}\\\"{\"} |= `{y=\"\\`", "{x=\"}\\\"{\", ns=\"a\"} |= `{y=\"\\`"),
        Arguments.of("{x=\"\\\\\"}", "{x=\"\\\\\", ns=\"a\"}"),
        Arguments.of("{x=\"1\" # \"}\n}", "{x=\"1\" , ns=\"a\"}"),
        Arguments.of("{x=\"1\" // `\r}\n}/*/ {y=\"2\"} */", "{x=\"1\" , ns=\"a\"} "),
        Arguments.of(
            "rate({x!~\"#\"}[5m])//**/\n/rate({y=\"//\"}[1h])",
            "rate({x!~\"#\", ns=\"a\"}[5m]) /rate({y=\"//\", ns=\"a\"}[1h])"),
        Arguments.of("vector(1)+vector(1)", "vector(1)+vector(1)"));
  }

  @ParameterizedTest
  @MethodSource
  void appended(String query, String confined) {
    assertThat(new Query(query).confinedTo(ONE)).isEqualTo(confined);
  }

  /** The @ marks where the filter must go. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{x=\"1\"}@",
        "{x=\"1\"} @!= \"y\"",
        "rate(({x=\"1\"}@)[5m])",
        "rate({x=\"1\"}@[5m] offset 1h)",
        "rate({x=\"1\"}[5m] @| json)",
        "rate({x=\"1\"}[5m] OFFSET -1h30m @|= \"y\")"
      })
  void alternativesBecomeTheFirstStage(String marked) {
    assertThat(new Query(marked.replace("@", "")).confinedTo(EITHER))
        .isEqualTo(marked.replace("@", " | s=\"a\" or d=~\"^(?:a|b)$\" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{x=\"1\"} or x=\"1\"", "{x=\"1\"}, x=\"1\"", "{x=\"1\"} x=\"1\""})
  void nothingCanContinueTheFilter(String query) {
    assertThatThrownBy(() -> new Query(query).confinedTo(EITHER))
        .isInstanceOf(BadQueryException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{x=\"1\"",
        "{x=\"1}",
        "{x=`1}",
        "{x='1'}",
        "{x=\"1\"} /* ",
        "{x=\"1\",}",
        "{x=\"1\" y=\"2\"}",
        "{x}",
        "{{x=\"1\"}}",
        "}",
        "{x=\"a\nb\"}",
        "rate({x=\"1\"}[5m\"])",
        "rate({x=\"1\"}[#])",
        "\0",
        "\uFEFF{}",
        "{x==\"1\"}"
      })
  void whatCannotBeReadIsRefused(String query) {
    assertThatThrownBy(() -> new Query(query)).isInstanceOf(BadQueryException.class);
  }

  @Test
  void aValueStaysText() {
    var scope = new Scope(List.of(LabelMatcher.of("ns", "=", "\"} or {\\\n")), false);
    assertThat(new Query("{}").confinedTo(scope)).isEqualTo("{ns=\"\\\"} or {\\\\\\x0a\"}");
    assertThatThrownBy(() -> LabelMatcher.of("a=\"b\",c", "=", ""))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aQueryCannotGrowPastLokisLimit() {
    var wide = new Scope(List.of(LabelMatcher.of("ns", "=", "a".repeat(60_000))), false);
    assertThatThrownBy(() -> new Query("{}".repeat(60_000)).confinedTo(wide))
        .hasMessageContaining("128 KiB");
    assertThatThrownBy(() -> new Query(" ".repeat(128 << 10))).hasMessageContaining("128 KiB");
  }
}
