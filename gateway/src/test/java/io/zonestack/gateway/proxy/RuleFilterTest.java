package io.zonestack.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.zonestack.gateway.request.Endpoint;
import io.zonestack.logql.LabelMatcher;
import io.zonestack.logql.Scope;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleFilterTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          =, a, a, true
          =, a, ab, false
          =, a"\\b, a"\\b, true
          =~, a|b, b, true
          =~, a|b, ab, false
          =~, a\\.b, a.b, true
          =~, a\\.b, axb, false
          !=, a, b, true
          !=, a, a, false
          !=, a, '', false
          !=, a, {{ $labels.team }}, false
          !~, [[:alpha:]]+, bank, false
          !~, [[:alpha:]]+, 7, true
          """)
  void aRuleShowsOnlyIfItsOwnLabelMatches(
      String operator, String wanted, String value, boolean shown) {
    var scope = new Scope(List.of(LabelMatcher.of("team", operator, wanted)), false);
    assertThat(filter(scope, Map.of("labels", Map.of("team", value))).contains("labels"))
        .isEqualTo(shown);
  }

  @Test
  void oneMatcherIsEnoughOnlyIfTheScopeSaysSo() {
    var matchers = List.of(LabelMatcher.of("a", "=", "1"), LabelMatcher.of("b", "=", "1"));
    var rule = Map.of("labels", Map.of("a", "1", "b", "2"));
    assertThat(filter(new Scope(matchers, true), rule)).contains("labels");
    assertThat(filter(new Scope(matchers, false), rule)).doesNotContain("labels");
  }

  @Test
  void aRulesAlertsAreFilteredToo() {
    var own = Map.of("team", "shop");
    var alerts =
        List.of(Map.of("labels", own, "value", "7"), Map.of("labels", Map.of("team", "bank")));
    var scope = new Scope(List.of(LabelMatcher.of("team", "=", "shop")), false);
    assertThat(filter(scope, Map.of("labels", own, "alerts", alerts)))
        .contains("7")
        .doesNotContain("bank");
  }

  private static String filter(Scope scope, Map<String, ?> rule) {
    Buffer answer =
        JsonObject.of("data", Map.of("groups", List.of(Map.of("rules", List.of(rule))))).toBuffer();
    return new RuleFilter(List.of(scope)).apply(Endpoint.RULES, answer).toString();
  }
}
