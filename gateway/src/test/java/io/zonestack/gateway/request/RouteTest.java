package io.zonestack.gateway.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouteTest {
  @ParameterizedTest
  @CsvSource({
    "/api/logs/v1/a/loki/api/v1/push, a, PUSH, /loki/api/v1/push",
    "//api/logs/v1/a//loki/./api/v1/query/, a, QUERY, /loki/api/v1/query",
    "/api/logs/v1/a/../b/loki/api/v1/labels, b, LABELS, /loki/api/v1/labels",
    "/api/logs/v1/a/%2e%2E/b/loki/api/v1/query/../%70ush, b, PUSH, /loki/api/v1/push",
    "/api/logs/v1/a/api/prom/rules/values, a, RULE_FILE, /api/prom/rules/values",
    "/api/logs/v1/a/loki/api/v1/rules/f/..%2Fa%20b%3F, a, RULE_GROUP, /loki/api/v1/rules/f/..%252Fa%2520b%253F",
    "/api/logs/v1/a+b%2Fc/otlp/v1/logs, a+b/c, OTLP, /otlp/v1/logs",
    "/api/logs/v1/a/loki/api/v1/label/k8s.pod/values, a, LABEL_VALUES, /loki/api/v1/label/k8s.pod/values"
  })
  void theDecisionAndLokiGetOnePath(String raw, String tenant, Endpoint endpoint, String path) {
    assertThat(Route.of(raw, false))
        .extracting(Route::tenant, Route::endpoint, Route::path)
        .containsExactly(tenant, endpoint, path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "/config",
        "/flush",
        "/ring",
        "/ruler/ring",
        "/loki/api/v1/rules/a/b/c",
        "/metrics",
        "/loki/api/v1/delete",
        "/loki/api/v1/index/shards",
        "/values",
        "/loki/api/v1/query/../../../../config",
        "/loki/api/v1%2Fquery",
        "/loki/api/v1/%2571uery",
        "/loki/api/v1/Query",
        "/loki/api/v1/query;x",
        "/loki/api/v1/label/..%2F..%2Fx/values",
        "/loki/api/v1/label/a%3Fquery=/values",
        "/loki/api/v1/label/*/values",
        "/../../../../../loki/api/v1/query/x"
      })
  void anyOtherPathIsNotFound(String path) {
    assertThatThrownBy(() -> Route.of("/api/logs/v1/a" + path, false))
        .hasFieldOrPropertyWithValue("status", 404);
    assertThatThrownBy(() -> Route.of(path, true)).hasFieldOrPropertyWithValue("status", 404);
  }
}
