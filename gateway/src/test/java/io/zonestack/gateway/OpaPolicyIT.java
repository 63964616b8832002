package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.encode;
import static io.zonestack.gateway.TestGateway.form;
import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.gateway.request.Endpoint;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real OPA is asked, and what its answers do. The caller's name picks the rule. */
@Tag("opa")
class OpaPolicyIT extends WithStubLoki {
  private static final String RULES =
      """
      allow := input.extras.metadataOnly if input.subject == "browser"
      allow := {"allowed": "true", "data": json.marshal({"matchers": two})} if input.subject == "both"
      allow := {"allowed": "true", "data": json.marshal({"matchers": two, "matcherOp": "or"})} if input.subject == "either"
      allow := {"allowed": "true", "padding": kib(8191)} if input.subject == "large"
      allow := {"allowed": "true", "padding": kib(8192)} if input.subject == "too-large"
      two := [{"Type": 0, "Name": "team", "Value": "a"}, {"Type": 2, "Name": "env", "Value": "b|c"}]
      kib(n) := concat("", ["%s" | some _ in numbers.range(1, n)])
      """
          .formatted("x".repeat(1024));

  private static StubIssuer issuer;
  private static OpaServer opa;

  @BeforeAll
  static void startDeciders(@TempDir Path directory) throws IOException {
    issuer = new StubIssuer();
    opa = new OpaServer(directory, RULES);
  }

  @AfterAll
  static void stopDeciders() {
    issuer.close();
    opa.close();
  }

  @BeforeEach
  void start() throws IOException {
    gateway.start(
        "mode: dynamic\ntenants: [{name: a, id: a, %s}]\n%s"
            .formatted(issuer.oidc(gateway, ""), opa.setting()));
  }

  @Test
  void onlyLabelsAndSeriesAreMetadata() throws Exception {
    List<Endpoint> allowed = new ArrayList<>();
    for (Endpoint endpoint : Endpoint.values()) {
      HttpRequest.Builder request = request("browser", endpoint.paths.get(0).replace("*", "app"));
      if (send(endpoint.methods().contains("GET") ? request : form(request, "")).statusCode()
          == 200) {
        allowed.add(endpoint);
      }
    }
    assertThat(allowed)
        .containsExactlyInAnyOrder(Endpoint.LABELS, Endpoint.LABEL_VALUES, Endpoint.SERIES);
  }

  @Test
  void allMatchersMustHoldUnlessTheAnswerSaysOr() throws Exception {
    read("both", "query_range");
    read("either", "query_range");
    assertThat(loki.seen)
        .map(seen -> seen.parameters().first("query").strip())
        .containsExactly(
            "{app=\"x\", team=\"a\", env=~\"b|c\"}",
            "{app=\"x\"} | team=\"a\" or env=~\"^(?:b|c)$\"");
  }

  @Test
  void orHidesWhatWouldCountOtherLines() throws Exception {
    loki.behaviour =
        request -> request.response().end("{\"data\":{\"result\":[],\"stats\":{\"lines\":7}}}");
    assertThat(read("both", "query_range").body()).contains("result", "stats");
    assertThat(read("either", "query_range").body()).contains("result").doesNotContain("stats");
    for (String path :
        List.of("index/stats", "index/volume", "index/volume_range", "detected_labels")) {
      assertThat(read("both", path).statusCode()).as(path).isEqualTo(200);
      assertThat(read("either", path).statusCode()).as(path).isEqualTo(403);
    }
  }

  @Test
  void anAnswerOfOverEightMibAllowsNothing() throws Exception {
    assertThat(read("large", "labels").statusCode()).isEqualTo(200);
    assertThat(read("too-large", "labels").statusCode()).isEqualTo(503);
    eventually(() -> assertThat(gateway.log).anyMatch(line -> line.contains("larger than 8 MiB")));
  }

  private HttpResponse<String> read(String caller, String path) throws Exception {
    return send(request(caller, "/loki/api/v1/" + path + "?query=" + encode("{app=\"x\"}")));
  }

  private HttpRequest.Builder request(String caller, String path) throws Exception {
    return gateway
        .request("/api/logs/v1/a" + path)
        .header("Authorization", "Bearer " + issuer.token(caller));
  }
}
