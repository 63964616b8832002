package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

class RulerConfigsTest {
  private static RulerConfigs.Converted convert(String spec) {
    ObjectNode document =
        Stacks.read("kind: RulerConfig\nmetadata: {name: old}\nspec:\n" + spec.indent(2)).get(0);
    assertThat(RulerConfigs.is(document)).isTrue();
    RulerConfigs.Converted converted = RulerConfigs.convert(document);
    assertThat(Stacks.planned("rules: {enabled: true}", "ruler: " + converted.ruler()).problems())
        .isEmpty();
    return converted;
  }

  @Test
  void aSpecWithNoSecretIsCopiedAsItIs() {
    String spec =
        """
        pollInterval: 30s
        alertmanager: {endpoints: ["http://am:9093/a@b"], enableV2: true, externalLabels: {a: b}}
        remoteWrite:
          enabled: true
          client: {name: m, url: "http://m/push", authorization: basic, authorizationSecretName: s}
        """;
    RulerConfigs.Converted converted = convert(spec);
    assertThat(converted.ruler()).isEqualTo(Stacks.read(spec).get(0));
    assertThat(converted.notes()).isEmpty();
  }

  @Test
  void eachSecretIsReplacedAndNotedButNeverPrinted() {
    RulerConfigs.Converted converted =
        convert(
            """
            alertmanager:
              endpoints: ["http://am"]
              client: {basicAuth: {username: ann, password: hunter2}}
            overrides:
              a: {alertmanager: {endpoints: ["http://am"], client: {headerAuth: {credentials: hunter2}}}}
              c: {alertmanager: {endpoints: ["https://hunter2@am"]}}
              b: {alertmanager: {endpoints: ["https://bob:hunter2@x@am/p"]}}
            remoteWrite:
              enabled: true
              client:
                url: http://u:hunter2@m/push
                proxyUrl: http://u:hunter2@proxy
                additionalHeaders: {X-Api-Key: hunter2, X-Team: shop}
            """);
    assertThat(converted.toString()).doesNotContain("hunter2").contains("X-Team");
    assertThat(converted.ruler().findValuesAsText("key"))
        .containsExactly("password", "a-credentials", "b-password");
    assertThat(converted.ruler().findValuesAsText("secretName"))
        .containsOnly("old-alertmanager-credentials");
    assertThat(converted.ruler().findValuesAsText("username")).containsExactly("ann", "bob");
    assertThat(converted.notes())
        .hasSize(8)
        .anyMatch(
            note ->
                note.toString().contains("a-credentials of a Secret old-alertmanager-credentials"));
  }

  @Test
  void whatLokiLacksForATenantIsDroppedWithANote() {
    RulerConfigs.Converted converted =
        convert(
            """
            overrides:
              a: {alertmanager: {endpoints: ["http://am"], externalUrl: "http://g", notificationQueue: {timeout: 1s, resendDelay: 1m}}}
            """);
    assertThat(converted.ruler().toString())
        .contains("timeout")
        .doesNotContain("externalUrl", "resendDelay");
    assertThat(converted.notes()).hasSize(2);
  }
}
