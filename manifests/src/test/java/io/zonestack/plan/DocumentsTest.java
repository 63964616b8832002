package io.zonestack.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
  private static final String CLEAN = "kind: A\nspec:\n  text: café\n  count: 3\n";

  static Stream<byte[]> savedForms() {
    String json = "{\n\t\"kind\": \"A\",\n\t\"spec\": {\"text\": \"caf\\u00e9\", \"count\": 3}\n}";
    Stream<String> texts =
        Stream.of(
            "\uFEFF" + CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace('\n', '\r'),
            CLEAN.strip(),
            "# comment\n---\n\n---\n" + CLEAN + "...\n---\n# end\n",
            "%YAML 1.1\n---\n" + CLEAN,
            "{kind: A, spec: {text: café, count: 3}}",
            "kind: A\nspec: {<<: [{count: 3, text: x}, {count: 4}], text: !!str café}",
            json,
            json.replace("\t", "\t\t").replace(": ", ":\t").replace("\n", "\r\n"),
            "[" + json + "]",
            "{\"kind\": \"List\", \"items\": [" + json + "]}",
            "kind: AList\nitems:\n-\n" + CLEAN.indent(2));
    return Stream.concat(
        texts.map(text -> text.getBytes(UTF_8)),
        Stream.of("UTF-16", "x-UTF-16LE-BOM").map(name -> CLEAN.getBytes(Charset.forName(name))));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aFileAsPeopleSaveItReadsLikeACleanOne(byte[] bytes) {
    ObjectNode expected = Trees.object().put("kind", "A");
    expected.putObject("spec").put("text", "café").put("count", 3);
    assertThat(Documents.read(new ByteArrayInputStream(bytes), "in")).containsExactly(expected);
  }

  @Test
  void scalarsReadAsKubectlReadsThemOrKeepTheirText() {
    assertThat(
            Stacks.read(
                    "no: no\n010: 010\nday: 2024-01-01\nhalf: .5\nquoted: 'on'\nref: ${X}\nhuge: 1e999")
                .get(0)
                .toString())
        .isEqualTo(
            "{\"no\":false,\"010\":\"010\",\"day\":\"2024-01-01\",\"half\":0.5,\"quoted\":\"on\",\"ref\":\"${X}\",\"huge\":\"1e999\"}");
  }

  @Test
  void jsonValuesMayFollowEachOther() {
    assertThat(Stacks.read("{\n  \"a\": {}\n}\n{\"b\": 2}{\"c\": 3} [{\"d\": 4}]\n"))
        .hasToString("[{\"a\":{}}, {\"b\":2}, {\"c\":3}, {\"d\":4}]");
  }

  @Test
  void theLimitsThemselvesAreAllowed() {
    assertThat(Stacks.read("a: " + "[".repeat(63) + "]".repeat(63))).hasSize(1);
    assertThat(Stacks.read("a: " + "x".repeat(Documents.MAX_BYTES - 3))).hasSize(1);
    assertThat(Stacks.read("a: &a {}\nb: [" + "*a,".repeat(1000) + "]")).hasSize(1);
  }

  @Test
  void anAliasIsACopy() {
    ObjectNode document = Stacks.read("a: &x {k: 1}\nb: *x").get(0);
    Trees.at(document, "a").put("k", 2);
    assertThat(document.at("/b/k").intValue()).isEqualTo(1);
  }

  static Stream<Arguments> refused() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
    for (int i = 1; i < 12; i++) {
      bomb.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ",").repeat(9)));
    }
    return Stream.of(
        Arguments.of("too many values", bomb.toString()),
        Arguments.of(
            "too many values", "a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a,".repeat(100) + "]"),
        Arguments.of("too many values for one document", "a: [" + "1,".repeat(400_000) + "]"),
        Arguments.of("in.yaml:1: an alias stands inside its own anchor", "a: &a [*a]"),
        Arguments.of("in.yaml:1: an alias stands inside its own anchor", "a: &a {<<: *a}"),
        Arguments.of("in.yaml:2: a value starts with *", "a: 1\nb: *a"),
        Arguments.of(
            "nests deeper than 64", "a: &a [[x]]\nb: " + "[".repeat(62) + "*a" + "]".repeat(62)),
        Arguments.of("nests deeper than 64", "a: " + "[".repeat(100_000)),
        Arguments.of("nests deeper than 64", "{\"a\":".repeat(100_000)),
        Arguments.of("nests deeper than 64", "a: " + "{<<: ".repeat(100_000)),
        Arguments.of("in.yaml:2: duplicate key \"<<\"", "<<: {a: 1}\n<<: {a: 2}"),
        Arguments.of("<< takes a mapping", "<<: text"),
        Arguments.of("in.yaml:3: duplicate key \"a\"", "a: 1\nb: 2\na: 3"),
        Arguments.of("in.yaml:2: duplicate key \"a\"", "{\"a\": 1,\n\"a\": 2}"),
        Arguments.of(
            "in.yaml:2: is not valid YAML or JSON: found character '\\t(TAB)'", "a:\n\tb: 1"),
        Arguments.of("no-break space", "a:\u00a01\nb: 2"),
        Arguments.of(
            "in.yaml:1: is not valid YAML or JSON: found character '`'", "```yaml\na: 1\n```"),
        Arguments.of("in.yaml:1: is not valid YAML or JSON: expected ',' or ']'", "{\"a\": [1"),
        Arguments.of("expected ',' or ']', but got {", "[{\"a\": 1}\n{\"a\": 2}]"),
        Arguments.of("in.yaml:3: starts with a byte order mark", "a: 1\n---\n\uFEFFa: 2"),
        Arguments.of("U+0000; remove it, or save the file as UTF-8", "a\0:\0 \0b\0"),
        Arguments.of("in.yaml:2: holds the control character U+0007", "a: 1\nb: \7"),
        Arguments.of("in.yaml:1: holds the control character U+0085", "{\"a\": \"b \u0085\"}"),
        Arguments.of(
            "in.yaml:1: a key must be text; if this is a template, fill it in first",
            "a: {{ .Values.a }}"),
        Arguments.of("in.yaml:1: a value starts with !", "a: !env X"),
        Arguments.of("plain text", "hello"),
        Arguments.of("larger than 4 MiB", "#".repeat(Documents.MAX_BYTES + 1)));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("refused")
  void badInputIsRefusedWithItsCause(String message, String input) {
    assertThatThrownBy(() -> Stacks.read(input))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anotherEncodingIsNamedByLine() {
    byte[] latin = CLEAN.getBytes(Charset.forName("ISO-8859-1"));
    assertThatThrownBy(() -> Documents.read(new ByteArrayInputStream(latin), "in"))
        .hasMessage("in:3: is not valid UTF-8 text; save the file as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: \"hunter2\nother: 1",
        "{\"password\": hunter2 ]",
        "password: *hunter2",
        "password: !hunter2",
        "password: !hunter2!x y",
        "password: !!hunter2 y",
        "password: \"\\Uhunter2s\""
      })
  void anErrorDoesNotQuoteAValue(String input) {
    assertThatThrownBy(() -> Stacks.read(input))
        .isInstanceOf(BadInputException.class)
        .hasNoCause()
        .hasMessageNotContaining("hunter2");
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.of(
            "a",
            ": ",
            "- ",
            "\n",
            " ",
            "[",
            "]",
            "{",
            "}",
            ",",
            "\"",
            "'",
            "\\",
            "\\U",
            "FFFFFFFF",
            "&a ",
            "*a",
            "<<",
            "? ",
            "|",
            ">",
            "!",
            "%",
            "#",
            "---",
            "1",
            "\t",
            "😀")
        .list()
        .ofMaxSize(14)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 5000)
  void anyTextIsReadOrRefusedOnOneLine(@ForAll("noise") String text) {
    try {
      Stacks.read(text);
    } catch (BadInputException e) {
      assertThat(e.getMessage()).startsWith("in.yaml:").hasLineCount(1);
    }
  }
}
