package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.testing.TestCluster;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DownscaleIT extends OneOperator {
  private static final String TRACKER = "zonestack-zone-tracker";

  private static JsonNode tracker(Fleet fleet) {
    return fleet.rest.get(Kind.CONFIG_MAP, fleet.key(TRACKER)).orElseGet(Json::object).path("data");
  }

  @Test
  void preparesTheLeaversAndMakesOtherZonesWait() {
    Fleet fleet = guarded(Fleet.prepared(3, "12h"));

    assertThat(fleet.scale("a", 1, true)).isEqualTo("ok");
    assertThat(fleet.stubs.calls).isEmpty();
    assertThat(fleet.ledger().inUse()).isFalse();
    assertThat(tracker(fleet)).isEmpty();

    assertThat(fleet.scale("a", 1)).isEqualTo("ok");
    assertThat(fleet.stubs.calls).containsExactlyInAnyOrder("POST a-1", "POST a-2");
    eventually(() -> assertThat(fleet.ledger().inUse()).isFalse());
    assertThat(tracker(fleet).fieldNames()).toIterable().containsExactly("a");

    for (String refusal :
        List.of(
            fleet.scale("b", 2),
            fleet.scale("b", 2, true),
            fleet.edit("b", "{\"spec\":{\"replicas\":2}}"))) {
      assertThat(refusal)
          .startsWith("403")
          .contains("/b cannot go from 3 to 2 replicas: zone a was scaled down at")
          .containsPattern("\\((11h5.*|12h.*) left\\)");
    }
    assertThat(fleet.scale("a", 0)).isEqualTo("ok");
    assertThat(fleet.scale("b", 4)).isEqualTo("ok");
    assertThat(fleet.stubs.calls).hasSize(3).endsWith("POST a-0");
  }

  @Test
  void honoursRolloutOperatorsTimesAndRefusesOnACorruptOne() {
    Fleet fleet = guarded(Fleet.prepared(1, "1h"));
    fleet.annotate("b", "grafana.com/last-downscale", Instant.now().toString());
    assertThat(fleet.scale("a", 0)).contains("zone b was scaled down");
    fleet.annotate("b", "grafana.com/last-downscale", null);

    ObjectNode theirs = Kind.CONFIG_MAP.skeleton(fleet.key("rollout-operator-zone-tracker"));
    theirs.putObject("data").put("c", "{\"lastDownscaled\":\"" + Instant.now() + "\"}");
    fleet.rest.apply(Kind.CONFIG_MAP, theirs);
    assertThat(fleet.scale("a", 0)).contains("zone c was scaled down");

    theirs.putObject("data").put("c", "{");
    fleet.rest.apply(Kind.CONFIG_MAP, theirs);
    assertThat(fleet.scale("a", 0)).startsWith("403").contains("rollout-operator-zone-tracker");
    assertThat(fleet.stubs.calls).isEmpty();

    theirs.putObject("data").put("of-another-group", "{");
    fleet.rest.apply(Kind.CONFIG_MAP, theirs);
    assertThat(fleet.scale("a", 0)).isEqualTo("ok");
  }

  @Test
  void undoesEverythingWhenACallFailsRedirectsOrHangs() {
    Fleet fleet = guarded(Fleet.prepared(2, "1h"));
    for (int answer : List.of(500, 307, Stubs.HANG)) {
      fleet.stubs.calls.clear();
      fleet.stubs.answers.put("POST a-1", answer);
      assertThat(fleet.scale("a", 0))
          .startsWith("403")
          .contains(answer == Stubs.HANG ? "a-1 did not answer in time" : "a-1 answered " + answer);
      assertThat(fleet.stubs.calls)
          .containsExactlyInAnyOrder("POST a-0", "POST a-1", "DELETE a-0", "DELETE a-1");
    }
    assertThat(fleet.replicas()).containsOnly(2);
    assertThat(fleet.scale("b", 1)).isEqualTo("ok");
  }

  @Test
  void callsOnlyValidEndpointsAndTheSetsOwnOrdinals() {
    Fleet fleet = guarded(Fleet.prepared(2, "0"));
    fleet.annotate("a", "grafana.com/prepare-downscale-http-port", "1@127.0.0.1:" + Stubs.PORT);
    assertThat(fleet.scale("a", 1))
        .startsWith("403")
        .contains("which is not a port from 1 to 65535");
    assertThat(fleet.stubs.calls).isEmpty();

    assertThat(fleet.edit("b", "{\"spec\":{\"ordinals\":{\"start\":1}}}")).isEqualTo("ok");
    fleet.awaitSettled();
    assertThat(fleet.scale("b", 1)).isEqualTo("ok");
    assertThat(fleet.stubs.calls).containsExactly("POST b-0", "POST b-2");
  }

  @Test
  void waitsForOtherZonesAndForALeaverThatHasRun() {
    Fleet fleet = guarded(Fleet.prepared(2, "0"));
    fleet.annotate("b", "grafana.com/rollout-paused", "true");
    fleet.release("b", "app:2");
    eventually(() -> assertThat(fleet.scale("a", 1, true)).contains("zone b is rolling"));
    fleet.release("b", "app:1");
    fleet.awaitSettled();

    var pending = fleet.rule(kubelets -> kubelets.holdPending(fleet.all()));
    assertThat(fleet.scale("a", 3)).isEqualTo("ok");
    assertThat(fleet.scale("b", 1, true)).as("a-2 has never run").isEqualTo("ok");
    assertThat(fleet.scale("a", 2)).isEqualTo("ok");

    fleet.cluster.client().pods().inNamespace(fleet.namespace).withName("a-1").delete();
    assertThat(fleet.scale("b", 1)).contains("zone a is short: a-1 is");
    assertThat(fleet.scale("a", 1)).contains("it has run and may own a write-ahead log");
    assertThat(fleet.stubs.calls).isEmpty();
    pending.close();
    eventually(() -> assertThat(fleet.scale("a", 1)).isEqualTo("ok"));
    assertThat(fleet.stubs.calls).containsExactly("POST a-1");
  }

  @Test
  void aRealAutoscalerScalesDownWithNoConflict() {
    Fleet fleet = guarded(Fleet.prepared(3, "1h"));
    int before = fleet.cluster.audit().requests().size();
    fleet
        .cluster
        .kubectl("autoscale", "-n", fleet.namespace, "statefulset/a", "--min=1", "--max=1")
        .orThrow();
    eventually(() -> assertThat(fleet.replicas()).containsExactly(1, 3, 3));
    eventually(() -> assertThat(fleet.ledger().inUse()).isFalse());

    List<AuditLog.Request> writes =
        fleet.cluster.audit().requests().stream()
            .skip(before)
            .filter(
                r ->
                    r.isWrite()
                        && r.namespace().equals(fleet.namespace)
                        && r.resource().equals("statefulsets")
                        && !r.subresource().equals("status"))
            .filter(r -> !r.user().equals(AuditLog.ADMIN))
            .toList();
    assertThat(writes)
        .singleElement()
        .satisfies(
            write -> assertThat(write.subresource() + " " + write.code()).isEqualTo("scale 200"));
    assertThat(fleet.stubs.calls).containsExactlyInAnyOrder("POST a-1", "POST a-2");
  }

  @Test
  void followersFollowByTheTrackersTimes() {
    Fleet fleet = guarded(Fleet.prepared(1, "1h"));
    fleet.annotate("b", "grafana.com/rollout-downscale-leader", "a");
    fleet.annotate("c", "grafana.com/rollout-downscale-leader", "b");
    assertThat(fleet.scale("a", 2)).isEqualTo("ok");
    eventually(() -> assertThat(fleet.replicas()).containsExactly(2, 2, 2));
    fleet.awaitSettled();

    assertThat(fleet.scale("a", 1)).isEqualTo("ok");
    eventually(
        () -> {
          assertThat(fleet.ledger().inUse()).isFalse();
          assertThat(requireNonNull(fleet.report().downscaleHold()).message())
              .startsWith("zone a was scaled down");
        });
    assertThat(fleet.replicas()).containsExactly(1, 2, 2);

    Fleet.SETS.forEach(
        set -> fleet.label(set, "grafana.com/min-time-between-zones-downscale", "1s"));
    eventually(() -> assertThat(fleet.replicas()).containsExactly(1, 1, 1));
    assertThat(fleet.stubs.calls).containsExactly("POST a-1", "POST b-1", "POST c-1");
  }

  @Test
  void noDownscaleAlsoHoldsADeploymentAndASetInNoGroup() {
    Fleet fleet = guarded(Fleet.rolloutGroup(1, "1"));
    var labels = Map.of("grafana.com/no-downscale", "true");
    fleet.rest.create(Kind.STATEFUL_SET, fleet.set("lone", 1, labels, null));
    ObjectNode deployment = fleet.set("web", 1, labels, null).put("kind", "Deployment");
    deployment.withObject("/spec").remove(List.of("podManagementPolicy", "updateStrategy"));
    fleet.rest.create(Kind.DEPLOYMENT, deployment);

    for (String workload : List.of("statefulset/lone", "deployment/web")) {
      eventually(
          () ->
              assertThat(
                      fleet
                          .cluster
                          .kubectl(
                              "patch",
                              "-n",
                              fleet.namespace,
                              workload,
                              "--subresource=scale",
                              "--type=merge",
                              "-p",
                              "{\"spec\":{\"replicas\":0}}",
                              "--dry-run=server")
                          .err())
                  .contains("cannot go from 1 to 0 replicas", "remove the label first"));
      fleet.cluster.kubectl("scale", "-n", fleet.namespace, workload, "--replicas=2").orThrow();
    }
  }

  @Test
  void refusesWhenTheSetCannotBeRead() {
    Fleet fleet = guarded(Fleet.prepared(1, "0"));
    ObjectNode role =
        fleet.rest.get(Kind.CLUSTER_ROLE, new Key("", "zonestack-workloads")).orElseThrow();
    ObjectNode whole = Json.object().set("rules", role.path("rules").deepCopy());
    role.withArray("rules")
        .removeIf(rule -> rule.path("resources").toString().contains("\"statefulsets\""));
    fleet.rest.update(Kind.CLUSTER_ROLE, role);
    try {
      eventually(() -> assertThat(fleet.scale("a", 0, true)).contains("is forbidden"));
      assertThat(fleet.scale("a", 0)).contains("cannot tell whether this is safe");
    } finally {
      fleet.rest.patch(Kind.CLUSTER_ROLE.path(Key.of(role)), whole);
    }
    assertThat(fleet.stubs.calls).isEmpty();
    eventually(() -> assertThat(fleet.scale("a", 0, true)).isEqualTo("ok"));
  }

  @Test
  void takesNothingButTheCountFromItsCaller() throws Exception {
    Fleet fleet = guarded(Fleet.prepared(2, "0"));
    ObjectNode review = Json.object();
    ObjectNode request =
        review
            .putObject("request")
            .put("uid", "1")
            .put("namespace", fleet.namespace)
            .put("name", "a");
    ObjectNode claimed = fleet.live("a").deepCopy();
    claimed
        .withObject("/metadata/annotations")
        .put("grafana.com/prepare-downscale-http-path", "other");
    request.set("oldObject", claimed.deepCopy());
    claimed.withObject("/spec").put("replicas", 1);
    request.set("object", claimed);

    assertThat(ask(review).at("/response/allowed").asBoolean()).isTrue();
    assertThat(fleet.stubs.calls).containsExactly("POST a-1");

    fleet
        .cluster
        .kubectl("label", "namespace", fleet.namespace, Keys.NAMESPACE_GUARD + "-")
        .orThrow();
    eventually(() -> assertThat(fleet.evict("b-0")).isEqualTo("ok"));
    claimed.withObject("/spec").put("replicas", 0);
    assertThat(ask(review).at("/response/allowed").asBoolean()).isTrue();
    assertThat(fleet.stubs.calls).doesNotContain("POST a-0");
  }

  /** Calls the operator's webhook as something other than the API server. */
  private static JsonNode ask(JsonNode review) throws Exception {
    Config config = Config.empty();
    config.setCaCertData(
        new Rest(TestCluster.get().client())
            .get(Kind.SECRET, new Key(TestCluster.HOME, "zonestack-webhook-tls"))
            .orElseThrow()
            .at("/data/tls.crt")
            .asText());
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create("https://127.0.0.1:" + operator.webhookPort() + "/downscale"))
            .POST(HttpRequest.BodyPublishers.ofString(review.toString()))
            .build();
    HttpClient http =
        HttpClient.newBuilder()
            .sslContext(SSLUtils.sslContext(null, SSLUtils.trustManagers(config)))
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    return Json.MAPPER.readTree(http.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  /** The three wait out their reservations together. */
  @Test
  void whatIsAdmittedButNeverHappensLapses() {
    Fleet scaled = guarded(Fleet.prepared(2, "1h"));
    Fleet evicted = guarded(Fleet.rolloutGroup(1, "1"));
    Fleet rolled = guarded(Fleet.rolloutGroup(1, "1"));
    try (var veto = new Veto(List.of(scaled, rolled))) {
      TestCluster.apply(
          evicted.namespace,
          """
          {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: none},
           spec: {maxUnavailable: 0, selector: {matchLabels: {name: a}}}}
          """);
      eventually(() -> assertThat(scaled.scale("a", 1, true)).contains(Veto.NAME));

      assertThat(scaled.scale("a", 1)).contains(Veto.NAME);
      eventually(() -> assertThat(scaled.stubs.calls).containsExactly("POST a-1"));
      assertThat(scaled.evict("b-0")).contains("a-1 is reserved for downscale");

      assertThat(evicted.evict("a-0")).contains("disruption budget");
      evicted
          .cluster
          .kubectl(
              "delete",
              "configmap",
              "-n",
              evicted.namespace,
              evicted.ledgerKey().name(),
              "--wait=false")
          .orThrow();
      assertThat(evicted.evict("b-0")).contains("a-0 is reserved for eviction");

      rolled.release("app:2");
      eventually(
          () ->
              assertThat(
                      requireNonNull(rolled.pods().get("a-0"))
                          .at("/metadata/annotations")
                          .has("zonestack.io/fenced-at"))
                  .isTrue());
    }

    eventually(() -> assertThat(scaled.stubs.calls).containsExactly("POST a-1", "DELETE a-1"));
    assertThat(scaled.scale("b", 1)).isEqualTo("ok");
    eventually(() -> assertThat(evicted.evict("b-0")).isEqualTo("ok"));
    rolled.awaitSettled();
    assertThat(operator.metric("zonestack_reservations_lapsed_total{action=\"downscale\"}"))
        .isPositive();
  }

  @Test
  void aSetThatIsRaisedBetweenTheReadsOfSetsAndPodsCountsAsRaised() {
    try (Fleet fleet = Fleet.prepared(1, "0").awaitGuarded()) {
      fleet.rule(kubelets -> kubelets.holdTerminating(fleet.all()));
      assertThat(fleet.scale("a", 0)).isEqualTo("ok");
      Interceptor raise =
          new Interceptor() {
            @Override
            public void before(
                BasicBuilder builder,
                io.fabric8.kubernetes.client.http.HttpRequest request,
                RequestTags tags) {
              if (request.uri().getPath().endsWith("/pods")) {
                assertThat(fleet.scale("a", 1)).isEqualTo("ok");
              }
            }
          };

      try (KubernetesClient client =
          new KubernetesClientBuilder()
              .withConfig(fleet.cluster.client().getConfiguration())
              .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("raise", raise))
              .build()) {
        assertThat(Guard.readReport(new Rest(client), fleet.id, Instant.now()).zones())
            .extracting(GroupReport.ZoneSummary::desired)
            .containsExactly(1, 1, 1);
      }
    }
  }
}
