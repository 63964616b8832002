package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The stack "logs" in a namespace of its own. */
record LiveStack(String namespace) {
  static final String INGESTERS = "app.kubernetes.io/component=ingester";
  static final String PASSWORD = "p" + UUID.randomUUID();
  static final String NO_LOKI = "localhost/absent:1";
  private static final String SPREAD = "{topologyKey: " + Cluster.ZONE_KEY + "}";

  /** Starts a stack with one ingester StatefulSet, and a pod in each zone. */
  void startSpread() {
    start(SPREAD, 3, 1);
  }

  /** Starts a stack with a StatefulSet of two ingesters for each zone. */
  void startPinned() {
    start(pinned(), 6, 1);
  }

  /** Starts a pinned stack with an ingester in each zone, and two of all else but the compactor. */
  void startRedundant() {
    start(pinned(), 3, 2);
    awaitRedundant();
  }

  /**
   * Starts a stack with the default replicas, which is spread if there are no {@code values}.
   *
   * @param resync how often the index gateways look for what the ingesters have flushed
   */
  void startWithDefaults(List<String> values, Duration resync) {
    startMinio();
    applyWithDefaults(values, resync, "");
    awaitSettled(3);
  }

  /** Applies that stack with {@code moreSpec} at the end of its spec, and does not wait. */
  void applyWithDefaults(List<String> values, Duration resync, String moreSpec) {
    applyBucket();
    String zones = values.isEmpty() ? SPREAD : pinned(values);
    // The next zone may shrink once the lines of the last one can be read from the store.
    long betweenZones = resync.plusSeconds(30).toSeconds();
    Cluster.apply(
        namespace,
        Cluster.fixture(
                "default-stack.yaml",
                System.getProperty("e2e.image.loki"),
                zones,
                betweenZones,
                resync.toSeconds())
            + moreSpec);
  }

  /** Lists these zones in the spec, in one edit. */
  void pinTo(List<String> values) {
    edit("{replication: {zones: [" + pinned(values) + "]}}");
  }

  /** Waits until every pod of {@link #startRedundant} is up, and no other is left. */
  void awaitRedundant() {
    Cluster.await("12 pods, all up")
        .until(this::pods, pods -> pods.size() == 12 && pods.stream().allMatch(Cluster::isUp));
    awaitSettled(3);
  }

  /** Applies a stack whose pods never start: enough for the operator to guard it. */
  void applyWithoutLoki() {
    Cluster.createNamespace(namespace);
    apply(NO_LOKI, pinned(), 3, 1);
  }

  private static String pinned() {
    return pinned(Cluster.nodesByZone().keySet());
  }

  private static String pinned(Collection<String> values) {
    return "{topologyKey: %s, values: %s}".formatted(Cluster.ZONE_KEY, values);
  }

  private void start(String zones, int ingesters, int readers) {
    startMinio();
    apply(System.getProperty("e2e.image.loki"), zones, ingesters, readers);
    awaitSettled(ingesters);
  }

  /** Makes the namespace, with MinIO in the first zone. */
  void startMinio() {
    startMinio(Map.of());
  }

  /** The same, with more variables for MinIO. */
  void startMinio(Map<String, String> variables) {
    Cluster.createNamespace(namespace);
    var settings = new ConfigMapBuilder().withNewMetadata().withName("minio").endMetadata();
    CLIENT.resource(settings.withData(variables).build()).inNamespace(namespace).create();
    String minio = System.getProperty("e2e.image.minio");
    assertThat(minio).as("-De2e.image.minio").isNotNull();
    String zone = Cluster.nodesByZone().keySet().iterator().next();
    Cluster.apply(namespace, Cluster.fixture("minio.yaml", minio, Probe.IMAGE, PASSWORD, zone));
    Cluster.kubectl("wait pod/minio --for condition=Ready --timeout 5m -n " + namespace);
  }

  private void applyBucket() {
    Cluster.apply(namespace, Cluster.fixture("bucket.yaml", namespace, PASSWORD));
  }

  private void apply(String image, String zones, int ingesters, int readers) {
    applyBucket();
    String storageClass =
        CLIENT.storage().v1().storageClasses().list().getItems().get(0).getMetadata().getName();
    Cluster.apply(
        namespace, Cluster.fixture("stack.yaml", image, storageClass, zones, ingesters, readers));
  }

  /** Runs the manual's procedure, then starts a spread stack on the same bucket and new volumes. */
  void flushDeleteAndRestart() throws IOException {
    flushAndDelete();
    apply(System.getProperty("e2e.image.loki"), SPREAD, 3, 1);
    awaitSettled(3);
  }

  /** Runs the manual's procedure on a spread stack, and deletes its volumes. */
  void flushAndDelete() throws IOException {
    String manual = Files.readString(Path.of("../docs/operating.md"));
    Matcher procedure = Pattern.compile("(?s)NS=obs (.*?)```").matcher(manual);
    assertThat(procedure.find()).isTrue();
    Cluster.shell("NS=" + namespace + " " + procedure.group(1));
    assertThat(ingesters()).isEmpty();
    String claims = "app.kubernetes.io/instance=logs,app.kubernetes.io/managed-by=zonestack";
    assertThat(Cluster.kubectl("delete pvc -l " + claims + " -n " + namespace))
        .contains("data-logs-ingester-0");
  }

  void edit(String spec) {
    Cluster.kubectl("patch zonestack/logs --type merge -n " + namespace + " -p", "spec: " + spec);
  }

  void editIngesters(String json) {
    edit("{\"template\": {\"ingester\": " + json + "}}");
  }

  /** Puts a key into the storage Secret that the bucket does not know. */
  void breakKey() {
    setKey("wrong-" + PASSWORD);
  }

  void mendKey() {
    setKey(PASSWORD);
  }

  private void setKey(String key) {
    Cluster.kubectl(
        "patch secret/bucket -n " + namespace + " -p",
        "{\"stringData\": {\"access_key_secret\": \"" + key + "\"}}");
  }

  /** A condition of the stack, as in {@code True Reason: message}. */
  String condition(String type) {
    String path = ".status.conditions[?(@.type==\"" + type + "\")]";
    return status("{range " + path + "}{.status} {.reason}: {.message}{end}");
  }

  String status(String jsonPath) {
    return Cluster.kubectl("get zonestack/logs -n " + namespace + " -o", "jsonpath=" + jsonPath);
  }

  static String componentOf(Pod pod) {
    return pod.getMetadata().getLabels().get("app.kubernetes.io/component");
  }

  List<Pod> podsOn(String node) {
    return pods().stream().filter(pod -> node.equals(pod.getSpec().getNodeName())).toList();
  }

  List<Pod> pods(String component) {
    return Cluster.pods(namespace, "app.kubernetes.io/component=" + component);
  }

  List<Pod> pods() {
    return Cluster.pods(namespace, "app.kubernetes.io/instance=logs");
  }

  /** The UID of each pod, by its name. */
  Map<String, String> podIds() {
    return pods().stream()
        .map(Pod::getMetadata)
        .collect(Collectors.toMap(ObjectMeta::getName, ObjectMeta::getUid));
  }

  List<Pod> ingesters() {
    return Cluster.pods(namespace, INGESTERS);
  }

  /** Waits until the stack is Ready, and the ring holds exactly its ingesters, each in its zone. */
  void awaitSettled(int count) {
    Cluster.await(count + " ingesters, in the ring")
        .untilAsserted(
            () -> {
              List<Pod> pods = ingesters();
              assertThat(pods.stream().filter(Cluster::isUp).count()).isEqualTo(count);
              assertThat(pods.size()).isEqualTo(count);
              Map<String, String> expected =
                  pods.stream()
                      .collect(
                          Collectors.toMap(
                              pod -> pod.getMetadata().getName(),
                              pod -> "ACTIVE " + Cluster.zoneOf(pod)));
              assertThat(new Loki(namespace).ring()).isEqualTo(expected);
              assertThat(expected.values().stream().distinct()).hasSize(3);
            });
    awaitReady();
  }

  void awaitReady() {
    Cluster.kubectl("wait zonestack/logs --for condition=Ready --timeout 5m -n " + namespace);
  }

  void delete() {
    Cluster.kubectl("delete zonestacks --all -n " + namespace);
    Cluster.deleteNamespace(namespace);
  }
}
