package io.zonestack.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.api.Rules;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Problem;
import io.zonestack.plan.RulerPlan;
import io.zonestack.plan.Stacks;
import io.zonestack.render.Network.Host;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is rendered for a ruler, and which of its settings are refused. */
class RulerTest {
  private static final String ON = "rules: {enabled: true}";
  private static final String ZONES = "replication: {zones: [{topologyKey: zone}]}";
  private static final String CLOSED =
      "{internalTLS: {enabled: true}, networkPolicies: {ruleSet: RestrictIngressEgress}}";
  private static final Environment OPENSHIFT = Environment.builder().openShift(true).build();

  static String everyField(String server) throws IOException {
    try (InputStream in = RulerTest.class.getResourceAsStream("/ruler-every-field.yaml")) {
      return new String(in.readAllBytes(), UTF_8).replace("SERVER", server);
    }
  }

  /** A file in one of the ruler's ConfigMaps. */
  private static String file(Plan plan, String name) {
    return Renderer.trees(plan).stream()
        .filter(object -> object.at("/metadata/name").asText().startsWith(plan.name() + "-ruler-"))
        .map(object -> object.path("data").path(name))
        .filter(JsonNode::isTextual)
        .findFirst()
        .orElseThrow()
        .asText();
  }

  private static JsonNode template(Plan plan) {
    return Renderer.trees(plan).stream()
        .filter(object -> id(object).equals("Deployment/logs-ruler"))
        .findFirst()
        .orElseThrow()
        .at("/spec/template");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void enablingOrEditingItRestartsNoOtherPod(int revision) throws IOException {
    for (List<String> base : List.of(List.of(ZONES, "{}"), List.of(CLOSED, Stacks.STATIC))) {
      String[] edits = {"templateRevision: " + revision, base.get(0), base.get(1), "{}"};
      Plan without = Stacks.plan(edits);
      edits[3] = ON;
      Plan plain = Stacks.plan(edits);
      edits[3] = everyField("am.example.com:9093");
      Plan full = Stacks.plan(edits);

      assertThat(changedWorkloads(without, plain)).containsExactly("Deployment/logs-ruler");
      assertThat(changedWorkloads(plain, full)).containsExactly("Deployment/logs-ruler");
    }
  }

  @Test
  void anEditOfATenantsAlertmanagerRestartsTheRulers() {
    String override = "ruler: {overrides: {a: {alertmanager: {endpoints: ['http://%s']}}}}";
    assertThat(
            changedWorkloads(
                Stacks.plan(ON, override.formatted("one")),
                Stacks.plan(ON, override.formatted("two"))))
        .containsExactly("Deployment/logs-ruler");
  }

  @Test
  @SuppressWarnings("deprecation") // The operator fills the Secret by the RulerPlan.
  void theRulerReadsExactlyTheFilesThatTheOperatorWrites() throws IOException {
    Plan plan = Stacks.plan(everyField("am"));
    JsonNode items = template(plan).findValue("items");
    String files = file(plan, "config.yaml") + file(plan, "overrides.yaml");
    assertThat(Pattern.compile("/etc/loki/credentials/([-\\w]+)").matcher(files).results())
        .map(found -> found.group(1))
        .hasSize(3)
        .containsExactlyInAnyOrderElementsOf(items.findValuesAsText("path"));
    assertThat(plan.ruler().credentials().values())
        .map(RulerPlan.Credential::key)
        .doesNotHaveDuplicates()
        .isEqualTo(items.findValuesAsText("key"));
    assertThat(template(plan).findValuesAsText("mountPath")).contains("/etc/loki/credentials");
    assertThat(template(plan).findValuesAsText("secretName")).contains("logs-ruler");
  }

  @Test
  void rulersAreShardedAndLearnTheirZone() {
    Plan plan = Stacks.plan(ON, ZONES);
    JsonNode pod = template(plan);
    assertThat(pod.at("/metadata/labels").has(Keys.ZONE_AWARE)).isTrue();
    assertThat(pod.at("/metadata/annotations").path(Keys.ZONE_LABELS).asText()).isEqualTo("zone");
    assertThat(pod.at("/spec/containers/0/env").findValuesAsText("name")).contains(Keys.ZONE_ENV);
    assertThat(pod.at("/spec/topologySpreadConstraints/0/topologyKey").asText()).isEqualTo("zone");
    assertThat(config(plan).at("/ruler/enable_sharding").asBoolean()).isTrue();
    assertThat(config(plan).at("/ruler/disabled_tenants").asText()).isEqualTo(Rules.CHECK_TENANT);
  }

  @Test
  void stacksThatShareABucketKeepTheirRulesApart() {
    assertThat(Stream.of("a/b-c", "a-b/c", "a/c", "b/c").map(RulerTest::prefixOf))
        .doesNotHaveDuplicates()
        .allMatch(prefix -> prefix.matches("[-a-z0-9]+"));
  }

  @Test
  void theRulesStoreFollowsWhatTheSpecSaysOfTheLogsStore() {
    String store = "{storage_prefix: eu, s3: {max_retries: 7}}";
    JsonNode storage =
        config(Stacks.plan(ON, "config: {common: {storage: {object_store: " + store + "}}}"))
            .get("ruler_storage");
    assertThat(storage.at("/s3/max_retries").asInt()).isEqualTo(7);
    assertThat(storage.at("/s3/bucket_name").asText()).isNotEmpty();
    assertThat(storage.get("storage_prefix").asText()).isEqualTo("eu-rules-obs-logs-4");
  }

  @Test
  void thePoliciesAdmitWhatTheRulerNeedsAndNoStranger() {
    String ruler =
        """
        ruler:
          alertmanager: {endpoints: ["https://am.example.com:9443"]}
          overrides: {a: {alertmanager: {endpoints: ["http://_web._tcp.am.team.svc"], discovery: {enableSRV: true}}}}
          remoteWrite: {enabled: true, client: {url: "http://metrics.example.com:9009/push"}}
        """;
    var network = new Network(Stacks.plan(ON, CLOSED, Stacks.STATIC, ruler));
    Host pod = network.pods("ruler").get(0);
    Host outside = Host.OUTSIDE;
    for (String peer : List.of("ingester", "index-gateway", "compactor", "ruler")) {
      assertThat(network.admits(pod, network.pods(peer).get(0), 9095)).as(peer).isTrue();
    }
    assertThat(Stream.of(9443, 9009, 443, 25).filter(port -> network.admits(pod, outside, port)))
        .containsExactly(9443, 9009, 443);
    assertThat(network.admits(pod, Host.named("team", "am"), 10_000)).isTrue();
    assertThat(network.admits(network.pods("gateway").get(0), pod, 3100)).isTrue();
    assertThat(network.admits(Host.named("zonestack-system", "zonestack"), pod, 3100)).isTrue();
    assertThat(network.admits(Host.named("obs", "stranger"), pod, 3100)).isFalse();
  }

  @Test
  void onOpenShiftAlertsGoToItsAlertmanagerWithTheRulersToken() {
    Plan plan = Stacks.plan(Stacks.stack(ON, "tenants: {}"), OPENSHIFT);
    JsonNode ruler = config(plan).get("ruler");
    assertThat(ruler.get("alertmanager_url").asText())
        .isEqualTo("https://_web._tcp.alertmanager-operated.openshift-monitoring.svc");
    assertThat(ruler.get("enable_alertmanager_discovery").asBoolean()).isTrue();
    assertThat(ruler.at("/alertmanager_client/credentials_file").asText())
        .isEqualTo("/etc/loki/openshift/token");
    assertThat(template(plan).at("/spec/serviceAccountName").asText()).isEqualTo("logs-ruler");
    assertThat(template(plan).findValue("serviceAccountToken")).isNotNull();
    assertThat(Renderer.trees(plan)).map(RulerTest::id).contains("ServiceAccount/logs-ruler");
  }

  @Test
  void noOtherAlertmanagerGetsTheToken() {
    String own = "ruler: {alertmanager: {endpoints: ['https://am.example.com']}}";
    Plan plan = Stacks.plan(Stacks.stack(ON, "tenants: {}", own), OPENSHIFT);
    assertThat(config(plan).get("ruler").has("alertmanager_client")).isFalse();
    assertThat(template(plan).findValue("serviceAccountToken")).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "serviceAccount: {annotations: {a: b}}",
        "storage: {secret: {credentialMode: token}}"
      })
  void aRulerKeepsTheAccountThatACloudTrusts(String account) {
    Plan plan = Stacks.plan(Stacks.stack(ON, "tenants: {}", account), OPENSHIFT);
    assertThat(template(plan).at("/spec/serviceAccountName").asText()).isEqualTo("logs-loki");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          config: {ruler: {enable_api: false}} | config.ruler.enable_api
          config: {ruler: {disabled_tenants: a}} | config.ruler.disabled_tenants
          config: {ruler: 1} | config.ruler
          config: {ruler_storage: {backend: local}} | config.ruler_storage.backend
          config: {auth_enabled: false} | config.auth_enabled
          {internalTLS: {enabled: true}, config: {ruler: {ruler_client: {tls_enabled: false}}}} | config.ruler.ruler_client.tls_enabled
          ruler: {pollInterval: soon} | ruler.pollInterval
          ruler: {alertmanager: {endpoints: ['am:9093']}} | ruler.alertmanager.endpoints[0]
          ruler: {alertmanager: {endpoints: ['http://a/,http://b']}} | ruler.alertmanager.endpoints[0]
          ruler: {alertmanager: {endpoints: ['http://u:hunter2@am']}} | ruler.alertmanager.endpoints[0]
          ruler: {alertmanager: {endpoints: ['http://_web._tcp.am']}} | ruler.alertmanager.endpoints[0]
          ruler: {alertmanager: {endpoints: ['http://am'], discovery: {enableSRV: true}}} | ruler.alertmanager.endpoints[0]
          ruler: {alertmanager: {externalLabels: {a-b: c}}} | ruler.alertmanager.externalLabels
          ruler: {alertmanager: {relabelConfigs: [{action: drop, regex: '('}]}} | ruler.alertmanager.relabelConfigs[0].regex
          ruler: {alertmanager: {relabelConfigs: [{}]}} | ruler.alertmanager.relabelConfigs[0].targetLabel
          ruler: {alertmanager: {relabelConfigs: [{action: hashmod, targetLabel: a}]}} | ruler.alertmanager.relabelConfigs[0].modulus
          ruler: {alertmanager: {client: {basicAuth: {username: a, password: hunter2}}}} | ruler.alertmanager.client.basicAuth.password
          ruler: {alertmanager: {client: {headerAuth: {}}}} | ruler.alertmanager.client.headerAuth
          ruler: {alertmanager: {client: {headerAuth: {credentialsSecret: {secretName: logs-ruler, key: a}}}}} | ruler.alertmanager.client.headerAuth.credentialsSecret.secretName
          ruler: {alertmanager: {client: {tls: {certPath: /a}}}} | ruler.alertmanager.client.tls
          ruler: {overrides: {a: {alertmanager: {}}}} | ruler.overrides.a.alertmanager.endpoints
          ruler: {overrides: {a/b: {}}} | ruler.overrides
          ruler: {remoteWrite: {enabled: true}} | ruler.remoteWrite.client.url
          ruler: {remoteWrite: {enabled: true, client: {url: 'http://a/p?a=b&api_key=hunter2'}}} | ruler.remoteWrite.client.url
          ruler: {remoteWrite: {enabled: true, client: {url: 'http://a', additionalHeaders: {X-Auth-Key: hunter2}}}} | ruler.remoteWrite.client.additionalHeaders
          ruler: {remoteWrite: {enabled: true, client: {url: 'http://u:hunter2@a'}}} | ruler.remoteWrite.client.url
          ruler: {remoteWrite: {enabled: true, client: {url: 'http://a', authorization: basic}}} | ruler.remoteWrite.client.authorizationSecretName
          ruler: {remoteWrite: {enabled: true, client: {url: 'http://a', authorizationSecretName: a}}} | ruler.remoteWrite.client.authorizationSecretName
          ruler: {remoteWrite: {enabled: true, client: {url: 'http://a', additionalHeaders: {X-Api-Key: hunter2}}}} | ruler.remoteWrite.client.additionalHeaders
          ruler: {remoteWrite: {enabled: true, client: {url: 'http://a'}, queue: {minShards: 51}}} | ruler.remoteWrite.queue.minShards
          """)
  void aSettingThatWouldLoseAlertsOrLeakASecretIsRefused(String edit, String field) {
    assertThat(Stacks.planned(ON, edit).problems())
        .map(Problem::toString)
        .isNotEmpty()
        .allMatch(problem -> problem.startsWith("spec." + field))
        .noneMatch(problem -> problem.contains("hunter2"));
  }

  @Test
  void whatHasNoEffectIsAWarning() {
    assertThat(Stacks.planned(ON).warnings()).map(Problem::path).contains("spec.ruler");
    String override = "{endpoints: ['http://am'], externalUrl: 'http://grafana'}";
    ObjectNode stack =
        Stacks.stack(ON, "ruler: {overrides: {a: {alertmanager: " + override + "}}}");
    assertThat(Planner.plan(stack, Environment.offline()).warnings())
        .map(Problem::path)
        .contains("spec.ruler.overrides.a.alertmanager.externalUrl");
    assertThat(file(Stacks.plan(stack, Environment.offline()), "overrides.yaml"))
        .doesNotContain("grafana");
  }

  private static String prefixOf(String namespaceAndName) {
    String[] parts = namespaceAndName.split("/", -1);
    ObjectNode stack = Stacks.stack(ON);
    stack.putObject("metadata").put("namespace", parts[0]).put("name", parts[1]);
    return config(Stacks.plan(stack, Environment.offline()))
        .at("/ruler_storage/storage_prefix")
        .asText();
  }

  private static JsonNode config(Plan plan) {
    return Stacks.read(file(plan, "config.yaml")).get(0);
  }

  private static List<String> changedWorkloads(Plan before, Plan after) {
    List<ObjectNode> old = Renderer.trees(before);
    return Renderer.trees(after).stream()
        .filter(object -> object.at("/spec/template").isObject() && !old.contains(object))
        .map(RulerTest::id)
        .toList();
  }

  private static String id(JsonNode object) {
    return object.get("kind").asText() + "/" + object.at("/metadata/name").asText();
  }
}
