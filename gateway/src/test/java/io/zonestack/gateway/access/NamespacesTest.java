package io.zonestack.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Parameters;
import io.zonestack.gateway.request.Route;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamespacesTest {
  private static Namespaces of(String path, String query) {
    return Namespaces.of(
        new LokiRequest(
            Route.of("/api/logs/v1/application/loki/api/v1/" + path, false),
            new Parameters(Map.of("query", List.of(query)))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      {NS="a"}; [a]; false
      {NS=~`a|b-1`, x="c"}; [a, b-1]; false
      {NS=~"(a|b)"}; [a, b]; false
      rate({NS="a"}[1m]) / rate({x="b"}[1m]); [a]; true
      {NS=~"a.*"}; []; true
      {NS=~"a|"}; []; true
      {NS="a|b"}; []; true
      {NS!="a"}; []; true
      {x="a"} | NS="b"; []; true
      """)
  void onlyPlainNamesCount(String query, String named, boolean open) {
    Namespaces asked = of("query", query.replace("NS", "kubernetes_namespace_name"));
    assertThat(asked.named()).hasToString(named);
    assertThat(asked.open()).isEqualTo(open);
  }

  @Test
  void theMatcherUsesTheLabelThatTheRequestDoes() {
    assertThat(of("query", "{k8s_namespace_name=\"a\"}").labels())
        .containsExactly("k8s_namespace_name");
    assertThat(of("label/k8s_namespace_name/values", "").labels())
        .containsExactly("k8s_namespace_name");
    assertThat(of("labels", "").labels()).containsExactly("kubernetes_namespace_name");
    assertThatThrownBy(
            () -> of("query", "{k8s_namespace_name=\"a\", kubernetes_namespace_name=\"b\"}"))
        .hasFieldOrPropertyWithValue("status", 400);
  }
}
