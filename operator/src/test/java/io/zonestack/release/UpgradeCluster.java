package io.zonestack.release;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.testing.TestCluster;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The control plane and the workloads of {@link UpgradeIT}. The resources are written out here, as
 * a user of the release wrote them, and are read as JSON, so that today's types play no part.
 */
final class UpgradeCluster implements AutoCloseable {
  /** The namespace of a pinned stack whose six ingesters roll. */
  static final String ROLLING = "rolling";

  /** The namespace of a spread stack that goes from eight ingesters to three. */
  static final String SHRINKING = "shrinking";

  /** The namespace of a pinned stack that has shrunk in one zone, and must wait 12 hours. */
  static final String WAITING = "waiting";

  /** The namespace of a ZoneAutoscaler whose shares are uneven. */
  static final String AUTOSCALED = "autoscaled";

  static final List<String> STACKS = List.of(ROLLING, SHRINKING, WAITING);

  private static final String LEDGER = "configmap/zonestack-ledger-stack-logs";
  private static final String STACK =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: bucket}
      stringData: {bucketnames: loki, endpoint: "http://minio:9000", access_key_id: id, access_key_secret: key}
      ---
      apiVersion: zonestack.io/v1
      kind: ZoneStack
      metadata: {name: logs}
      spec:
        size: 1x.demo
        storageClassName: simulated
        storage:
          schemas: [{version: v13, effectiveDate: "2024-01-01"}]
          secret: {name: bucket, type: s3}
        replication: {factor: 3, zones: [{topologyKey: topology.kubernetes.io/zone%s}]}
        rollout: {maxUnavailable: 1, minTimeBetweenZoneDownscales: %s}
        template: {ingester: {replicas: %d}}
      """;
  private static final String AUTOSCALER =
      """
      apiVersion: zonestack.io/v1
      kind: ZoneAutoscaler
      metadata: {name: web}
      spec:
        minReplicas: 2
        maxReplicas: 6
        rebalanceAfter: 1h
        members:
          - {name: a, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
          - {name: b, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: b}}
      """;

  final DevCluster dev = DevCluster.start();

  private final SimulatedIngesters ring = new SimulatedIngesters(dev.kubelets());
  private final Set<String> releasedUids = new HashSet<>();
  private Kubelets.Registration hold = () -> {};
  private int autoscalerEdits;

  UpgradeCluster() {
    dev.nodes().addZones(TestCluster.REGION, TestCluster.ZONES, 2);
    // The client would otherwise retry each refused eviction for many seconds.
    dev.client().getConfiguration().setRequestRetryBackoffLimit(0);
  }

  /** Creates the stacks and the autoscaler, and waits until all their pods have settled. */
  void createWorkloads() {
    String pinned = ", values: " + TestCluster.ZONES;
    create(ROLLING, STACK.formatted(pinned, "0s", 6));
    create(WAITING, STACK.formatted(pinned, "12h", 6));
    create(SHRINKING, STACK.formatted("", "0s", 3));
    createAutoscaler();
    // A spread set can shrink to three only if its first three ordinals cover the zones.
    awaitReady(SHRINKING, 3);
    editIngesters(SHRINKING, "{replicas: 8}");
    awaitReady(ROLLING, 6);
    awaitReady(WAITING, 6);
    awaitReady(SHRINKING, 8);
  }

  /**
   * Leaves shares of 5 and 1 over one pod each. An operator that forgot them would give 3 and 3.
   */
  private void createAutoscaler() {
    dev.createNamespace(AUTOSCALED, Map.of());
    kubectl(AUTOSCALED, "create", "deployment", "a", "--image=web", "--replicas=5");
    kubectl(AUTOSCALED, "create", "deployment", "b", "--image=web", "--replicas=1");
    dev.kubectlWithInput(AUTOSCALER, "apply", "-n", AUTOSCALED, "-f", "-").orThrow();
    eventually(
        () ->
            assertThat(get(AUTOSCALED, "hpa").path("items"))
                .map(hpa -> hpa.at("/spec/maxReplicas").asInt())
                .containsExactly(5, 1));
    kubectl(AUTOSCALED, "scale", "deployment/a", "--replicas=1");
    eventually(() -> assertThat(get(AUTOSCALED, "pods").path("items")).hasSize(2));
  }

  /** Starts the rollout and the downscales, and waits until each has taken its first pod. */
  void beginChanges() {
    holdDeletedPods();
    editIngesters(ROLLING, "{podLabels: {rolled: 'yes'}}");
    editIngesters(SHRINKING, "{replicas: 3}");
    editIngesters(WAITING, "{replicas: 3}");
    awaitNextPods();
    awaitStoredState();
  }

  /** Lets the terminating pod of the rollout and of the downscale go, and waits for the next. */
  void advance() {
    Stream.of(ROLLING, SHRINKING)
        .flatMap(stack -> terminating(stack).stream())
        .forEach(pod -> releasedUids.add(pod.getMetadata().getUid()));
    holdDeletedPods();
    awaitNextPods();
  }

  private void holdDeletedPods() {
    Set<String> released = Set.copyOf(releasedUids);
    Kubelets.Registration previous = hold;
    hold =
        dev.kubelets()
            .holdTerminating(
                Kubelets.in(ROLLING)
                    .or(Kubelets.in(SHRINKING))
                    .and(pod -> !released.contains(pod.getMetadata().getUid())));
    previous.close();
  }

  private void awaitNextPods() {
    for (String stack : List.of(ROLLING, SHRINKING)) {
      eventually(
          () ->
              assertThat(terminating(stack))
                  .singleElement()
                  .matches(pod -> !releasedUids.contains(pod.getMetadata().getUid())));
    }
  }

  /** Holds no more pods, ends the wait between zones, and waits until every change is done. */
  void finishChanges() {
    hold.close();
    patch(WAITING, "zonestack/logs", "{rollout: {minTimeBetweenZoneDownscales: 0s}}");
    awaitReady(ROLLING, 6);
    awaitReady(SHRINKING, 3);
    awaitReady(WAITING, 3);
    assertThat(ingesters(ROLLING))
        .allMatch(it -> it.getMetadata().getLabels().containsKey("rolled"));
  }

  /** Makes an edit that changes no share, and waits until the leader has observed it. */
  void reconcileAutoscaler() {
    patch(AUTOSCALED, "zoneautoscaler/web", "{rebalanceAfter: 1h%dm}".formatted(++autoscalerEdits));
    eventually(() -> assertObserved(get(AUTOSCALED, "zoneautoscaler/web")));
  }

  /**
   * Waits until the leader has recorded the last step in the ledgers, and returns what is stored.
   */
  Map<String, JsonNode> awaitStoredState() {
    eventually(
        () -> {
          assertThat(ledger(ROLLING).path("reservations")).isEmpty();
          assertThat(ledger(WAITING).path("reservations")).isEmpty();
          assertThat(ledger(WAITING).at("/downscaleHold/reason").asText()).isEqualTo("TOO_SOON");
          assertThat(ledger(SHRINKING).findValuesAsText("purpose")).containsExactly("LEAVING");
          STACKS.forEach(stack -> assertThat(ledger(stack).path("unrecorded")).isEmpty());
        });
    return storedState();
  }

  /** What the release stores, by where it is stored. This fails if any of it is missing. */
  Map<String, JsonNode> storedState() {
    Map<String, JsonNode> state = new TreeMap<>();
    for (String stack : STACKS) {
      JsonNode status = get(stack, "zonestack/logs").path("status");
      copy(state, stack, status, "/image", "/defaultImage", "/applied/schemas", "/applied/layout");
      copy(state, stack, status, "/applied/topologyKeys", "/applied/storageType");
      copy(state, stack + " ledger", ledger(stack), "/version", "/zones", "/ran");
    }
    copy(state, SHRINKING + " ledger", ledger(SHRINKING), "/reservations");
    copy(state, SHRINKING + " ledger", get(SHRINKING, LEDGER), "/metadata/finalizers");
    copy(state, WAITING, ledger(WAITING), "/downscaleHold/reason", "/downscaleHold/until");
    copy(state, WAITING + " tracker", get(WAITING, "configmap/zonestack-zone-tracker"), "/data");
    JsonNode autoscaler = get(AUTOSCALED, "zoneautoscaler/web");
    copy(state, AUTOSCALED, autoscaler, "/metadata/finalizers");
    for (JsonNode member : autoscaler.requiredAt("/status/members")) {
      String name = "hpa/web-" + member.path("name").asText();
      copy(state, name, member, "/minReplicas", "/maxReplicas");
      copy(state, name, get(AUTOSCALED, name), "/metadata/uid", "/spec");
    }
    return state;
  }

  /** The UID and pod template of every Deployment and StatefulSet. */
  Map<String, JsonNode> podTemplates() {
    Map<String, JsonNode> templates = new TreeMap<>();
    String all = dev.kubectl("get", "deployments,statefulsets", "-A", "-o=json").orThrow();
    for (JsonNode workload : parse(all).path("items")) {
      String name = workload.at("/metadata/namespace") + "/" + workload.at("/metadata/name");
      copy(templates, name, workload, "/metadata/uid", "/spec/template");
    }
    return templates;
  }

  List<Pod> ingesters(String stack) {
    var pods = dev.client().pods().inNamespace(stack);
    return pods.withLabel("app.kubernetes.io/component", "ingester").list().getItems();
  }

  List<Pod> terminating(String stack) {
    return ingesters(stack).stream().filter(Pod::isMarkedForDeletion).toList();
  }

  /** Throws the API server's answer if the eviction would be refused. */
  void evictDryRun(Pod pod) {
    var metadata = pod.getMetadata();
    var eviction = new EvictionBuilder().withNewMetadata().withName(metadata.getName()).and();
    String path = "/api/v1/namespaces/%s/pods/%s/eviction?dryRun=All";
    dev.client()
        .raw(path.formatted(metadata.getNamespace(), metadata.getName()), "POST", eviction.build());
  }

  JsonNode get(String namespace, String object) {
    return parse(kubectl(namespace, "get", object, "-o=json"));
  }

  String kubectl(String namespace, String... arguments) {
    Stream<String> all = Stream.concat(Stream.of("-n", namespace), Stream.of(arguments));
    return dev.kubectl(all.toArray(String[]::new)).orThrow();
  }

  private void create(String namespace, String yaml) {
    dev.createNamespace(namespace, Map.of());
    dev.kubectlWithInput(yaml, "apply", "-n", namespace, "-f", "-").orThrow();
  }

  private void editIngesters(String stack, String template) {
    patch(stack, "zonestack/logs", "{template: {ingester: " + template + "}}");
  }

  private void patch(String namespace, String object, String spec) {
    kubectl(namespace, "patch", object, "--type=merge", "-p", "spec: " + spec);
  }

  private void awaitReady(String stack, int ingesters) {
    eventually(
        () -> {
          assertThat(ingesters(stack))
              .hasSize(ingesters)
              .allMatch(pod -> Readiness.isPodReady(pod) && !pod.isMarkedForDeletion());
          JsonNode live = get(stack, "zonestack/logs");
          assertObserved(live);
          assertThat(live.at("/status/summary/ready").asText()).as("%s", live).isEqualTo("True");
        });
  }

  private static void assertObserved(JsonNode object) {
    assertThat(object.at("/status/observedGeneration"))
        .isEqualTo(object.at("/metadata/generation"));
  }

  private JsonNode ledger(String stack) {
    return parse(get(stack, LEDGER).requiredAt("/data/ledger.json").asText());
  }

  private JsonNode parse(String json) {
    return dev.client().getKubernetesSerialization().unmarshal(json, JsonNode.class);
  }

  private static void copy(Map<String, JsonNode> to, String name, JsonNode from, String... paths) {
    Stream.of(paths).forEach(path -> to.put(name + " " + path, from.requiredAt(path)));
  }

  @Override
  public void close() {
    ring.close();
    dev.close();
  }
}
