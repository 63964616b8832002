package io.zonestack.rules;

import static io.zonestack.rules.RuleSamples.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.logql.LabelMatcher;
import io.zonestack.logql.Query;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleGroupsTest {
  private static final Placement CONFINED = new Placement("shop_r_1", "application", true);

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '`',
      textBlock =
          """
          {name: " "}                                  @ [0].name: is empty
          {name: a}, {name: a}                         @ [1].name: "a" is repeated
          {name: /a}                                   @ [0].name: "/a" reads as a path
          {name: a/../..}                              @ [0].name: "a/../.." reads as a path
          {name: a, interval: 1.5h}                    @ [0].interval: "1.5h" is not a duration
          {name: a, interval: 30s1m}                   @ [0].interval: "30s1m" is not a duration
          {name: a, interval: 5ms}                     @ [0].interval: is under a second
          {name: a, limit: -1}                         @ [0].limit: is negative
          {name: a, rules: [{expr: vector(1)}]}        @ [0].rules[0].alert: is required
          {name: a, rules: [{alert: A, expr: " "}]}    @ [0].rules[0].expr: is required
          {name: a, rules: [{alert: A, expr: vector(1), for: soon}]}     @ [0].rules[0].for: "soon" is not
          {name: a, rules: [{alert: A, expr: '( ({a="b"} |= "c"))'}]}    @ [0].rules[0].expr: returns lines
          {name: a, rules: [{alert: A, expr: 'rate({a="b"[1m])'}]}       @ [0].rules[0].expr: cannot be held
          {name: a, rules: [{alert: A, expr: 'rate({k8s_namespace_name="shop"}[1m]) / rate({k8s_namespace_name="bank"}[1m])'}]} @ [0].rules[0].expr: "bank" is another namespace
          """)
  void aFaultNamesItsField(String groups, String problem) {
    Field spec = new Field(yaml("{tenantID: t, groups: [" + groups + "]}"), "spec");
    RuleGroups.of(spec, "alert", CONFINED, true);
    assertThat(spec.problems()).singleElement().asString().startsWith("spec.groups" + problem);
  }

  @Test
  void aSpecPastALimitIsRefusedAndNotRead() {
    for (var spec :
        List.of(
            yaml("{groups: [" + "{name: a},".repeat(101) + "]}"),
            yaml("{groups: [{name: " + "a".repeat(256 << 10) + "}]}"),
            yaml("{groups: [{rules: [" + "{},".repeat(501) + "]}]}"),
            yaml(
                "{groups: [{rules: ["
                    + "{labels: {a, b, c, d, e, f}, annotations: {a, b, c, d, e}},".repeat(455)
                    + "]}]}"),
            Json.MAPPER.getNodeFactory().textNode("too large"))) {
      Field field = new Field(spec, "spec");
      RuleGroups.checkSize(field);
      assertThat(RuleGroups.of(field, "alert", CONFINED, true)).isEmpty();
      assertThat(field.problems()).singleElement().asString().endsWith("several resources");
    }
  }

  @Test
  void anAuthorCannotClaimAnotherNamespaceOrTenant() {
    ObjectNode spec =
        yaml(
            """
            tenantID: application
            groups:
              - name: a
                interval: 1m30s
                limit: 0
                rules:
                  - alert: A
                    for: 0s
                    expr: "\\n rate({app=\\"x\\"}[1m])\\n"
                    labels: {namespace: bank, k8s_namespace_name: bank, tenantId: audit, team: b}
            """);

    assertThat(RuleGroups.of(new Field(spec, "spec"), "alert", CONFINED, true))
        .containsExactly(
            yaml(
                """
                name: a
                interval: 90000ms
                rules:
                  - alert: A
                    expr: rate({app="x", kubernetes_namespace_name="shop"}[1m])
                    labels: {namespace: shop, k8s_namespace_name: shop, kubernetes_namespace_name: shop, tenantId: application, team: b}
                """));
  }

  @Property(seed = "14", tries = 300)
  void everySelectorOfAConfinedRuleHasItsNamespace(@ForAll("selectors") List<String> selectors) {
    ObjectNode spec = yaml("{tenantID: t, groups: [{name: a, rules: [{alert: A}]}]}");
    String expr =
        selectors.stream().map("rate(%s[1m])"::formatted).collect(Collectors.joining(" or "));
    ((ObjectNode) spec.at("/groups/0/rules/0")).put("expr", expr);
    Field field = new Field(spec, "spec");

    ObjectNode group = RuleGroups.of(field, "alert", CONFINED, true).get(0);

    assertThat(field.problems()).isEmpty();
    assertThat(RuleGroups.normalized(group)).isEqualTo(group);
    assertThat(new Query(group.at("/rules/0/expr").asText()).selectors())
        .hasSameSizeAs(selectors)
        .allSatisfy(
            matchers ->
                assertThat(matchers)
                    .containsAnyOf(
                        LabelMatcher.of("kubernetes_namespace_name", "=", "shop"),
                        LabelMatcher.of("k8s_namespace_name", "=", "shop")));
  }

  @Provide
  Arbitrary<List<String>> selectors() {
    return Arbitraries.of(
            "{app=\"x\"}",
            "{kubernetes_namespace_name=\"shop\"}",
            "{k8s_namespace_name=\"shop\"}",
            "{kubernetes_namespace_name=~\".+\"}",
            "{k8s_namespace_name!=\"shop\", a=\"b\"}",
            "{a=`kubernetes_namespace_name=\"shop\"`}",
            "{a=\"b\" # kubernetes_namespace_name=\"shop\"\n}",
            "{a=\"b\"} |= \"{kubernetes_namespace_name=\\\"shop\\\"}\"")
        .list()
        .ofMinSize(1)
        .ofMaxSize(4);
  }
}
