package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Certificate;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayTest {
  private static final String ZONES = "replication: {zones: [{topologyKey: z, values: [a, b, c]}]}";
  private static final String TLS = "internalTLS: {enabled: true}";
  private static final String NO_ROUTE = "tenants: {disableIngress: true}";
  private static final String OWN_CERTIFICATE =
      "tenants: {gateway: {tls: {certificate: {secretName: s, key: c}, privateKey: {secretName: s, key: k}}}}";
  private static final String MUTUAL =
      "tenants: {authentication: [{tenantName: a, tenantId: a, mTLS: {ca: {caName: c}}}]}";

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void addingTenantsChangesNoOtherWorkload(int revision) {
    String base = "{templateRevision: " + revision + ", config: {a: '${OWN}'}}";
    String gateway = "{tenants: {}, template: {gateway: {env: [{name: OWN, value: x}]}}}";
    List<ObjectNode> changed = new ArrayList<>(Renderer.trees(Stacks.plan(ZONES, base, gateway)));
    changed.removeAll(Renderer.trees(Stacks.plan(ZONES, base)));
    assertThat(changed)
        .filteredOn(object -> object.at("/spec/template").isObject())
        .extracting(object -> object.at("/metadata/name").asText())
        .containsExactly("logs-gateway");
  }

  @Test
  void underTheOperatorEditingTenantsChangesOnlyTheConfigMap() {
    Environment operator = cluster(true).build();
    List<ObjectNode> changed =
        new ArrayList<>(Renderer.trees(plan(operator, Stacks.STATIC, NO_ROUTE, MUTUAL)));
    changed.removeAll(Renderer.trees(plan(operator, Stacks.STATIC, NO_ROUTE)));
    assertThat(changed)
        .extracting(object -> object.get("kind").asText())
        .containsExactly("ConfigMap");
  }

  @Test
  void itsPodsAreSpreadAndHaveNothingOfLokis() {
    Environment operator = cluster(false).gatewayImage("operator:2").build();
    JsonNode pod = pod(plan(operator, Stacks.STATIC, ZONES, "image: loki:1"));
    assertThat(pod.at("/spec/containers/0/image").asText()).isEqualTo("operator:2");
    assertThat(pod.at("/spec/topologySpreadConstraints").findValuesAsText("topologyKey"))
        .containsExactly("z", "kubernetes.io/hostname");
    assertThat(pod.at("/spec/automountServiceAccountToken").asBoolean(true)).isFalse();
    assertThat(pod.toString())
        .doesNotContain("loki.grafana.com/", Keys.ZONE_ENV, "bucket", "digest");
  }

  @ParameterizedTest
  @CsvSource({"null, 3", "false, 0"})
  void onRevision1TheServicesKeepTrafficInZoneUnlessToldNotTo(String keep, int services) {
    Plan plan =
        Stacks.plan(
            ZONES,
            "{tenants: {}, templateRevision: 1, replication: {keepTrafficInZone: " + keep + "}}");
    assertThat(Renderer.trees(plan))
        .filteredOn(object -> object.at("/spec/trafficDistribution").isTextual())
        .hasSize(services);
  }

  @Test
  void aRouteLeadsToThePublicPortAndOutlastsTheLongestQuery() {
    Plan plan =
        plan(
            cluster(true).build(),
            "{tenants: {}, limits: {tenants: {a: {queries: {queryTimeout: 10m}}}}}");
    JsonNode route = object(plan, "Route", "logs");
    assertThat(route.get("spec"))
        .isEqualTo(
            Stacks.read(
                    "{to: {kind: Service, name: logs-gateway-http}, port: {targetPort: public}, tls: {termination: reencrypt}}")
                .get(0));
    assertThat(
            route.at("/metadata/annotations").path("haproxy.router.openshift.io/timeout").asText())
        .isEqualTo("660s");
    assertThat(Renderer.render(plan)).anyMatch(object -> object.getKind().equals("Route"));
  }

  @Test
  void aRouteEndsTlsOnlyIfTheGatewayCanDoWithoutTheClients() {
    assertThat(termination(Stacks.STATIC)).isEqualTo("reencrypt");
    assertThat(termination(Stacks.STATIC, MUTUAL)).isEqualTo("passthrough");
    assertThat(termination(Stacks.STATIC, OWN_CERTIFICATE)).isEqualTo("passthrough");
  }

  @ParameterizedTest
  @CsvSource({"false, false, Ingress", "true, false, Route", "false, true,", "true, true,"})
  void theClusterChoosesBetweenIngressAndRoute(boolean openShift, boolean disabled, String kind) {
    Plan plan = plan(cluster(openShift).build(), "tenants: {disableIngress: " + disabled + "}");
    assertThat(
            Renderer.trees(plan).stream()
                .map(object -> object.get("kind").asText())
                .filter(List.of("Ingress", "Route")::contains))
        .isEqualTo(kind == null ? List.of() : List.of(kind));
  }

  @Test
  void theOtherModesHaveOnlyTheirOwnSection() {
    String opa = "{roles: null, roleBindings: null, opa: {url: 'http://opa/v1'}}";
    JsonNode dynamic =
        config(Stacks.plan(Stacks.STATIC, "tenants: {mode: dynamic, authorization: " + opa + "}"));
    assertThat(dynamic.fieldNames()).toIterable().endsWith("loki", "tenants", "opa");
    assertThat(dynamic.at("/opa/url").asText()).isEqualTo("http://opa/v1");

    String passthrough =
        "tenants: {mode: passthrough, passthrough: {defaultTenant: '1', ca: {secretName: s, key: ca}}}";
    assertThat(config(Stacks.plan(passthrough, OWN_CERTIFICATE)).get("passthrough"))
        .isEqualTo(
            Stacks.read("{caFile: /etc/gateway/tenants/client-ca, defaultTenant: '1'}").get(0));
  }

  @Test
  void everyFileThatTheConfigurationNamesIsMounted() throws Exception {
    Plan plan = new Golden("gateway-static").plan();
    JsonNode pod = pod(plan).get("spec");
    List<String> mounted = new ArrayList<>();
    for (int i = 0; i < pod.get("volumes").size(); i++) {
      JsonNode volume = pod.get("volumes").get(i);
      String directory = pod.at("/containers/0/volumeMounts/" + i + "/mountPath").asText();
      (volume.has("secret")
              ? List.of("tls.crt", "tls.key", "ca.crt")
              : volume.findValuesAsText("path"))
          .forEach(file -> mounted.add(directory + "/" + file));
    }
    assertThat(
            List.of("certFile", "keyFile", "caFile", "clientIDFile").stream()
                .flatMap(key -> config(plan).findValuesAsText(key).stream()))
        .containsExactlyInAnyOrderElementsOf(mounted);
  }

  @Test
  void aNewCaBundleRestartsLokiAndNotTheGatewayWhichReloadsIt() {
    List<ObjectNode> changed =
        new ArrayList<>(
            Renderer.trees(
                plan(cluster(true).internalCaDigest("new").build(), "tenants: {}", TLS)));
    changed.removeAll(
        Renderer.trees(plan(cluster(true).internalCaDigest("old").build(), "tenants: {}", TLS)));
    assertThat(changed)
        .extracting(object -> object.at("/metadata/labels").path(Keys.COMPONENT).asText())
        .containsExactly(
            "distributor", "ingester", "querier", "query-frontend", "index-gateway", "compactor");
  }

  @Test
  void withoutANamespaceTheVerifiedNamesAreStillInTheCertificates() {
    ObjectNode stack = Stacks.stack("tenants: {}", TLS);
    Trees.at(stack, "metadata").remove("namespace");
    Plan plan = Stacks.plan(stack, Environment.offline());
    List<String> verified = new ArrayList<>(config(plan).findValuesAsText("service"));
    JsonNode loki =
        Stacks.read(Renderer.trees(plan).get(1).at("/data/config.yaml").asText()).get(0);
    verified.addAll(loki.findValuesAsText("tls_server_name"));
    assertThat(verified)
        .hasSize(7)
        .isSubsetOf(
            plan.certificates().stream().map(Certificate::dnsNames).flatMap(List::stream).toList());
  }

  private static String termination(String... edits) {
    return object(plan(cluster(true).build(), edits), "Route", "logs")
        .at("/spec/tls/termination")
        .asText();
  }

  private static Environment.Builder cluster(boolean openShift) {
    return Environment.builder().openShift(openShift).operatorWritesSecrets(true);
  }

  private static Plan plan(Environment environment, String... edits) {
    return Stacks.plan(Stacks.stack(edits), environment);
  }

  private static JsonNode pod(Plan plan) {
    return object(plan, "Deployment", "logs-gateway").at("/spec/template");
  }

  private static JsonNode config(Plan plan) {
    return Stacks.read(object(plan, "ConfigMap", "logs-gateway").at("/data/gateway.yaml").asText())
        .get(0);
  }

  private static JsonNode object(Plan plan, String kind, String name) {
    return Renderer.trees(plan).stream()
        .filter(object -> object.get("kind").asText().equals(kind))
        .filter(object -> object.at("/metadata/name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
