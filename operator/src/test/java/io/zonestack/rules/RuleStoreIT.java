package io.zonestack.rules;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Rules;
import io.zonestack.devcluster.Loopback;
import io.zonestack.kube.Json;
import io.zonestack.validation.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What real Loki makes of the groups that it is given. */
@EnabledIfEnvironmentVariable(named = "LOKI_BIN", matches = ".+")
class RuleStoreIT {
  private static final String GOOD = "{alert: A, expr: 'vector(1)'}";
  private static TestRuler ruler;

  @BeforeAll
  static void start(@TempDir Path directory) {
    ruler = new TestRuler(Loopback.HOST, Loopback.freePort(), directory);
  }

  @AfterAll
  static void stop() throws Exception {
    ruler.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          {alert: A, expr: 'sum(rate({a="b"}[1m])'}                               # could not parse expression for alert 'A'
          {alert: A, expr: 'vector(1)', labels: {a.b: c}}                         # invalid label name: a.b
          {alert: A, expr: 'vector(1)', labels: {__name__: c}}                    # invalid label name: __name__
          {alert: A, expr: 'vector(1)', annotations: {a-b: c}}                    # invalid annotation name: a-b
          {alert: A, expr: 'vector(1)', annotations: {a: '{{ $labels.pod '}}      # unclosed action
          {alert: A, expr: 'vector(1)', labels: {a: '{{ nothing . }}'}}           # function "nothing" not defined
          {alert: A, expr: 'vector(1)', labels: {a: '{{ $other }}'}}              # undefined variable
          {record: a.b, expr: 'vector(1)'}                                        # invalid recording rule name
          {alert: A, expr: 'vector(1)', labels: {a: '{{ query "vector(1)" }}'}}   # a template calls query
          {alert: A, expr: 'vector(1)', annotations: {a: '{{"x"|query|first}}'}}  # a template calls query
          {alert: A, expr: 'vector(1)', annotations: {a: '{{define "x"}}{{(query .)}}{{end}}'}} # a template calls query
          """)
  void aBadRuleIsRefusedAndTheStoredGroupsStay(String rule, String cause) throws IOException {
    Placement placement = new Placement("shop_bad_1", "bad", true);
    assertThat(put(placement, spec("[{name: one, rules: [%s]}]".formatted(GOOD)))).isEmpty();

    String edit = "[{name: new, rules: [%s]}, {name: two, rules: [%s]}]".formatted(GOOD, rule);

    assertThat(put(placement, spec(edit)))
        .singleElement()
        .asString()
        .startsWith("spec.groups[1]: ")
        .contains(cause);
    assertThat(names(placement)).containsExactly("one");
  }

  @Test
  void theWordQueryIsHarmlessWhereItIsNoCall() throws IOException {
    String text = "slow query {{ $query := $labels.query }}{{ urlquery $query \"query\" }}";
    Placement placement = new Placement("shop_word_1", "word", true);
    ObjectNode spec =
        spec(
            "[{name: one, rules: [{alert: A, expr: 'vector(1)', annotations: {a: '%s'}}]}]"
                .formatted(text));

    assertThat(put(placement, spec)).isEmpty();
    assertThat(ruler.api.files("word").findValuesAsText("a")).containsExactly(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a/b", "a//b/", "a b+c", "100%", "%2e%2e", "a?b#c", "yes", "größe", "a..b", " a "})
  void aGroupOfAnyNameCanBeRenamed(String name) throws IOException {
    Placement placement = new Placement("shop_names_1", "names", false);
    ObjectNode spec = spec("[{name: last, rules: [%s]}]".formatted(GOOD));
    ObjectNode first = spec.deepCopy();
    ((ObjectNode) first.at("/groups/0")).put("name", name);

    assertThat(put(placement, first)).isEmpty();
    assertThat(names(placement)).containsExactly(name);
    assertThat(put(placement, spec)).isEmpty();
    assertThat(names(placement)).containsExactly("last");
  }

  @Test
  void anUnreadableTrialThatWasLeftBehindHoldsUpNothing() throws IOException {
    ObjectNode spec = spec("[{name: g, rules: [%s]}]".formatted(GOOD));
    ObjectNode left = spec.at("/groups/0").deepCopy();
    ((ObjectNode) left.at("/rules/0")).putObject("annotations").put("a", "|\r\u2028");
    ruler.api.put(Rules.CHECK_TENANT, "trial", left);
    assertThatThrownBy(() -> ruler.api.files(Rules.CHECK_TENANT))
        .hasMessageContaining("cannot be read");

    assertThat(put(new Placement("shop_after_1", "after", false), spec)).isEmpty();
  }

  @Test
  void newTermsInTheSameTenantKeepTheGroups() throws IOException {
    ObjectNode spec = spec("[{name: g, rules: [%s]}]".formatted(GOOD));
    Placement confined = new Placement("shop_terms_1", "terms", true);
    put(new Placement(confined.file(), "terms", false), spec);
    put(confined, spec);

    assertThat(names(confined)).containsExactly("g");
    assertThat(new RuleStore(ruler.api).placements())
        .filteredOn(each -> each.tenant().equals("terms"))
        .containsExactly(confined);
  }

  /** The names are the longest that there can be, so this also shows that their notes fit. */
  @Test
  void aFullNamespaceOrStackTakesEditsButNoNewResource(@TempDir Path directory) throws Exception {
    ObjectNode spec = spec("[{name: g, rules: [%s]}]".formatted(GOOD));
    try (TestRuler own = new TestRuler(Loopback.HOST, Loopback.freePort(), directory)) {
      for (int namespace = 0; namespace < 4; namespace++) {
        for (int name = 0; name < 499; name++) {
          Placement noted = longest(namespace, name);
          ObjectNode note = Json.object().put("name", noted.tenant() + "|confined");
          own.api.put(Rules.CHECK_TENANT, noted.file(), note);
        }
        assertThat(put(own, longest(namespace, 499), spec)).isEmpty();
        assertThat(put(own, longest(namespace, 500), spec))
            .singleElement()
            .asString()
            .contains("500 from one namespace");
      }

      assertThat(put(own, longest(4, 0), spec))
          .singleElement()
          .asString()
          .contains("2000 resources");
      assertThat(put(own, longest(0, 0), spec)).isEmpty();
    }
  }

  private static Placement longest(int namespace, int name) {
    return new Placement(
        "%063d_%080d_%s".formatted(namespace, name, new UUID(0, 0)), "t".repeat(150), true);
  }

  /** A ruler that cannot read back one of its own files loads none of that tenant's. */
  @Test
  void whateverTextIsAcceptedLoadsBesideTheOthers() throws IOException {
    List<String> parts =
        List.of(
            " ", "\n", "\n", "\t", "\r", "a", "- ", ": ", "#", "|", "'", "\"", "\\", "\u0085",
            "\u2028", "\uFEFF", "\0", "é", "😀", "---", "on", "1e3", "~", "<<");
    Random random = new Random(14);
    List<String> accepted = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(1 + random.nextInt(5), 0, parts.size()).forEach(at -> text.append(parts.get(at)));
      ObjectNode spec = spec("[{name: g, interval: 1h, rules: [%s]}]".formatted(GOOD));
      ((ObjectNode) spec.at("/groups/0/rules/0"))
          .putObject("annotations")
          .put("a", text.toString());
      if (put(new Placement("shop_text_" + i, "text", false), spec).isEmpty()) {
        accepted.add(text.toString());
      }
    }

    assertThat(accepted).hasSizeBetween(100, 199);
    eventually(
        () ->
            assertThat(
                    ruler
                        .running("text")
                        .valueStream()
                        .map(group -> group.at("/rules/0/annotations/a").asText()))
                .containsExactlyInAnyOrderElementsOf(accepted));
    eventually(() -> assertThat(ruler.running(Rules.CHECK_TENANT)).isEmpty());
  }

  private static ObjectNode spec(String groups) {
    return RuleSamples.yaml("{tenantID: t, groups: " + groups + "}");
  }

  private static List<String> put(Placement placement, ObjectNode spec) throws IOException {
    return put(ruler, placement, spec);
  }

  private static List<String> put(TestRuler to, Placement placement, ObjectNode spec)
      throws IOException {
    Field field = new Field(spec, "spec");
    List<ObjectNode> groups =
        spec.path("groups").valueStream().map(RuleGroups::normalized).toList();
    new RuleStore(to.api).put(placement, groups, field.get("groups"));
    return field.problems().stream().map(Object::toString).toList();
  }

  private static List<String> names(Placement placement) throws IOException {
    return ruler.api.groups(placement.tenant(), placement.file()).stream()
        .map(group -> group.path("name").asText())
        .toList();
  }
}
