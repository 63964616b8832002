package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.gateway.request.Endpoint;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The rules API. A parameter confines these reads, as a caller's rights do in AccessTableIT. */
class RulesApiTest extends WithStubLoki {
  private static final String RULES = "/prometheus/api/v1/rules";
  private static final String FILES = "/loki/api/v1/rules";
  private static final String SHOP = "?kubernetes_namespace_name=shop";

  @Test
  void noWriteReachesTheRuler() throws Exception {
    gateway.start(PASSTHROUGH);
    for (String path : List.of(FILES + "/f", FILES + "/f/g", "/api/prom/rules/f", RULES)) {
      for (String method : List.of("POST", "PUT", "DELETE")) {
        var write = gateway.request(path).method(method, BodyPublishers.noBody());
        assertThat(send(write).statusCode()).isEqualTo(405);
      }
    }
    assertThat(loki.seen).isEmpty();
  }

  @Test
  void theApiComesAndGoesWithTheRuler() throws Exception {
    gateway.withoutRuler().start(PASSTHROUGH);
    assertThat(get(RULES).statusCode()).isEqualTo(404);
    assertThat(get(RULES).body()).contains("spec.rules.enabled");

    gateway.loki(loki.port, "[]", "").configure(PASSTHROUGH);
    eventually(() -> assertThat(get(RULES).statusCode()).isEqualTo(200));
    gateway.withoutRuler().configure(PASSTHROUGH);
    eventually(() -> assertThat(get(RULES).statusCode()).isEqualTo(404));
  }

  @Test
  void aConfinedCallerGetsNothingOfAnAnswerThatCannotBeFiltered() throws Exception {
    gateway.start(PASSTHROUGH);
    for (String path : List.of(RULES, FILES)) {
      for (String answer : List.of("bank: [", "{\"data\": \"bank\"}", "bank".repeat(2 << 20))) {
        loki.behaviour = request -> request.response().end(answer);
        assertThat(get(path + SHOP).statusCode()).isEqualTo(502);
        assertThat(get(path + SHOP).body()).doesNotContain("bank");
      }
      loki.behaviour = request -> request.response().setStatusCode(400).end("bank is broken");
      assertThat(get(path + SHOP).body()).doesNotContain("bank");
    }
    // Those answers together were more than the memory for filtering, which is free again.
    loki.behaviour = loki::answer;
    assertThat(get(RULES + SHOP).body()).contains("shop");
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "LOKI_BIN", matches = ".+")
  void realAnswersKeepOnlyTheNamespacesRules(@TempDir Path directory) throws Exception {
    try (var real = new RealLoki(directory)) {
      String rule =
          "{alert: %s, expr: vector(1), labels: {kubernetes_namespace_name: %1$s, a: 'no'}}";
      String shop = rule.formatted("shop");
      String bank = rule.formatted("bank");
      store(real, "mixed", "{name: 'a/b 100%', interval: 1s, rules: [" + shop + ", " + bank + "]}");
      store(real, "of-bank", "{name: g, interval: 1s, rules: [" + bank + "]}");
      gateway.loki(real.port, "[]", "").start(PASSTHROUGH);
      eventually(
          () -> assertThat(get("/prometheus/api/v1/alerts").body()).contains("shop", "bank"));

      for (Endpoint endpoint : Endpoint.values()) {
        for (String pattern :
            endpoint.kind == Endpoint.Kind.RULES ? endpoint.paths : List.<String>of()) {
          String path = pattern.replaceFirst("\\*", "mixed").replace("*", "a%2Fb%20100%25");
          assertThat(get(path).body()).as(path).contains("shop", "bank");
          assertThat(get(path + SHOP).body())
              .as(path)
              .contains("shop", "\"no\"")
              .doesNotContain("bank");
        }
      }
      for (String hidden : List.of("/of-bank", "/of-bank/g", "/absent", "/absent/g")) {
        assertThat(get(FILES + hidden + SHOP).statusCode()).as(hidden).isEqualTo(404);
        assertThat(get(FILES + hidden + SHOP).body()).contains("no rule groups found");
      }
    }
  }

  private static void store(RealLoki real, String file, String group) throws Exception {
    var post = real.request(FILES + "/" + file, "t").POST(BodyPublishers.ofString(group));
    assertThat(send(post).statusCode()).isEqualTo(202);
  }

  private HttpResponse<String> get(String path) throws Exception {
    return send(gateway.request(path));
  }
}
