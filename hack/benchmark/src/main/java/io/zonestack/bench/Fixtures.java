package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpecBuilder;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.Nodes;
import io.zonestack.testing.TestCluster;
import java.util.Map;
import java.util.stream.Collectors;

/** The objects that the benchmark and the fault run make. */
final class Fixtures {
  /** A stack whose ingesters have a StatefulSet in each zone. */
  static final String PINNED = ", values: " + TestCluster.ZONES;

  /** A stack whose ingesters share one StatefulSet. */
  static final String SPREAD = "";

  private static final String SECRET =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: %s}
      stringData: {bucketnames: loki, endpoint: "http://minio:9000", access_key_id: id, access_key_secret: key, clientID: loki}
      """;

  private static final String STACK =
      """
      apiVersion: zonestack.io/v1
      kind: ZoneStack
      metadata: {name: %1$s, namespace: %3$s}
      spec:
        size: 1x.demo
        storageClassName: simulated
        storage:
          schemas: [{version: v13, effectiveDate: "2024-01-01"}]
          secret: {name: %1$s, type: s3}
        replication:
          factor: 3
          keepTrafficInZone: false
          zones:
            - {topologyKey: topology.kubernetes.io/region}
            - {topologyKey: topology.kubernetes.io/zone%2$s}
        rollout: {maxUnavailable: 100%%, minTimeBetweenZoneDownscales: 0s}
        template: {ingester: {replicas: 3}}
      """;

  /** The lines that give a stack a gateway with one tenant, and rulers. */
  private static final String TENANT_AND_RULES =
      """
        rules: {enabled: true, selector: {}}
        tenants:
          mode: static
          disableIngress: true
          authentication:
            - tenantName: shop
              tenantId: shop
              oidc: {issuerURL: "https://sso.example.com", secret: {name: %s}}
          authorization:
            roles: [{name: all, resources: [logs], tenants: [shop], permissions: [read, write]}]
            roleBindings: [{name: all, roles: [all], subjects: [{kind: group, name: shop}]}]
      """;

  private static final String RULE =
      """
      apiVersion: zonestack.io/v1
      kind: AlertingRule
      metadata: {name: %s}
      spec:
        tenantID: shop
        groups:
          - name: errors
            interval: 1m
            rules: [{alert: ManyErrors, expr: 'sum(rate({app="shop"} |= "error" [5m])) > 1'}]
      """;

  private Fixtures() {}

  static String stack(ObjectKey key, String layout) {
    return STACK.formatted(key.name(), layout, key.namespace());
  }

  static void createSecret(AdminClient api, ObjectKey key) {
    api.post(Resource.SECRET.path(key.namespace()), SECRET.formatted(key.name())).orThrow();
  }

  /** Creates a stack of three ingesters, and its Secret. */
  static void createStack(AdminClient api, ObjectKey key, String layout) {
    createSecret(api, key);
    api.post(Resource.STACK.path(key.namespace()), stack(key, layout)).orThrow();
  }

  /** Creates a pinned stack with a gateway and rulers, and a Secret and a rule of the same name. */
  static void createFullStack(AdminClient api, ObjectKey key) {
    createSecret(api, key);
    String stack = stack(key, PINNED) + TENANT_AND_RULES.formatted(key.name());
    api.post(Resource.STACK.path(key.namespace()), stack).orThrow();
    api.post(Resource.ALERTING_RULE.path(key.namespace()), RULE.formatted(key.name())).orThrow();
  }

  static boolean isSettled(JsonNode stack) {
    return ObjectState.isReady(stack) && isObserved(stack);
  }

  /** Whether the object's status is about its current spec. */
  static boolean isObserved(JsonNode object) {
    return object.at("/status/observedGeneration").equals(object.at("/metadata/generation"));
  }

  /** A pod of an ordinary size, bound to this node unless the name is empty. */
  static Pod pod(String name, String node) {
    var container = new ContainerBuilder().withName("app").withImage("app:1");
    container
        .withNewResources()
        .addToRequests("cpu", new Quantity("10m"))
        .addToRequests("memory", new Quantity("16Mi"))
        .endResources();
    for (int n = 0; n < 8; n++) {
      container.addToArgs("--option-" + n + "=value");
    }
    for (int n = 0; n < 12; n++) {
      container.addToEnv(new EnvVar("SETTING_" + n, "x".repeat(24), null));
    }
    return new PodBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels("app", "bench")
        .endMetadata()
        .withNewSpec()
        .withNodeName(node)
        .withContainers(container.build())
        .endSpec()
        .build();
  }

  /** Two containers like those of a Helm chart. The API server's JSON of such a pod has 16 KB. */
  static PodSpec chartSizedPod() {
    var pod = new PodSpecBuilder();
    var container = new ContainerBuilder().withImage("app:1");
    container.withNewReadinessProbe().withNewHttpGet().withNewPort(8080).endHttpGet().and();
    for (int n = 0; n < 15; n++) {
      container.addToArgs("-ingester.ring.option-number-" + n + "=value-" + n);
    }
    for (int n = 0; n < 32; n++) {
      container.addToEnv(new EnvVar("SETTING_NUMBER_" + n, "value-" + n, null));
    }
    for (int n = 0; n < 6; n++) {
      container.addNewVolumeMount().withName("volume-" + n).withMountPath("/var/mount-" + n).and();
      pod.addNewVolume().withName("volume-" + n).withNewConfigMap().withName("c" + n).and().and();
    }
    return pod.addToContainers(container.withName("app").build())
        .addToContainers(container.withName("proxy").build())
        .build();
  }

  static Pod zoneAwarePod(String name, String node) {
    Pod pod = pod(name, node);
    pod.getMetadata().getLabels().put(Keys.ZONE_AWARE, Keys.ENABLED);
    pod.getMetadata().getAnnotations().put(Keys.ZONE_LABELS, Nodes.REGION + "," + Nodes.ZONE);
    return pod;
  }

  /** A zone-aware pod that the scheduler leaves for the caller to bind. */
  static Pod unscheduledPod(String name) {
    Pod pod = zoneAwarePod(name, "");
    pod.getSpec().setSchedulerName("bench");
    return pod;
  }

  static AdminClient.Reply bind(AdminClient api, ObjectKey pod, String node) {
    var binding = new BindingBuilder().withNewMetadata().withName(pod.name()).endMetadata();
    binding.withNewTarget().withKind("Node").withName(node).endTarget();
    return api.post(Resource.POD.path(pod) + "/binding", binding.build());
  }

  /** A StatefulSet whose pods are replaced only when they are deleted. */
  static StatefulSet statefulSet(ObjectKey key, int replicas, Map<String, String> labels) {
    var metadata = new ObjectMetaBuilder().withLabels(labels).addToLabels("name", key.name());
    var template = new PodTemplateSpecBuilder().withMetadata(metadata.build());
    template
        .withNewSpec()
        .addNewContainer()
        .withName("app")
        .withImage("app")
        .endContainer()
        .endSpec();
    var spec = new StatefulSetSpecBuilder().withReplicas(replicas).withTemplate(template.build());
    spec.withPodManagementPolicy("Parallel")
        .withNewUpdateStrategy()
        .withType("OnDelete")
        .endUpdateStrategy();
    spec.withNewSelector().withMatchLabels(metadata.getLabels()).endSelector();
    return new StatefulSetBuilder()
        .withMetadata(metadata.withName(key.name()).build())
        .withSpec(spec.build())
        .build();
  }

  /** The zone that a pod should have on each node, by the node's name. */
  static Map<String, String> zonesOfNodes(AdminClient api) {
    return api.get(Resource.NODE.path(""))
        .json()
        .path("items")
        .valueStream()
        .collect(Collectors.toMap(node -> ObjectKey.of(node).name(), Fixtures::zoneOf));
  }

  private static String zoneOf(JsonNode node) {
    JsonNode labels = node.at("/metadata/labels");
    return labels.path(Nodes.REGION).asText() + "_" + labels.path(Nodes.ZONE).asText();
  }
}
