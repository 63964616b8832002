package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.api.Storage;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.StorageSecret;
import io.zonestack.render.Network.Host;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkPoliciesTest {
  private static final String ON =
      "{networkPolicies: {ruleSet: RestrictIngressEgress}, internalTLS: {enabled: true},"
          + " replication: {zones: [{topologyKey: z, values: [a, b, c]}]}}";
  private static final String STORE = "https://s3.example.com";
  private static final Pattern ADDRESS =
      Pattern.compile("([-\\w]+)\\.obs\\.svc\\.cluster\\.local:(\\d+)");

  /** The components that dial the address in each of Loki's settings. */
  private static final Map<String, List<String>> CALLERS =
      Map.of(
          "/common/compactor_grpc_address", List.of("querier", "query-frontend"),
          "/frontend/tail_proxy_url", List.of("query-frontend"),
          "/frontend_worker/frontend_address", List.of("querier"),
          "/storage_config/tsdb_shipper/index_gateway_client/server_address", List.of("querier"),
          "/memberlist/join_members/0", List.of("distributor", "ingester", "querier", "compactor"));

  private final Network network = network(STORE, Stacks.STATIC);

  @Test
  void everyCallInLokisConfigurationIsAdmitted() {
    JsonNode config = config("config.yaml");
    assertThat(ADDRESS.matcher(config.toString()).results())
        .as("the addresses that this test knows the callers of")
        .hasSize(CALLERS.size());
    CALLERS.forEach(
        (setting, callers) -> {
          MatchResult address =
              ADDRESS.matcher(config.at(setting).asText()).results().findFirst().orElseThrow();
          for (String caller : callers) {
            assertAdmitted(
                caller, network.behind(address.group(1)), Integer.parseInt(address.group(2)));
          }
        });
    // The ring gives the ingesters' addresses.
    for (String caller : List.of("distributor", "querier")) {
      assertAdmitted(
          caller, network.pods("ingester"), config.at("/server/grpc_listen_port").asInt());
    }
  }

  @Test
  void everyCallInTheGatewaysConfigurationIsAdmitted() {
    JsonNode loki = config("gateway.yaml").get("loki");
    for (String backEnd : List.of("/distributor", "/queryFrontend")) {
      for (String name : List.of("/service", "/pods/0")) {
        String service = loki.at(backEnd + name).asText().replaceFirst("\\..*", "");
        assertAdmitted("gateway", network.behind(service), loki.get("port").asInt());
      }
    }
    assertThat(reach(network, network.pods("gateway").get(0)))
        .containsExactly("distributor:3100", "query-frontend:3100");
  }

  @Test
  void aStrangerReachesOnlyTheGateway() {
    ObjectNode otherStack = network.pods("querier").get(0).labels().deepCopy();
    assertThat(
            List.of(
                Host.OUTSIDE,
                Host.named("shop", "web"),
                Host.named("obs", "web"),
                Host.named("shop", "zonestack"),
                Host.named("zonestack-system", "zonestack"),
                Host.named("shop", "prometheus"),
                Host.named("monitoring", "grafana"),
                new Host("shop", network.pods("querier").get(0).labels()),
                new Host("obs", otherStack.put(Keys.INSTANCE, "other"))))
        .allSatisfy(host -> assertThat(reach(network, host)).containsExactly("gateway:8080"));
  }

  @Test
  void theOperatorAndPrometheusReachTheHttpPortsOnly() {
    Set<String> http = new TreeSet<>(Set.of("gateway:8080"));
    Stream.of("distributor", "ingester", "querier", "query-frontend", "index-gateway", "compactor")
        .forEach(component -> http.add(component + ":3100"));
    assertThat(reach(network, Host.named("operators", "zonestack"))).isEqualTo(http);
    http.add("gateway:8081");
    assertThat(reach(network, Host.named("openshift-monitoring", "prometheus"))).isEqualTo(http);
  }

  @Test
  void theStacksOwnPodsResolveNamesAndCannotReachTheProbePort() {
    assertThat(network.pods())
        .allMatch(pod -> network.admits(pod, Host.named("kube-system", "dns"), "UDP", 53))
        .allMatch(pod -> network.admits(pod, Host.named("openshift-dns", "dns"), "UDP", 5353))
        .allSatisfy(
            pod -> assertThat(reach(network, pod)).noneMatch(port -> port.endsWith(":3101")));
  }

  @Test
  void withoutAGatewayTheNamespacesPodsPushAndQuery() {
    Network bare = network(STORE);
    assertThat(reach(bare, Host.named("obs", "grafana")))
        .containsExactly("distributor:3100", "query-frontend:3100");
    assertThat(reach(bare, Host.named("shop", "web"))).isEmpty();
    assertThat(Stacks.planned(ON).warnings())
        .filteredOn(warning -> warning.path().equals("spec.networkPolicies"))
        .extracting(Problem::message)
        .satisfiesExactly(
            clients -> assertThat(clients).contains("only pods of the stack's namespace"),
            store -> assertThat(store).contains("[80, 443, 9000]"));
  }

  @ParameterizedTest
  @CsvSource({
    "https://s3.example.com, '', 443",
    "http://10.0.0.9:7480, '', 7480",
    "http://minio, obs, 9000",
    "http://minio.data, data, 9000",
    "https://s3.openshift-storage.svc, openshift-storage, 6443",
    "http://m-0.minio.data.svc.cluster.local, data, 9000"
  })
  void onlyItsUsersReachTheStoreEvenBehindAServiceThatChangesThePort(
      String url, String namespace, int podPort) {
    Network stack = network(url);
    assertThat(callers(stack, Host.named(namespace, "store"), podPort))
        .containsExactly("compactor", "index-gateway", "ingester", "querier");
    assertThat(callers(stack, Host.OUTSIDE, 22)).isEmpty();
    assertThat(callers(stack, Host.named("shop", "db"), 5432)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "https://sso.example.com:8443/realm, '', 8443",
    "http://keycloak.sso.svc, sso, 8080",
    "https://kubernetes.default.svc, '', 6443"
  })
  void onlyTheGatewayReachesAnIssuerOrOpa(String url, String namespace, int podPort) {
    Network oidc = network(STORE, Stacks.STATIC.replace("https://sso.example.com", url));
    assertThat(callers(oidc, Host.named(namespace, "server"), podPort)).containsExactly("gateway");

    String opa = "{roles: null, roleBindings: null, opa: {url: '" + url + "'}}";
    Network dynamic =
        network(STORE, Stacks.STATIC, "tenants: {mode: dynamic, authorization: " + opa + "}");
    assertThat(callers(dynamic, Host.named(namespace, "server"), podPort))
        .containsExactly("gateway");
  }

  @Test
  void onlyAGatewayThatReviewsTokensReachesTheApiServer() {
    assertThat(callers(network, Host.OUTSIDE, 6443)).isEmpty();
    assertThat(callers(network(STORE, "tenants: {mode: openshift-network}"), Host.OUTSIDE, 6443))
        .containsExactly("gateway");
  }

  @Test
  void aConfiguredProxyIsAdmittedForLokiAlone() {
    Network proxied =
        network(
            STORE,
            "tenants: {}",
            "proxy: {httpsProxy: 'http://u:p@proxy.example.com:3128'}",
            "template: {querier: {env: [{name: http_proxy, value: 'other.example.com:8118'}]}}");
    assertThat(callers(proxied, Host.OUTSIDE, 3128)).hasSize(6);
    assertThat(callers(proxied, Host.OUTSIDE, 8118)).containsExactly("querier");
  }

  private void assertAdmitted(String caller, List<Host> servers, int port) {
    assertThat(network.pods(caller))
        .isNotEmpty()
        .allSatisfy(
            pod -> assertThat(servers).isNotEmpty().allMatch(to -> network.admits(pod, to, port)));
  }

  /** Each component and port that a host can connect to, among the ports that the pods declare. */
  private static Set<String> reach(Network network, Host from) {
    Set<String> reached = new TreeSet<>();
    for (ObjectNode workload : network.objects()) {
      JsonNode template = workload.at("/spec/template");
      Host pod = new Host("obs", template.at("/metadata/labels"));
      template.findValues("containerPort").stream()
          .filter(port -> network.admits(from, pod, port.asInt()))
          .forEach(port -> reached.add(pod.component() + ":" + port));
    }
    return reached;
  }

  private static List<String> callers(Network network, Host to, int port) {
    return network.pods().stream()
        .filter(pod -> network.admits(pod, to, port))
        .map(Host::component)
        .distinct()
        .sorted()
        .toList();
  }

  private JsonNode config(String file) {
    return network
        .ofKind("ConfigMap")
        .filter(map -> map.get("data").has(file))
        .map(map -> Stacks.read(map.get("data").get(file).asText()).get(0))
        .findFirst()
        .orElseThrow();
  }

  private static Network network(String store, String... edits) {
    Map<String, String> secret = new HashMap<>(Stacks.S3);
    secret.put("endpoint", store);
    Environment cluster =
        Environment.builder()
            .storage(StorageSecret.read(Storage.Type.S3, secret))
            .operatorNamespace("operators")
            .build();
    String[] all = Stream.concat(Stream.of(ON), Stream.of(edits)).toArray(String[]::new);
    return new Network(Stacks.plan(Stacks.stack(all), cluster));
  }
}
