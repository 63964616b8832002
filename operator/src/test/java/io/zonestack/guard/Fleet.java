package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.guard.ledger.LedgerFormat;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.Ledger;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A guarded group in a namespace of its own, and what a user would do to it. */
final class Fleet implements AutoCloseable {
  static final List<String> SETS = List.of("a", "b", "c");

  final DevCluster cluster = TestCluster.get();
  final String namespace;
  final GroupId id;
  final Rest rest = new Rest(cluster.client());
  final Stubs stubs;
  private final List<String> sets = new ArrayList<>();
  private final List<Runnable> cleanups = new ArrayList<>();

  private Fleet(GroupId.Type kind) {
    boolean stack = kind == GroupId.Type.STACK;
    namespace =
        TestCluster.namespace(
            "guards", stack ? Map.of() : Map.of(Keys.NAMESPACE_GUARD, Keys.ENABLED));
    id = new GroupId(namespace, kind, "logs");
    stubs = new Stubs(cluster.kubelets(), namespace);
    cleanups.add(stubs::close);
  }

  /** Sets a, b and c, one in each zone, with rollout-operator's keys. */
  static Fleet rolloutGroup(
      int replicas, Map<String, String> labels, Map<String, String> annotations) {
    var fleet = new Fleet(GroupId.Type.ROLLOUT_GROUP);
    for (String name : SETS) {
      ObjectNode set = fleet.set(name, replicas, Map.of("rollout-group", "logs"), zoneOf(name));
      labels.forEach(set.withObject("/metadata/labels")::put);
      annotations.forEach(set.withObject("/metadata/annotations")::put);
      fleet.create(set);
    }
    return fleet;
  }

  static Fleet rolloutGroup(int replicas, String budget) {
    return rolloutGroup(replicas, Map.of(), Map.of("rollout-max-unavailable", budget));
  }

  /** A rollout group whose leaving pods must be prepared. */
  static Fleet prepared(int replicas, String minTime) {
    return rolloutGroup(
        replicas,
        Map.of(
            "grafana.com/prepare-downscale",
            "true",
            "grafana.com/min-time-between-zones-downscale",
            minTime),
        Map.of(
            "grafana.com/prepare-downscale-http-port",
            "" + Stubs.PORT,
            "grafana.com/prepare-downscale-http-path",
            "ingester/prepare_shutdown"));
  }

  /** A stack's ingester sets as they are rendered: pinned a, b and c, or one spread set s. */
  static Fleet ingesters(boolean pinned, int replicas) {
    var fleet = new Fleet(GroupId.Type.STACK);
    var labels =
        Map.of(Keys.MANAGED_BY, Keys.MANAGER, Keys.COMPONENT, "ingester", Keys.INSTANCE, "logs");
    for (String name : pinned ? SETS : List.of("s")) {
      ObjectNode set = fleet.set(name, replicas, labels, pinned ? zoneOf(name) : null);
      ObjectNode annotations =
          set.withObject("/metadata/annotations")
              .put(Keys.REPLICATION_FACTOR, "3")
              .put(Keys.MAX_UNAVAILABLE, "100%");
      set.withObject("/spec/template/metadata/labels").put(Keys.ZONE_AWARE, Keys.ENABLED);
      set.withObject("/spec/template/metadata/annotations")
          .put(Keys.ZONE_LABELS, "topology.kubernetes.io/zone");
      ObjectNode claim = set.withArray("/spec/volumeClaimTemplates").addObject();
      claim.putObject("metadata").put("name", "wal");
      claim.withArray("/spec/accessModes").add("ReadWriteOnce");
      claim.withObject("/spec/resources/requests").put("storage", "1Gi");
      if (pinned) {
        annotations.put(Keys.PINNED_TO, zoneOf(name));
      } else {
        set.withArray("/spec/template/spec/topologySpreadConstraints")
            .addObject()
            .put("maxSkew", 1)
            .put("topologyKey", "topology.kubernetes.io/zone")
            .put("whenUnsatisfiable", "DoNotSchedule")
            .withObject("/labelSelector/matchLabels")
            .put("name", name);
      }
      fleet.create(set);
    }
    return fleet;
  }

  static String zoneOf(String set) {
    return TestCluster.ZONES.get(SETS.indexOf(set));
  }

  ObjectNode set(String name, int replicas, Map<String, String> labels, @Nullable String zone) {
    ObjectNode set = Kind.STATEFUL_SET.skeleton(key(name));
    for (String path :
        List.of(
            "/metadata/labels", "/spec/selector/matchLabels", "/spec/template/metadata/labels")) {
      labels.forEach(set.withObject(path).put("name", name).put("fleet", namespace)::put);
    }
    set.withObject("/spec")
        .put("replicas", replicas)
        .put("podManagementPolicy", "Parallel")
        .putObject("updateStrategy")
        .put("type", "OnDelete");
    set.withArray("/spec/template/spec/containers")
        .addObject()
        .put("name", "main")
        .put("image", "app:1")
        .withArray("ports")
        .addObject()
        .put("name", "metrics")
        .put("containerPort", Stubs.PORT);
    if (zone != null) {
      set.withObject("/spec/template/spec/nodeSelector").put("topology.kubernetes.io/zone", zone);
    }
    return set;
  }

  private void create(ObjectNode set) {
    rest.create(Kind.STATEFUL_SET, set);
    sets.add(Key.of(set).name());
  }

  /** Waits until the pods are ready and noted, and the API server asks the guards about them. */
  Fleet awaitGuarded() {
    awaitSettled();
    eventually(() -> assertThat(ledger().ran().keySet()).containsAll(pods().keySet()));
    eventually(
        () -> {
          JsonNode hooks =
              rest.get(
                      "apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/zonestack")
                  .orElseThrow();
          for (String set : sets) {
            assertThat(hooks.findValuesAsText("expression"))
                .filteredOn(cel -> cel.contains(namespace + "/" + set))
                .hasSize(2);
          }
        });
    // The API server acts on a configuration a moment after storing it. Both guards come at once.
    String last = sets.get(sets.size() - 1);
    label(last, "grafana.com/no-downscale", "true");
    eventually(() -> assertThat(scale(last, 0, true)).contains("no-downscale"));
    label(last, "grafana.com/no-downscale", null);
    return this;
  }

  /** Waits until every pod is updated and ready, and nothing is reserved. */
  Fleet awaitSettled() {
    eventually(
        () -> {
          for (String set : sets) {
            JsonNode live = live(set);
            assertThat(live.at("/status/observedGeneration"))
                .isEqualTo(live.at("/metadata/generation"));
          }
          assertThat(report().zones())
              .isNotEmpty()
              .allSatisfy(
                  zone -> {
                    assertThat(zone.down()).isEmpty();
                    assertThat(zone.outdated()).isZero();
                    assertThat(zone.name()).doesNotStartWith("of ");
                  });
        });
    return this;
  }

  GroupReport report() {
    return Guard.readReport(new Rest(cluster.client()), id, Instant.now());
  }

  Key ledgerKey() {
    return key("zonestack-ledger-" + id.type().word() + "-logs");
  }

  Ledger ledger() {
    return LedgerFormat.read(
        rest.get(Kind.CONFIG_MAP, ledgerKey()).orElseThrow().at("/data/ledger.json").asText());
  }

  Key key(String name) {
    return new Key(namespace, name);
  }

  JsonNode live(String set) {
    return rest.get(Kind.STATEFUL_SET, key(set)).orElseThrow();
  }

  List<Integer> replicas() {
    return sets.stream().map(set -> live(set).at("/spec/replicas").asInt()).toList();
  }

  /** By name. */
  Map<String, JsonNode> pods() {
    var pods = new TreeMap<String, JsonNode>();
    rest.list(ListSelector.of(Kind.POD).in(namespace).labelled("fleet"))
        .forEach(pod -> pods.put(Key.of(pod).name(), pod));
    return pods;
  }

  List<String> podsWithImage(String image) {
    return pods().values().stream()
        .filter(pod -> pod.at("/spec/containers/0/image").asText().equals(image))
        .map(pod -> Key.of(pod).name())
        .toList();
  }

  List<String> events(String reason) {
    return rest.list(ListSelector.of(Kind.EVENT).in(namespace)).stream()
        .filter(event -> event.path("reason").asText().equals(reason))
        .map(event -> event.path("message").asText())
        .toList();
  }

  void release(String image) {
    sets.forEach(set -> release(set, image));
  }

  void release(String set, String image) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    patch
        .addObject()
        .put("op", "replace")
        .put("path", "/spec/template/spec/containers/0/image")
        .put("value", image);
    rest.patch(Kind.STATEFUL_SET.path(key(set)), patch);
  }

  void annotate(String set, String key, @Nullable String value) {
    patch(set, "/metadata/annotations", key, value);
  }

  void annotateAll(String key, @Nullable String value) {
    sets.forEach(set -> annotate(set, key, value));
  }

  void label(String set, String key, @Nullable String value) {
    patch(set, "/metadata/labels", key, value);
  }

  private void patch(String set, String path, String key, @Nullable String value) {
    ObjectNode patch = Json.object();
    patch.withObject(path).put(key, value);
    rest.patch(Kind.STATEFUL_SET.path(key(set)), patch);
  }

  /** Gives {@code ok}, or the refusal's status code and message. */
  String scale(String set, int replicas) {
    return scale(set, replicas, false);
  }

  String scale(String set, int replicas, boolean dryRun) {
    return call(
        "PATCH",
        Kind.STATEFUL_SET.path(key(set)) + "/scale" + (dryRun ? "?dryRun=All" : ""),
        "application/merge-patch+json",
        "{\"spec\":{\"replicas\":" + replicas + "}}");
  }

  /** Changes the set itself, and not its scale. */
  String edit(String set, String mergePatch) {
    return call(
        "PATCH", Kind.STATEFUL_SET.path(key(set)), "application/merge-patch+json", mergePatch);
  }

  String evict(String pod) {
    return evict(key(pod), false);
  }

  static String evict(Key pod, boolean dryRun) {
    return call(
        "POST",
        Kind.POD.path(pod) + "/eviction" + (dryRun ? "?dryRun=All" : ""),
        "application/json",
        "{\"apiVersion\":\"policy/v1\",\"kind\":\"Eviction\",\"metadata\":{\"name\":\""
            + pod.name()
            + "\"}}");
  }

  private static String call(String method, String path, String type, String body) {
    DevCluster cluster = TestCluster.get();
    // The client's own would try again on a 429.
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(cluster.url() + "/" + path))
            .header(
                "Authorization", "Bearer " + cluster.client().getConfiguration().getOauthToken())
            .header("Content-Type", type)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      HttpResponse<String> response =
          Http.CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
      return response.statusCode() / 100 == 2
          ? "ok"
          : response.statusCode()
              + " "
              + Json.MAPPER.readTree(response.body()).path("message").asText();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class Http {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .sslContext(TestCluster.get().tls())
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
  }

  Predicate<Pod> all() {
    return Kubelets.in(namespace);
  }

  Predicate<Pod> pod(String name) {
    return Kubelets.named(namespace, name);
  }

  /** Ends a kubelet rule with this fleet at the latest. */
  Kubelets.Registration rule(Function<Kubelets, Kubelets.Registration> rule) {
    Kubelets.Registration registration = rule.apply(cluster.kubelets());
    cleanups.add(registration::close);
    return registration;
  }

  /** Starts watching for what goes down together. Call it while all pods are ready. */
  Outages watch() {
    var outages =
        id.type() == GroupId.Type.STACK
            ? Outages.ofIngesters(namespace)
            : Outages.ofSets(namespace);
    cleanups.add(outages::close);
    return outages;
  }

  @Override
  public void close() {
    cleanups.forEach(Runnable::run);
    cluster.client().apps().statefulSets().inNamespace(namespace).delete();
  }
}
