package io.zonestack.testing;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.pki.TlsSecret;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One stack named {@code logs} in a namespace of its own, and the questions that tests ask of it.
 */
public final class TestStack {
  public static final String SECRET =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: bucket}
      stringData:
        bucketnames: loki
        endpoint: http://minio:9000
        access_key_id: the-key-id
        access_key_secret: hunter2-first
      """;

  public static final String PINNED =
      """
      apiVersion: zonestack.io/v1
      kind: ZoneStack
      metadata: {name: logs}
      spec:
        size: 1x.demo
        storageClassName: simulated
        storage:
          schemas: [{version: v13, effectiveDate: "2024-01-01"}]
          secret: {name: bucket, type: s3}
        replication:
          factor: 3
          keepTrafficInZone: false
          zones:
            - {topologyKey: topology.kubernetes.io/region}
            - {topologyKey: topology.kubernetes.io/zone, values: [eu-1a, eu-1b, eu-1c]}
        template:
          ingester: {replicas: 3}
      """;

  public static final String SPREAD = PINNED.replace(", values: [eu-1a, eu-1b, eu-1c]", "");

  private static final AtomicInteger TICKS = new AtomicInteger();

  public final String namespace;

  private TestStack(String namespace) {
    this.namespace = namespace;
  }

  /** A namespace that enforces the restricted Pod Security level, with these objects applied. */
  public static TestStack of(String... yaml) {
    TestStack stack =
        new TestStack(
            TestCluster.namespace(
                "stack", Map.of("pod-security.kubernetes.io/enforce", "restricted")));
    if (yaml.length > 0) {
      stack.apply(String.join("---\n", yaml));
    }
    return stack;
  }

  public static TestStack ready(String yaml) {
    return of(SECRET, yaml).awaitReady();
  }

  /** Leaves the zone as a stack's only key, so that its zones are {@link TestCluster#ZONES}. */
  public static String withoutRegion(String yaml) {
    return yaml.replace("      - {topologyKey: topology.kubernetes.io/region}\n", "");
  }

  public void apply(String yaml) {
    TestCluster.apply(namespace, yaml);
  }

  public String kubectl(String... arguments) {
    return TestCluster.get()
        .kubectl(
            Stream.concat(Stream.of("-n", namespace), Stream.of(arguments)).toArray(String[]::new))
        .orThrow();
  }

  /** Runs a zonestack command here, and gives its exit code and output as one line. */
  public String command(String... arguments) {
    Cli result =
        Cli.inCluster(
            Stream.concat(Stream.of(arguments), Stream.of("-n", namespace)).toArray(String[]::new));
    return (result.exitCode() + " " + result.out() + result.err()).replaceAll("\\s+", " ");
  }

  /** Merges YAML into the spec. */
  public TestStack edit(String spec) {
    kubectl("patch", "zonestack", "logs", "--type=merge", "-p", "spec: " + spec);
    return this;
  }

  public ObjectNode get(Kind kind, String name) {
    return rest().get(kind, new Key(namespace, name)).orElseThrow();
  }

  public TlsSecret tlsSecret(String name) {
    return TlsSecret.fromSecretData(Json.texts(get(Kind.SECRET, name).path("data"))).orElseThrow();
  }

  public List<ObjectNode> list(Kind kind) {
    // Only OpenShift serves Routes.
    return Rest.unless(404, () -> rest().list(ListSelector.ours(kind).in(namespace)))
        .orElse(List.of());
  }

  public List<String> names(Kind kind) {
    return list(kind).stream().map(object -> Key.of(object).name()).toList();
  }

  public JsonNode status() {
    return get(Kind.STACK, "logs").path("status");
  }

  public JsonNode component(String name) {
    return status()
        .path("components")
        .valueStream()
        .filter(entry -> entry.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Waits until a condition is true for the current generation, and returns its message. */
  public String await(String type, String reason) {
    AtomicReference<String> message = new AtomicReference<>();
    eventually(
        () -> {
          ObjectNode stack = get(Kind.STACK, "logs");
          JsonNode conditions = stack.at("/status/conditions");
          assertThat(stack.at("/status/observedGeneration"))
              .isEqualTo(stack.at("/metadata/generation"));
          JsonNode condition =
              conditions
                  .valueStream()
                  .filter(each -> each.path("type").asText().equals(type))
                  .findFirst()
                  .orElseThrow();
          assertThat(condition.path("status").asText() + " " + condition.path("reason").asText())
              .as("%s", conditions)
              .isEqualTo("True " + reason);
          message.set(condition.path("message").asText());
        });
    return message.get();
  }

  public TestStack awaitReady() {
    await("Ready", "Ready");
    return this;
  }

  /** The UID of each pod, by name. */
  public Map<String, String> pods() {
    return list(Kind.POD).stream()
        .filter(pod -> !pod.path("metadata").has("deletionTimestamp"))
        .collect(Collectors.toMap(pod -> Key.of(pod).name(), pod -> Generation.of(pod).uid()));
  }

  /** The operator's requests in this namespace. */
  public List<AuditLog.Request> requests() {
    return TestCluster.get().audit().requests().stream()
        .filter(
            request ->
                request.user().equals(TestCluster.OPERATOR)
                    && request.namespace().equals(namespace))
        .toList();
  }

  /** Everything but reads, dry runs included. */
  public List<AuditLog.Request> writes() {
    return requests().stream()
        .filter(request -> !List.of("get", "list", "watch").contains(request.verb()))
        .toList();
  }

  /** Makes the operator reconcile the stack twice, so that one whole pass began after this call. */
  public void reconcile() {
    for (int pass = 0; pass < 2; pass++) {
      long before = reads();
      kubectl(
          "annotate",
          "--overwrite",
          "serviceaccount",
          "logs-loki",
          "example.com/tick=" + TICKS.incrementAndGet());
      eventually(() -> assertThat(reads()).isGreaterThan(before));
    }
  }

  /** Waits until it is ready and a whole pass has written nothing. Returns the writes so far. */
  public int awaitSettled() {
    AtomicInteger count = new AtomicInteger();
    eventually(
        () -> {
          awaitReady();
          assertThat(list(Kind.POD))
              .noneMatch(pod -> pod.path("metadata").has("deletionTimestamp"));
          count.set(writes().size());
          reconcile();
          assertThat(writes()).hasSize(count.get());
        });
    return count.get();
  }

  /** Takes the stack's pods off the shared machine. */
  public void delete() {
    kubectl("delete", "zonestacks,deployments,statefulsets", "--all", "--wait=false");
  }

  private long reads() {
    return requests().stream()
        .filter(
            request -> request.verb().equals("get") && request.resource().equals("serviceaccounts"))
        .count();
  }

  private static Rest rest() {
    return new Rest(TestCluster.get().client());
  }
}
