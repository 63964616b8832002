package io.zonestack.autoscale;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.testing.TestCluster;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One namespace of one cluster, as its user sees it. Its ZoneAutoscaler is named {@code web}. */
record TestNamespace(DevCluster cluster, String name) {
  static TestNamespace fresh() {
    return new TestNamespace(TestCluster.get(), TestCluster.namespace("autoscale"));
  }

  /** The member {@code name}, which scales the Deployment {@code web-name}. */
  static String member(String name) {
    return member(name, "apps/v1", "Deployment", "web-" + name);
  }

  static String member(String name, String apiVersion, String kind, String target) {
    return "{name: %s, scaleTargetRef: {apiVersion: %s, kind: %s, name: %s}}"
        .formatted(name, apiVersion, kind, target);
  }

  static String autoscalerYaml(int min, int max, String metrics, String... members) {
    return """
        apiVersion: zonestack.io/v1
        kind: ZoneAutoscaler
        metadata: {name: web}
        spec: {minReplicas: %d, maxReplicas: %d, rebalanceAfter: 1s, metrics: %s, members: %s}
        """
        .formatted(min, max, metrics, Arrays.toString(members));
  }

  void autoscale(int min, int max, String... members) {
    apply(autoscalerYaml(min, max, MetricsApi.METRICS, members));
  }

  void deploy(String member, int replicas) {
    deploy(member, replicas, "{}");
  }

  void deploy(String member, int replicas, String nodeSelector) {
    apply(
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web-%1$s}
        spec:
          replicas: %2$d
          selector: {matchLabels: {app: web-%1$s}}
          template:
            metadata: {labels: {app: web-%1$s}}
            spec: {nodeSelector: %3$s, containers: [{name: web, image: web}]}
        """
            .formatted(member, replicas, nodeSelector));
  }

  void apply(String yaml) {
    cluster.kubectlWithInput(yaml, "apply", "-n", name, "-f", "-").orThrow();
  }

  String kubectl(String... arguments) {
    return cluster
        .kubectl(Stream.concat(Stream.of("-n", name), Stream.of(arguments)).toArray(String[]::new))
        .orThrow();
  }

  /** Each HorizontalPodAutoscaler's bounds, by its name. */
  Map<String, String> bounds() {
    Map<String, String> bounds = new TreeMap<>();
    for (HorizontalPodAutoscaler hpa : hpas()) {
      bounds.put(
          hpa.getMetadata().getName(),
          hpa.getSpec().getMinReplicas() + "-" + hpa.getSpec().getMaxReplicas());
    }
    return bounds;
  }

  List<HorizontalPodAutoscaler> hpas() {
    return cluster
        .client()
        .resources(HorizontalPodAutoscaler.class)
        .inNamespace(name)
        .list()
        .getItems();
  }

  int replicas(String member) {
    return deployment(member).getSpec().getReplicas();
  }

  String annotation(String member) {
    return deployment(member).getMetadata().getAnnotations().get(Keys.AUTOSCALER_MEMBERS);
  }

  ZoneAutoscaler autoscaler() {
    return cluster.client().resources(ZoneAutoscaler.class).inNamespace(name).withName("web").get();
  }

  /** The status, which must describe the current spec. */
  ZoneAutoscalerStatus status() {
    ZoneAutoscaler autoscaler = autoscaler();
    assertThat(autoscaler.getStatus().observedGeneration())
        .isEqualTo(autoscaler.getMetadata().getGeneration());
    return autoscaler.getStatus();
  }

  /** Each member's verdict and reason, by its name. */
  Map<String, String> verdicts() {
    return status().members().stream()
        .collect(Collectors.toMap(MemberStatus::name, m -> m.verdict() + " " + m.reason()));
  }

  /** The conditions that are true. */
  List<String> conditions() {
    return status().conditions().stream()
        .filter(condition -> condition.getStatus().equals("True"))
        .map(Condition::getType)
        .toList();
  }

  void awaitReady() {
    eventually(() -> assertThat(conditions()).as(status().toString()).containsExactly("Ready"));
  }

  /** Waits out two whole rounds of the controller, and returns what it wrote meanwhile. */
  List<AuditLog.Request> writesOverTwoRounds() {
    int mark = cluster.audit().requests().size();
    eventually(
        () ->
            assertThat(operatorRequests(mark))
                .filteredOn(r -> r.resource().equals("zoneautoscalers") && r.verb().equals("get"))
                .hasSizeGreaterThan(2));
    return operatorRequests(mark).stream()
        .filter(request -> request.isWrite() && !request.resource().equals("events"))
        .toList();
  }

  /** What the operator asked for in this namespace, from a position in the audit log on. */
  List<AuditLog.Request> operatorRequests(int mark) {
    return cluster.audit().requests().stream()
        .skip(mark)
        .filter(r -> r.user().equals(TestCluster.OPERATOR) && r.namespace().equals(name))
        .toList();
  }

  private Deployment deployment(String member) {
    return cluster.client().apps().deployments().inNamespace(name).withName("web-" + member).get();
  }
}
