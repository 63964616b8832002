package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.plan.Component;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Stacks;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a spec can add to pods, and that none of it undoes their zones. */
class PodFieldsTest {
  private static final String PINNED =
      "replication: {zones: [{topologyKey: zone, values: [a, b, c]}]}";
  private static final String SPREAD = "replication: {zones: [{topologyKey: zone}]}";
  private static final String EVERY_FIELD =
      """
      {nodeAffinity: %s, envFrom: [{secretRef: {name: more}}],
       volumes: [{name: certs, secret: {secretName: certs}}, {name: cache, emptyDir: {}}],
       volumeMounts: [{name: certs, mountPath: /etc/certs}],
       sidecars: [{name: agent, image: agent, ports: [{containerPort: 9000}]}]}
      """
          .formatted(requiring("{key: disk, operator: Exists}"));

  @ParameterizedTest
  @CsvSource({
    "distributor, distributor", "ingester, ingester-a", "querier, querier",
    "queryFrontend, query-frontend", "indexGateway, index-gateway", "compactor, compactor",
    "gateway, gateway", "ruler, ruler"
  })
  void everyComponentTakesEveryField(String field, String workload) {
    for (int revision = 1; revision <= 2; revision++) {
      JsonNode pod =
          pod(
              workload,
              PINNED,
              Stacks.STATIC,
              "{templateRevision: %d, rules: {enabled: true}, imagePullSecrets: [{name: mirror}]}"
                  .formatted(revision),
              "template: {%s: %s}".formatted(field, EVERY_FIELD));
      assertThat(pod.at("/imagePullSecrets/0/name").asText()).isEqualTo("mirror");
      assertThat(pod.at("/affinity/nodeAffinity").findValuesAsText("key")).containsExactly("disk");
      assertThat(pod.at("/affinity/podAntiAffinity")).isNotEmpty();
      assertThat(pod.get("containers")).hasSize(1);
      assertThat(pod.at("/containers/0/envFrom/0/secretRef/name").asText()).isEqualTo("more");
      assertThat(pod.get("containers").findValuesAsText("mountPath")).contains("/etc/certs");
      assertThat(pod.get("volumes").findValuesAsText("name")).contains("certs", "cache", "config");
      assertThat(pod.at("/initContainers/0/restartPolicy").asText()).isEqualTo("Always");
      assertThat(pod.at("/initContainers/0/securityContext"))
          .isEqualTo(tree("{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}"));
    }
  }

  @Test
  void anIngesterKeepsItsZoneAndItsSidecarWaitsForIt() {
    JsonNode pod = pod("ingester-b", PINNED, "template: {ingester: " + EVERY_FIELD + "}");
    assertThat(pod.at("/nodeSelector/zone").asText()).isEqualTo("b");
    assertThat(pod.at("/initContainers/0/env/0/name").asText()).isEqualTo(Keys.ZONE_ENV);
    assertThat(pod.at("/initContainers/0/volumeMounts/0/subPathExpr").asText())
        .isEqualTo("$(" + Keys.ZONE_ENV + ")");
  }

  @Test
  void aPodWithNoZoneCannotGetOneFromEnvFrom() {
    JsonNode pod = pod("compactor", SPREAD, "template: {compactor: " + EVERY_FIELD + "}");
    assertThat(pod.at("/containers/0/env").findValuesAsText("name")).contains(Keys.ZONE_ENV);
  }

  @Test
  void theConfigurationMayReferToWhatEnvFromCanSet() {
    Plan plan =
        Stacks.plan(
            "config: {a: '${MY_A}', b: '${B}'}",
            "template: {querier: {envFrom: [{prefix: MY_, secretRef: {name: s}}]}}");
    assertThat(plan.variables()).contains("MY_A").doesNotContain("B");
  }

  @Test
  void respellingAFieldRestartsNothing() {
    String one = "{sidecars: [{name: s, image: i, resources: {limits: {cpu: 0.5}}}], volumes: []}";
    String other = "{sidecars: [{resources: {limits: {cpu: 500m}}, args: [], image: i, name: s}]}";
    assertThat(pod("querier", "template: {querier: " + one + "}").toString())
        .isEqualTo(pod("querier", "template: {querier: " + other + "}").toString());
    assertThat(pod("querier", "template: {querier: {envFrom: [], nodeAffinity: {}}}"))
        .isEqualTo(pod("querier"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          volumes: [{name: data, emptyDir: {}}] | volumes[0].name | is taken
          volumes: [{name: zone-gate, emptyDir: {}}] | volumes[0].name | is taken
          volumes: [{name: v, emptyDir: {}}, {name: v, emptyDir: {}}] | volumes[1].name | is repeated
          volumes: [{name: v, hostPath: {path: /}}] | volumes[0].hostPath | not supported
          volumes: [{name: v, persistentVolumeClaim: {claimName: c}}] | volumes[0].persistentVolumeClaim | not supported
          volumes: [{name: v}] | volumes[0] | exactly one of
          volumes: [{name: v, emptyDir: {size: 1}}] | volumes[0].emptyDir.size | unknown field
          volumes: [7] | volumes[0] | must be a mapping
          volumeMounts: [{name: data, mountPath: /x}] | volumeMounts[0].name | not among
          envFrom: [{prefix: A}] | envFrom[0] | exactly one of
          sidecars: [{name: loki, image: i}] | sidecars[0].name | is taken
          sidecars: [{name: s}] | sidecars[0].image | an image
          sidecars: [{name: s, image: i, restartPolicy: Never}] | sidecars[0].restartPolicy | not supported
          sidecars: [{name: s, image: i, ports: [{containerPort: 3100}]}] | sidecars[0].ports[0].containerPort | is taken
          sidecars: [{name: s, image: i, ports: [{containerPort: 1, name: metrics}]}] | sidecars[0].ports[0].name | is taken
          sidecars: [{name: s, image: i, ports: [{containerPort: 1, hostPort: 1}]}] | sidecars[0].ports[0].hostPort | on the node
          sidecars: [{name: s, image: i, env: [{name: INSTANCE_AVAILABILITY_ZONE}]}] | sidecars[0].env[0].name | set by zonestack
          sidecars: [{name: s, image: i, livenessProbe: {httpGet: {host: h, port: 1}}}] | sidecars[0].livenessProbe.httpGet.host | another address
          sidecars: [{name: s, image: i, lifecycle: {preStop: {sleep: {seconds: 9}}}}] | sidecars[0].lifecycle.preStop | from stopping
          sidecars: [{name: s, image: i, securityContext: {privileged: true}}] | sidecars[0].securityContext.privileged | loosen
          sidecars: [{name: s, image: i, securityContext: {runAsUser: 0}}] | sidecars[0].securityContext.runAsUser | loosen
          sidecars: [{name: s, image: i, resources: {limits: {cpu: much}}}] | sidecars[0].resources.limits.cpu | not a quantity
          nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}} | nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0] | matches no node
          """)
  void aBadFieldIsRefusedByName(String given, String path, String why) {
    assertRefused(
        List.of(SPREAD, "template: {ingester: {" + given + "}}"), "template.ingester." + path, why);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/var/loki",
        "/var/loki/wal/",
        "/var",
        "/etc/loki",
        "/run/zone",
        "/x/../tmp",
        "//tmp",
        "/",
        "tmp"
      })
  void aMountCannotShadowOneOfOurs(String path) {
    String edit =
        "template: {ingester: {volumes: [{name: v, emptyDir: {}}], volumeMounts: [{name: v, mountPath: '%s'}]}}";
    assertRefused(
        List.of(SPREAD, edit.formatted(path)), "template.ingester.volumeMounts[0].mountPath", path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true | ingester | {key: zone, operator: In, values: [a, b, d]} | of the zone c
          true | ingester | {key: zone, operator: NotIn, values: [a]} | of the zone a
          true | ingester | {key: zone, operator: NotIn, values: [d]} |
          true | querier | {key: zone, operator: In, values: [a, b, c]} |
          true | compactor | {key: zone, operator: In, values: [a]} |
          false | ingester | {key: zone, operator: In, values: [a, b]} | fewer than 3
          false | ingester | {key: zone, operator: DoesNotExist} | fewer than 3
          false | distributor | {key: zone, operator: In, values: [a]} | fewer than 3
          false | ingester | {key: zone, operator: NotIn, values: [a]} |
          """)
  void anAffinityMustLeaveTheZones(
      boolean pinned, String component, String expression, String why) {
    String zones = pinned ? PINNED : SPREAD;
    String edit = "template: {%s: {nodeAffinity: %s}}".formatted(component, requiring(expression));
    if (why == null) {
      assertThat(Stacks.planned(zones, edit).problems()).isEmpty();
    } else {
      assertRefused(List.of(zones, edit), "template." + component + ".nodeAffinity", why);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {key: cores, operator: Gt, values: ['7']} | true
          {key: cores, operator: Lt, values: ['8']} | false
          {key: cores, operator: In, values: ['4']} | false
          {key: disk, operator: NotIn, values: [hdd]} | true
          {key: disk, operator: Exists} | false
          """)
  void thePlanKnowsWhichNodesAnAffinityAdmits(String expression, boolean admitted) {
    Plan plan = Stacks.plan("template: {ingester: {nodeAffinity: " + requiring(expression) + "}}");
    assertThat(plan.component(Component.INGESTER).pod().mayRunOn("n", Map.of("cores", "8")))
        .isEqualTo(admitted);
  }

  @Test
  void aSidecarWithNoRequestsWouldBlindTheAutoscaler() {
    String edit =
        "template: {querier: {autoscaling: {maxReplicas: 9}, sidecars: [{name: s, image: i}]}}";
    assertThat(Stacks.planned(edit).warnings())
        .extracting(Problem::path)
        .contains("spec.template.querier.sidecars[0].resources.requests");
  }

  @Test
  void nothingKeepsTheDefaultClusterDomain() {
    Plan plan =
        Stacks.plan(
            Stacks.STATIC,
            "{clusterDomain: corp.example, internalTLS: {enabled: true}, rules: {enabled: true}}",
            "{monitoring: {enabled: true}, networkPolicies: {ruleSet: RestrictIngressEgress}}");
    assertThat(Renderer.trees(plan) + " " + plan.certificates())
        .contains(".svc.corp.example")
        .doesNotContain("cluster.local");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tenants: {mode: openshift-logging} | http://cluster
          tenants: {mode: openshift-network} | http://cluster
          {tenants: {mode: openshift-logging}, proxy: {httpsProxy: 'http://own'}} | http://own
          {tenants: {mode: openshift-logging}, proxy: {}} |
          config: {} |
          """)
  void onlyTheOpenShiftModesInheritTheClustersProxy(String edit, String proxy) {
    var cluster = new ZoneStackSpec.Proxy("", "http://cluster", ".svc");
    Plan plan =
        Stacks.plan(Stacks.stack(edit), Environment.builder().clusterProxy(cluster).build());
    assertThat(plan.network().proxyEnv().get("HTTPS_PROXY")).isEqualTo(proxy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serviceAccount: {name: default} | serviceAccount.name | every pod
          serviceAccount: {name: other-gateway} | serviceAccount.name | review tokens
          serviceAccount: {name: logs-ruler} | serviceAccount.name | ruler
          serviceAccount: {name: A} | serviceAccount.name | not a valid name
          serviceAccount: {annotations: {zonestack.io/applied: x}} | serviceAccount.annotations | set by zonestack
          imagePullSecrets: [{name: a}, {name: a}] | imagePullSecrets[1].name | is repeated
          storage: {secret: {credentialMode: token-cco}} | storage.secret.credentialMode | "token-cco" is not supported
          storage: {secret: {type: alibabacloud}} | storage.secret.type | "alibabacloud" is not supported
          """)
  void aBadAccountOrModeIsRefusedByName(String edit, String path, String why) {
    assertRefused(List.of(edit), path, why);
  }

  private static void assertRefused(List<String> edits, String path, String why) {
    assertThat(Stacks.planned(edits.toArray(String[]::new)).problems())
        .singleElement()
        .asString()
        .startsWith("spec." + path)
        .contains(why);
  }

  private static String requiring(String expression) {
    return "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [%s]}]}}"
        .formatted(expression);
  }

  private static ObjectNode tree(String yaml) {
    return Stacks.read(yaml).get(0);
  }

  private static JsonNode pod(String workload, String... edits) {
    return Renderer.trees(Stacks.plan(edits)).stream()
        .filter(object -> object.at("/metadata/name").asText().equals("logs-" + workload))
        .map(object -> object.at("/spec/template/spec"))
        .filter(JsonNode::isObject)
        .findFirst()
        .orElseThrow();
  }
}
