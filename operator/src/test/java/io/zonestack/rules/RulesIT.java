package io.zonestack.rules;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Rules;
import io.zonestack.kube.Kind;
import io.zonestack.testing.FaultyProxy;
import io.zonestack.testing.FaultyProxy.Fault;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rules in two namespaces, one stack, and a ruler's API at the address of its simulated pod. */
class RulesIT {
  private static final String ONE = "vector(1)";
  private static final String TWO = "vector(2)";
  private static final String BROKEN = "sum(";

  @TempDir static Path directory;
  private static FaultyProxy proxy;
  private static OperatorProcess operator;
  private static TestStack stack;
  private static TestStack team;
  private static TestRuler ruler;

  @BeforeAll
  static void start() throws IOException {
    TestCluster.reset();
    stack = TestStack.of();
    team = TestStack.of();
    proxy = new FaultyProxy(TestCluster.get());
    startOperator();
    stack.apply(
        TestStack.SECRET
            + "---\n"
            + TestStack.SPREAD
            + """
              rules:
                enabled: true
                selector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}
                namespaceSelector: {}
                tenantNamespaces: {shop: {matchLabels: {team: shop}}}
            """);
    stack.awaitReady();
    ObjectNode pod =
        stack.list(Kind.POD).stream()
            .filter(each -> each.at("/metadata/name").asText().startsWith("logs-ruler-"))
            .findFirst()
            .orElseThrow();
    ruler = new TestRuler(pod.at("/status/podIP").asText(), 3100, directory);
  }

  private static void startOperator() throws IOException {
    operator =
        OperatorProcess.launch(
                proxy.kubeconfig(), Map.of(), "--token-review-namespaces", stack.namespace)
            .awaitReady()
            .awaitLeading();
  }

  @AfterEach
  void deletingTheResourcesLeavesNothingInLoki() {
    stack.kubectl("delete", "alertingrules,recordingrules", "--all");
    team.kubectl("delete", "alertingrules,recordingrules", "--all");
    eventually(() -> assertThat(ruler.api.files(Rules.CHECK_TENANT)).isEmpty());
    eventually(() -> assertThat(ruler.rules("shop")).isEmpty());
  }

  @AfterAll
  static void stop() throws Exception {
    stack.delete();
    operator.close();
    proxy.close();
    ruler.close();
  }

  @Test
  void aBadEditKeepsTheLastGoodVersionAndHarmsNoOther() throws IOException {
    Map<String, String> pods = stack.pods();
    assertThat(applyAndWait(stack, alert("a", "shop", ONE))).startsWith("0 ");

    assertThat(applyAndWait(stack, alert("a", "bank", BROKEN)))
        .startsWith("1 ")
        .contains(
            "the last good version still runs", "spec.groups[0]: Loki refuses it", "parse error");
    String recording =
        alert("b", "shop", TWO).replace("Alerting", "Recording").replace("alert:", "record:");
    assertThat(applyAndWait(stack, recording)).startsWith("0 ");
    assertThat(ruler.rules("shop")).containsExactly("a: " + ONE, "b: " + TWO);
    eventually(
        () ->
            assertThat(operator.get("/metrics").body())
                .contains("state=\"invalid\"} 1", "state=\"delivered\"} 1"));

    assertThat(applyAndWait(stack, alert("a", "bank", TWO))).startsWith("0 ");
    assertThat(ruler.rules("bank")).containsExactly("a: " + TWO);
    assertThat(ruler.rules("shop")).containsExactly("b: " + TWO);

    stack.kubectl("label", "alertingrule", "a", "skip=yes");
    awaitStatus(stack, "a", "NotSelected");
    eventually(() -> assertThat(ruler.rules("bank")).isEmpty());
    assertThat(stack.pods()).isEqualTo(pods);
  }

  @Test
  void anotherNamespaceRunsRulesOnlyWhileItMayReadTheTenant() throws IOException {
    team.apply(alert("a", "shop", ONE));
    assertThat(awaitStatus(team, "a", "TenantNotAllowed")).contains("spec.rules.tenantNamespaces");
    assertThat(ruler.rules("shop")).isEmpty();

    team.kubectl("label", "namespace", team.namespace, "team=shop");
    awaitStatus(team, "a", "Delivered");
    team.apply(alert("a", "bank", TWO));
    assertThat(awaitStatus(team, "a", "TenantNotAllowed")).contains("still runs");
    assertThat(ruler.rules("shop")).containsExactly("a: " + ONE);
    assertThat(ruler.rules("bank")).isEmpty();

    team.kubectl("label", "namespace", team.namespace, "team-");
    eventually(
        () -> assertThat(awaitStatus(team, "a", "TenantNotAllowed")).contains("no version runs"));
    assertThat(ruler.rules("shop")).isEmpty();
  }

  @Test
  void aFailedListRemovesNothingAndWhatWasDeletedMeanwhileGoesAfterwards() throws IOException {
    stack.apply(alert("kept", "shop", ONE) + "---\n" + alert("gone", "other", ONE));
    awaitStatus(stack, "kept", "Delivered");
    awaitStatus(stack, "gone", "Delivered");
    ruler.api.put(
        "other",
        "by-hand",
        RuleSamples.yaml("{name: g, rules: [{alert: mine, expr: " + TWO + "}]}"));
    operator.close();
    stack.kubectl("delete", "alertingrule", "gone");
    String version = stack.get(Kind.ALERTING_RULE, "kept").at("/metadata/resourceVersion").asText();

    // A 404 is the worst failure: it looks as if the kind were not installed.
    AtomicInteger asked = new AtomicInteger();
    proxy.decide(
        call -> {
          if (call.uri().contains(stack.namespace + "/alertingrules")) {
            asked.incrementAndGet();
          }
          return call.uri().contains("/alertingrules") ? Fault.refused(404) : Fault.NONE;
        });
    startOperator();
    eventually(() -> assertThat(asked).hasValueGreaterThan(4));
    assertThat(ruler.rules("shop")).containsExactly("kept: " + ONE);
    assertThat(ruler.rules("other")).hasSize(2);

    proxy.heal();
    eventually(() -> assertThat(ruler.rules("other")).containsExactly("mine: " + TWO));
    eventually(
        () -> assertThat(operator.get("/metrics").body()).contains("state=\"delivered\"} 1"));
    assertThat(ruler.rules("shop")).containsExactly("kept: " + ONE);
    assertThat(stack.get(Kind.ALERTING_RULE, "kept").at("/metadata/resourceVersion").asText())
        .isEqualTo(version);
  }

  private static String alert(String name, String tenant, String expr) {
    return """
        apiVersion: zonestack.io/v1
        kind: AlertingRule
        metadata: {name: %s}
        spec:
          tenantID: %s
          groups: [{name: g, interval: 60s, rules: [{alert: %1$s, expr: "%s"}]}]
        """
        .formatted(name, tenant, expr);
  }

  private static String applyAndWait(TestStack in, String yaml) throws IOException {
    in.apply(yaml);
    return in.command(
        "wait", "-f", Files.writeString(directory.resolve("rule.yaml"), yaml).toString());
  }

  /** Returns the message of the Ready condition. */
  private static String awaitStatus(TestStack in, String name, String summary) {
    StringBuilder message = new StringBuilder();
    eventually(
        () -> {
          JsonNode rule = in.get(Kind.ALERTING_RULE, name);
          assertThat(rule.at("/status/observedGeneration"))
              .isEqualTo(rule.at("/metadata/generation"));
          assertThat(rule.at("/status/summary").asText()).as("%s", rule).isEqualTo(summary);
          message.append(rule.at("/status/conditions/0/message").asText());
        });
    return message.toString();
  }
}
