package io.zonestack.rules;

import static io.zonestack.rules.RuleSamples.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.zonestack.api.Rules;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.testing.TestStack;
import io.zonestack.validation.Field;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulePolicyTest {
  private static final String STATIC =
      "{mode: static, authentication: [{tenantName: shop, tenantId: id-1}, {tenantName: bank, tenantId: id-2}]}";
  private static final String ALL = "enabled: true, selector: {}, namespaceSelector: {}";
  private static final Map<String, String> SHOP = Map.of("team", "shop");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          enabled: true                                                   | true  | false | false
          enabled: false, selector: {}, namespaceSelector: {}             | true  | false | false
          enabled: true, selector: {}                                     | true  | true  | false
          enabled: true, selector: {}, namespaceSelector: {}              | true  | true  | true
          enabled: true, selector: {}, namespaceSelector: {}              | false | true  | false
          enabled: true, selector: {matchLabels: {a: c}}                  | true  | false | false
          enabled: true, selector: {}, namespaceSelector: {matchExpressions: [{key: team, operator: NotIn, values: [shop]}]} | true | true | false
          """)
  void selection(String rules, boolean trusted, boolean own, boolean other) {
    RulePolicy policy = policy(rules, "null", trusted);
    assertThat(policy.selects(rule("obs"), SHOP)).isEqualTo(own);
    assertThat(policy.selects(rule("shop"), SHOP)).isEqualTo(other);
  }

  @Test
  void anotherNamespaceMayNameOnlyItsOwnTenants() {
    RulePolicy policy =
        policy(ALL + ", tenantNamespaces: {shop: {matchLabels: {team: shop}}}", STATIC, true);

    assertThat(place(policy, "shop", "shop", SHOP)).isEqualTo("id-1");
    assertThat(place(policy, "shop", "id-1", SHOP)).isEqualTo("id-1");
    assertThat(place(policy, "obs", "bank", Map.of())).isEqualTo("id-2");
    assertThat(place(policy, "shop", "shop", Map.of())).contains("may not read");
    assertThat(place(policy, "shop", "bank", SHOP)).contains("may not read");
    assertThat(place(policy, "shop", "id-2", SHOP)).contains("may not read");
    assertThat(place(policy, "obs", "shpo", SHOP)).endsWith("name one of bank, shop");
  }

  @Test
  void withoutAGatewayAnyOneTenantMayBeNamed() {
    RulePolicy policy = policy(ALL, "null", true);

    assertThat(place(policy, "obs", "any", SHOP)).isEqualTo("any");
    assertThat(place(policy, "obs", "a|b", SHOP)).contains("is not a tenant id");
    assertThat(place(policy, "obs", Rules.CHECK_TENANT, SHOP)).contains("operator's checks");
    assertThat(place(policy, "shop", "any", SHOP)).contains("may not read");
  }

  @Test
  void onOpenShiftAnApplicationRuleRunsOnlyConfined() {
    RulePolicy policy = policy(ALL + ", tenantNamespaces: {application: {}}", "{}", true);

    assertThat(place(policy, "shop", "application", SHOP)).isEqualTo("application confined");
    assertThat(place(policy, "obs", "application", SHOP)).isEqualTo("application confined");
    assertThat(place(policy, "obs", "audit", SHOP)).isEqualTo("audit");
    assertThat(place(policy, "openshift-x", "infrastructure", SHOP)).contains("may not read");
    assertThat(policy.permits(new Placement("shop_r_1", "application", false), SHOP)).isFalse();
  }

  @Test
  void aStackThatIsInvalidUnmanagedOrTurnsItsRulerOffKeepsItsRules() {
    assertThat(policy("enabled: false", "null", true).hold()).isPresent();
    assertThat(policy(ALL, "null", true).hold()).isEmpty();
    assertThat(
            policy(
                    ALL + ", tenantNamespaces: {a: {matchExpressions: [{key: a, operator: Is}]}}",
                    "null",
                    true)
                .hold())
        .contains("its spec is invalid");
    assertThat(policy(ALL, "null\n  managementState: Unmanaged", true).hold())
        .contains("it is Unmanaged");
  }

  @Test
  void aFileOfTheLongestNamesFitsInASegmentOfAKey() {
    var id = new RuleResource.Id(Kind.ALERTING_RULE, new Key("n".repeat(63), "r".repeat(253)));
    String file = new RuleResource(id, new Generation("u".repeat(36), 1), Map.of()).file();
    assertThat(Base64.getUrlEncoder().encode(file.getBytes())).hasSizeLessThan(256);
  }

  private static RulePolicy policy(String rules, String tenants, boolean trusted) {
    String stack = TestStack.SPREAD.replace("{name: logs}", "{name: logs, namespace: obs}");
    return new RulePolicy(yaml(stack + "  rules: {" + rules + "}\n  tenants: " + tenants), trusted);
  }

  private static RuleResource rule(String namespace) {
    var id = new RuleResource.Id(Kind.ALERTING_RULE, new Key(namespace, "r"));
    return new RuleResource(id, new Generation("1", 1), Map.of("a", "b"));
  }

  private static String place(
      RulePolicy policy, String namespace, String tenant, Map<String, String> labels) {
    Field field = new Field(TextNode.valueOf(tenant), "spec.tenantID");
    Placement placement = policy.place(rule(namespace), field, labels);
    return field.isSound()
        ? placement.tenant() + (placement.confined() ? " confined" : "")
        : field.problems().get(0).message();
  }
}
