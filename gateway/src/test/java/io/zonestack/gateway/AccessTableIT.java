package io.zonestack.gateway;

import static io.zonestack.gateway.ApiServerFixture.user;
import static io.zonestack.gateway.TestGateway.encode;
import static io.zonestack.gateway.TestGateway.form;
import static io.zonestack.gateway.TestGateway.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.gateway.request.Endpoint;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every mode, every endpoint and every kind of caller, with a real issuer, OPA and API server. */
class AccessTableIT {
  private static final String TENANTS =
      "tenants: [{name: a, id: a-id, %s}, {name: b, id: b-id, %1$s}, {name: m, id: m-id, mTLS: {caFile: %s}}]\n";

  private static ApiServerFixture cluster;
  private static Certificate ca;
  private static HttpClient noCertificate;

  @TempDir Path directory;
  private final StubLoki loki = new StubLoki();
  private final Set<String> tokens = new HashSet<>();
  private TestGateway gateway;
  private String query = "{kubernetes_namespace_name=~\"shop|bank\"}";
  private String lastBody = "";

  private record Caller(HttpClient client, String token) {}

  @BeforeAll
  static void grant() throws Exception {
    cluster = ApiServerFixture.get();
    cluster.grant("collector", "create", "");
    cluster.grant("auditor", "get", "");
    cluster.grant("shopper", "get", "shop");
    cluster.grant("shopper", "create", "shop");
    ca = Certificate.authority();
    noCertificate = TestGateway.client(ca.tls(null));
  }

  @BeforeEach
  void create() throws Exception {
    gateway = new TestGateway(directory, loki.port).serving(ca.server());
  }

  @AfterEach
  void check() {
    gateway.close();
    loki.close();
    assertThat(tokens).noneMatch(String.join("\n", gateway.log)::contains);
  }

  @Test
  void staticMode() throws Exception {
    gateway.start(
        "mode: static\n"
            + tenants()
            + """
        roles:
          - {name: read, resources: [logs], tenants: [a, m], permissions: [read]}
          - {name: write, resources: [logs], tenants: [a, m], permissions: [write]}
          - {name: other, resources: [metrics], tenants: [a, m], permissions: [read, write]}
        roleBindings:
          - {name: r, roles: [read], subjects: [{kind: user, name: "%s"}, {kind: user, name: ann@example.com}]}
          - {name: w, roles: [write], subjects: [{kind: group, name: writers}]}
          - {name: o, roles: [other], subjects: [{kind: user, name: "%s"}]}
        """
                .formatted(user("ann"), user("bob")));
    rowsOfNamedTenants();
    assertThat(gateway.metrics())
        .contains("zonestack_gateway_requests_total{code=\"403\",route=\"otlp\",tenant=\"m\"}");
    assertThat(gateway.log)
        .anyMatch(
            line ->
                line.contains(
                    "\"tenant\":\"m\",\"route\":\"query\",\"subject\":\"ann@example.com\",\"status\":200"));
  }

  @Test
  @Tag("opa")
  void dynamicMode() throws Exception {
    String rules =
        """
        ours if { [input.tenant, input.tenantID] in {["a", "a-id"], ["m", "m-id"]}; input.resource == "logs" }
        allow := true if { ours; input.permission == "read"; input.subject in {"%s", "ann@example.com"} }
        allow := {"allowed": "true"} if { ours; input.permission == "write"; "writers" in input.groups }
        allow := {"allowed": "false"} if "refused" in input.groups
        allow := {"allowed": "true", "data": {"matchers": [], "matcherOp": "or"}} if "none" in input.groups
        allow := {"allowed": "true", "data": "{\\"matcher\\": []}"} if "typo" in input.groups
        allow := {"allowed": "true", "data": json.marshal(limits)} if { "limited" in input.groups; input.permission == "read" }
        limits := {"matchers": [{"Type": 2, "Name": "team", "Value": "a|b"}]}
        """
            .formatted(user("ann"));
    try (var opa = new OpaServer(directory, rules)) {
      gateway.start("mode: dynamic\n" + tenants() + opa.setting());
      rowsOfNamedTenants();
      row("refused", token("bob", "logs", "refused"), "a", 403, 403, "");
      row("one of no matchers", token("bob", "logs", "none"), "a", 403, 403, "");
      row("matchers misspelt", token("bob", "logs", "typo"), "a", 503, 503, "");
      row("with matchers", token("bob", "logs", "limited"), "a", 403, 200, ", team=~\"a|b\"}");
    }
    row("OPA is down", token("ann", "logs"), "a", 503, 503, "");
  }

  private void rowsOfNamedTenants() throws Exception {
    row("user", token("ann", "logs"), "a", 403, 200, "");
    row("group", token("bob", "logs", "writers"), "a", 200, 403, "");
    row("both", token("ann", "logs", "writers"), "a", 200, 200, "");
    row("no role", token("bob", "logs"), "a", 403, 403, "");
    row("group named like a user", token("bob", "logs", user("ann")), "a", 403, 403, "");
    row("another tenant", token("ann", "logs", "writers"), "b", 403, 403, "");
    row("unknown tenant", token("ann", "logs"), "a-id", 401, 401, "");
    row("another audience", token("ann", "writers"), "a", 401, 401, "");
    badTokens("a", cluster.token("ann", "logs"), cluster.token("bob", "logs"));

    GeneralName ann = new GeneralName(GeneralName.rfc822Name, "ann@example.com");
    row(
        "email before DNS name",
        certificate(ca.client("CN=x", Certificate.LOCALHOST, ann)),
        "m",
        403,
        200,
        "");
    row(
        "unit",
        certificate(ca.client("OU=x+OU=writers", Certificate.LOCALHOST)),
        "m",
        200,
        403,
        "");
    row(
        "common name",
        certificate(ca.client("CN=ann@example.com", Certificate.LOCALHOST)),
        "m",
        403,
        403,
        "");
    row("no name", certificate(ca.client("CN=ann@example.com,OU=writers")), "m", 401, 401, "");
    row("certificate for OIDC", certificate(ca.client("CN=x", ann)), "a", 401, 401, "");
    row("token for mTLS", token("ann", "logs"), "m", 401, 401, "");
    badCertificates("m", ann);
  }

  @Test
  void passthroughMode() throws Exception {
    gateway.start(
        "mode: passthrough\npassthrough: {caFile: "
            + gateway.file("ca.crt", ca.certificatePem())
            + "}");
    row("certificate", certificate(ca.client("CN=x")), "", 200, 200, "");
    badCertificates("", Certificate.LOCALHOST);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void openShiftLogging(boolean admins) throws Exception {
    gateway.start("mode: openshift-logging\n" + cluster.openshift(gateway, "gateway", admins));
    for (String tenant : List.of("application", "infrastructure", "audit")) {
      row("collector", token("collector"), tenant, 200, 403, "");
      row("cluster-wide", token("auditor"), tenant, 403, 200, "");
      row("no grant", token("bob"), tenant, 403, 403, "");
    }
    row(
        "one namespace",
        token("shopper"),
        "application",
        403,
        200,
        ", kubernetes_namespace_name=~\"shop\"}");
    row("one namespace", token("shopper"), "infrastructure", 403, 403, "");
    row("one namespace", token("shopper"), "audit", 403, 403, "");
    row("unknown tenant", token("auditor"), "network", 401, 401, "");
    row("another audience", token("auditor", "logs"), "audit", 401, 401, "");
    badTokens("application", cluster.token("auditor"), cluster.token("bob"));
  }

  @Test
  void openShiftNetwork() throws Exception {
    query = "{SrcK8S_Namespace=~\"shop|bank\"}";
    gateway.start("mode: openshift-network\n" + cluster.openshift(gateway, "gateway", false));
    row("collector", token("collector"), "network", 200, 403, "");
    row("cluster-wide", token("auditor"), "network", 403, 200, "");
    row("no grant", token("bob"), "network", 403, 403, "");
    row("one namespace", token("shopper"), "network", 403, 200, "DstK8S_Namespace=~");
    row("unknown tenant", token("auditor"), "application", 401, 401, "");
    badTokens("network", cluster.token("auditor"), cluster.token("bob"));
  }

  @Test
  void aGatewayThatMayNotReviewTokensLetsNobodyIn() throws Exception {
    gateway.start("mode: openshift-logging\n" + cluster.openshift(gateway, "unlisted", false));
    row("cluster-wide", token("auditor"), "audit", 503, 503, "");
    assertThat(gateway.log).anyMatch(line -> line.contains("may not create tokenreviews"));
  }

  private void badTokens(String tenant, String good, String other) throws Exception {
    String[] parts = good.split("\\.");
    String unsigned =
        Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8))
            + "."
            + parts[1]
            + ".";
    row("no token", new Caller(noCertificate, null), tenant, 401, 401, "");
    for (String bad :
        List.of("not-a-token", unsigned, parts[0] + "." + parts[1] + "." + other.split("\\.")[2])) {
      tokens.add(bad);
      row("bad token " + bad.length(), new Caller(noCertificate, bad), tenant, 401, 401, "");
    }
  }

  private void badCertificates(String tenant, GeneralName name) throws Exception {
    row("no certificate", new Caller(noCertificate, null), tenant, 401, 401, "");
    row(
        "another CA",
        certificate(Certificate.authority().client("CN=x", name)),
        tenant,
        401,
        401,
        "");
    row(
        "expired",
        certificate(Certificate.sign(ca, "CN=x", -1, KeyPurposeId.id_kp_clientAuth, name)),
        tenant,
        401,
        401,
        "");
    row(
        "for a server",
        certificate(Certificate.sign(ca, "CN=x", 1, KeyPurposeId.id_kp_serverAuth, name)),
        tenant,
        401,
        401,
        "");
  }

  /**
   * Calls every path with every method, and checks the status and what reached Loki.
   *
   * @param added what the gateway must have added to the query; empty if it must be unchanged
   */
  private void row(String who, Caller caller, String tenant, int write, int read, String added)
      throws Exception {
    for (Endpoint endpoint : Endpoint.values()) {
      int expected = endpoint.kind == Endpoint.Kind.WRITE ? write : read;
      if (endpoint == Endpoint.LEGACY_PUSH && !tenant.isEmpty()) {
        expected = 404;
      } else if (!added.isEmpty() && endpoint == Endpoint.PATTERNS) {
        expected = 403;
      } else if (added.startsWith("Dst")
          && endpoint.kind == Endpoint.Kind.INDEX
          && !endpoint.listsLabels()) {
        expected = 403;
      }
      for (String path : endpoint.paths) {
        for (String method : endpoint.methods()) {
          String cell = String.join(" ", who, tenant, method, path);
          loki.seen.clear();
          int status = call(caller, tenant, endpoint, method, path.replace("*", "app"));
          assertThat(status)
              .as(() -> cell + ", after " + gateway.log.get(gateway.log.size() - 1))
              .isEqualTo(expected);
          // The gateway's own questions, for the namespaces with lines and rules, have no query.
          List<StubLoki.Seen> forwarded =
              loki.seen.stream()
                  .filter(seen -> !seen.path().matches(".*(_namespace_name|_Namespace)/values"))
                  .skip(questionsToTheRuler(endpoint))
                  .toList();
          assertThat(!forwarded.isEmpty()).as("%s reached Loki", cell).isEqualTo(expected == 200);
          if (!forwarded.isEmpty()) {
            checkForwarded(cell, loki.seen, tenant, endpoint, added);
          }
        }
      }
    }
  }

  /** For rules, the gateway asks the ruler about each label whose values it asks Loki for. */
  private long questionsToTheRuler(Endpoint endpoint) {
    return endpoint.kind == Endpoint.Kind.RULES
        ? loki.seen.stream().filter(seen -> seen.path().endsWith("/values")).count()
        : 0;
  }

  private void checkForwarded(
      String cell, List<StubLoki.Seen> seen, String tenant, Endpoint endpoint, String added) {
    String id =
        tenant.isEmpty() ? "chosen-by-caller" : tenant.length() == 1 ? tenant + "-id" : tenant;
    assertThat(seen)
        .as(cell)
        .allMatch(one -> one.headers().getAll("X-Scope-OrgID").equals(List.of(id)));
    List<String> queries =
        seen.stream().flatMap(one -> one.parameters().all(parameter(endpoint)).stream()).toList();
    if (endpoint.kind == Endpoint.Kind.WRITE) {
      assertThat(queries).as(cell).isEmpty();
    } else if (endpoint.kind == Endpoint.Kind.RULES) {
      assertThat(lastBody).as(cell).contains("shop");
      assertThat(lastBody.contains("bank")).as("%s shows bank", cell).isEqualTo(added.isEmpty());
    } else if (added.isEmpty() || endpoint.kind == Endpoint.Kind.INFO) {
      assertThat(queries).as(cell).containsExactly(query);
    } else {
      assertThat(queries).as(cell).doesNotContain(query).anyMatch(one -> one.contains(added));
    }
  }

  private int call(Caller caller, String tenant, Endpoint endpoint, String method, String path)
      throws Exception {
    String url = (tenant.isEmpty() ? "" : "/api/logs/v1/" + tenant) + path;
    String parameters = encode(parameter(endpoint)) + "=" + encode(query);
    HttpRequest.Builder request =
        method.equals("GET")
            ? gateway.request(url + "?" + parameters)
            : form(gateway.request(url), parameters);
    request.header("X-Scope-OrgID", "chosen-by-caller");
    if (caller.token() != null) {
      request.header("Authorization", "Bearer " + caller.token());
    }
    if (endpoint == Endpoint.TAIL) {
      try (var tail = new Tail(caller.client(), request.build())) {
        return tail.status == 101 ? 200 : tail.status;
      }
    }
    HttpResponse<String> answer = send(caller.client(), request);
    lastBody = answer.body();
    if (answer.statusCode() != 200) {
      assertThat(answer.body())
          .startsWith("{\"status\":\"error\",\"errorType\":\"observatorium-api\",\"error\":\"");
    }
    return answer.statusCode();
  }

  private static String parameter(Endpoint endpoint) {
    return endpoint == Endpoint.SERIES ? "match[]" : "query";
  }

  private String tenants() throws IOException {
    return TENANTS.formatted(cluster.oidc(gateway), gateway.file("ca.crt", ca.certificatePem()));
  }

  private Caller token(String account, String... audiences) {
    String token = cluster.token(account, audiences);
    tokens.add(token);
    return new Caller(noCertificate, token);
  }

  private static Caller certificate(Certificate certificate) throws Exception {
    return new Caller(TestGateway.client(ca.tls(certificate)), null);
  }
}
