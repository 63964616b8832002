package io.zonestack.stack;

import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.testing.TestStack.PINNED;
import static io.zonestack.testing.TestStack.SECRET;
import static io.zonestack.testing.TestStack.SPREAD;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.AuditLog;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.pki.CertificateSet;
import io.zonestack.pki.Leaf;
import io.zonestack.pki.TlsSecret;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.testing.FaultyProxy;
import io.zonestack.testing.FaultyProxy.Fault;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A settled stack causes no write, and making one takes one revision whatever fails. */
class SettledIT {
  private static final long SEED = 20_240_101;

  @BeforeEach
  void reset() {
    TestCluster.reset();
  }

  @Test
  void generatedStacksCauseNoWriteOnceSettledAlsoAfterARestartWithANewDefaultImage()
      throws IOException {
    Random random = new Random(SEED);
    List<TestStack> stacks = new ArrayList<>();
    TestStack meddled = TestStack.of();
    try (Mutator mutator = new Mutator(meddled)) {
      Map<TestStack, Integer> writes = new HashMap<>();
      try (OperatorProcess operator = OperatorProcess.start()) {
        for (int count = 0; count < 5; count++) {
          stacks.add(TestStack.of(SECRET, generate(random)));
        }
        meddled.apply(
            SECRET
                + "---\n"
                + PINNED.replace(
                    "ingester: {replicas: 3}",
                    "{ingester: {replicas: 3}, querier: {resources: {requests: {cpu: 20m}}}}"));
        meddled
            .awaitReady()
            .kubectl("rollout", "restart", "deployment/logs-querier", "statefulset/logs-compactor");
        meddled.kubectl(
            "rollout", "status", "deployment/logs-querier", "statefulset/logs-compactor");
        stacks.add(meddled);
        stacks.forEach(stack -> writes.put(stack, stack.awaitSettled()));

        meddled.kubectl(
            "annotate",
            "deployments,statefulsets,services,configmaps",
            "--all",
            "example.com/owner=someone");
        assertSilent(writes);
      }
      assertThat(meddled.get(Kind.DEPLOYMENT, "logs-querier").toString())
          .contains("sidecar", "7m", "restartedAt", "someone");

      try (OperatorProcess restarted = OperatorProcess.start()) {
        assertSilent(writes);
      }
      try (OperatorProcess upgraded = OperatorProcess.start("--loki-image", "loki:newer")) {
        eventually(
            () -> assertThat(meddled.status().path("newerImage").asText()).isEqualTo("loki:newer"));
        meddled.reconcile();
        assertThat(meddled.writes().stream().skip(writes.get(meddled)))
            .singleElement()
            .extracting(AuditLog.Request::subresource)
            .isEqualTo("status");
      }
    }
  }

  @Test
  void losingTheAnswerToEachWriteStillMakesOneRevision() throws IOException {
    Set<String> failed = ConcurrentHashMap.newKeySet();
    try (FaultyProxy proxy = new FaultyProxy(TestCluster.get());
        OperatorProcess operator =
            OperatorProcess.launch(proxy.kubeconfig(), Map.of()).awaitReady()) {
      TestStack stack = TestStack.of();
      // The client itself would retry a 500, and each failure is to end a reconcile.
      proxy.decide(
          call ->
              call.isWrite() && call.uri().contains(stack.namespace) && failed.add(call.uri())
                  ? Fault.answerLost(418)
                  : Fault.NONE);
      stack.apply(SECRET + "---\n" + PINNED);
      stack.awaitReady();

      assertThat(failed)
          .hasSizeGreaterThan(
              ResourceRef.KINDS.stream().mapToInt(kind -> stack.names(kind).size()).sum());
      assertThat(stack.kubectl("get", "controllerrevisions", "-o", "name").lines()).hasSize(5);
      assertThat(stack.kubectl("get", "replicasets", "-o", "name").lines()).hasSize(3);
      assertThat(stack.names(Kind.CONFIG_MAP)).hasSize(2);
      assertThat(stack.writes()).noneMatch(write -> write.verb().equals("delete"));

      failed.clear();
      stack.edit("{template: {querier: {podLabels: {tier: gold}}}}").awaitReady();
      assertThat(stack.component("querier").at("/lastChange/summary").asText()).contains("gold");
      assertThat(stack.kubectl("get", "replicasets", "-o", "name").lines()).hasSize(4);
    }
  }

  @Test
  void aFailedReadCreatesNothingAndConfigurationComesFirst() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(TestCluster.get());
        OperatorProcess operator =
            OperatorProcess.launch(proxy.kubeconfig(), Map.of(), "--no-webhooks").awaitReady()) {
      proxy.decide(
          call ->
              call.uri().endsWith("/statefulsets/logs-ingester") ? Fault.refused(500) : Fault.NONE);
      TestStack stack = TestStack.of(SECRET, SPREAD);
      eventually(
          () ->
              assertThat(operator.metric("zonestack_reconcile_errors_total{controller=\"stack\""))
                  .isGreaterThan(1));
      assertThat(stack.await("Progressing", "ApplyFailed")).contains("injected");
      assertThat(stack.writes()).extracting(AuditLog.Request::resource).containsOnly("zonestacks");

      proxy.heal();
      stack.awaitReady();
      List<String> order = stack.writes().stream().map(AuditLog.Request::resource).toList();
      assertThat(order.subList(0, order.indexOf("deployments")))
          .filteredOn("configmaps"::equals)
          .hasSize(2);
    }
  }

  @Test
  void certificatesAreRenewedWhileTheApplyKeepsFailing() throws IOException {
    String name = "logs-operator-internal-tls";
    try (FaultyProxy proxy = new FaultyProxy(TestCluster.get());
        OperatorProcess operator =
            OperatorProcess.launch(proxy.kubeconfig(), Map.of(), "--no-webhooks").awaitReady()) {
      TestStack stack = TestStack.of(SECRET, SPREAD + "  internalTLS: {enabled: true}\n");
      eventually(() -> assertThat(stack.names(Kind.STATEFUL_SET)).isNotEmpty());
      proxy.decide(
          call -> call.uri().endsWith("/secrets/bucket") ? Fault.refused(418) : Fault.NONE);
      stack.edit("{template: {ingester: {replicas: 4}}}").await("Progressing", "ApplyFailed");

      TlsSecret due =
          new CertificateSet(stack.tlsSecret("logs-internal-ca"), Map.of())
              .renewed(
                  Map.of(name, new Leaf(Set.of(), false)),
                  bundle -> true,
                  Instant.now().minus(Duration.ofDays(61)))
              .leaves()
              .get(name);
      stack.kubectl(
          "patch", "secret", name, "-p", "data: " + Json.tree(requireNonNull(due).toSecretData()));

      eventually(
          () -> assertThat(stack.tlsSecret(name).identity().renewAt()).isAfter(Instant.now()));
      stack.await("Progressing", "ApplyFailed");
    }
  }

  @ParameterizedTest
  @CsvSource({"logs-index, ''", "other, logs-index-gateway-http"})
  void ofTwoNewStacksThatRenderTheSameNameOneIsRefusedAndWritesNothing(String name, String alias) {
    String gated =
        SPREAD.replace("{name: logs}", "{name: %s}".formatted(name))
            + "    gateway: {serviceAliases: [%s]}\n  tenants: {}\n".formatted(alias);
    TestStack both = TestStack.of(SECRET, SPREAD, gated);
    try (OperatorProcess operator = OperatorProcess.start("--no-webhooks")) {
      eventually(
          () ->
              assertThat(both.kubectl("get", "zonestacks", "-o=yaml"))
                  .contains("reason: NameConflict"));
      String shared = "logs-index-gateway-http";
      eventually(() -> assertThat(both.names(Kind.SERVICE)).contains(shared));
      String owner = ResourceFingerprint.of(both.get(Kind.SERVICE, shared)).stack();
      String refused = owner.equals("logs") ? name : "logs";

      for (Kind kind : ResourceRef.KINDS) {
        assertThat(both.list(kind))
            .extracting(object -> ResourceFingerprint.of(object).stack())
            .doesNotContain(refused);
      }
      assertThat(both.get(Kind.STACK, refused).path("status").toString())
          .contains("belongs to the stack " + owner + ";");
      assertThat(both.writes()).noneMatch(write -> write.verb().equals("delete"));
    }
  }

  private static void assertSilent(Map<TestStack, Integer> writes) {
    writes.forEach(
        (stack, before) -> {
          stack.reconcile();
          assertThat(stack.writes().stream().skip(before))
              .as("writes in %s, seed %d", stack.namespace, SEED)
              .isEmpty();
        });
  }

  /** A valid spec in spellings that the API server stores otherwise. */
  private static String generate(Random random) {
    StringBuilder spec =
        new StringBuilder(
            (random.nextBoolean() ? PINNED : SPREAD).replace("    ingester: {replicas: 3}\n", ""));
    for (String component :
        List.of(
            "ingester", "distributor", "querier", "queryFrontend", "indexGateway", "compactor")) {
      spec.append("    ").append(component).append(":\n");
      if (component.equals("ingester")) {
        spec.append("      replicas: 3\n      storageSize: ")
            .append(pick(random, "1024Mi", "'1e9'", "'0.5Gi'"))
            .append('\n');
      } else if (component.equals("querier") && random.nextBoolean()) {
        spec.append("      autoscaling: {minReplicas: 1, maxReplicas: 2, metrics: []}\n");
      }
      Stream.of(
              "resources: {requests: {cpu: "
                  + pick(random, "'0.01'", "10m", "'1e-2'")
                  + "}, limits: {cpu: "
                  + pick(random, "2000m", "2", "'2.0'")
                  + ", memory: "
                  + pick(random, "1024Mi", "'1e9'", "1G", "1073741824")
                  + "}}",
              "tolerations: "
                  + pick(
                      random,
                      "[]",
                      "[{key: a, operator: Exists}]",
                      "[{key: a, value: '', effect: NoSchedule}]"),
              "nodeSelector: " + pick(random, "{}", "{topology.kubernetes.io/region: eu}"),
              "env: "
                  + pick(
                      random,
                      "[]",
                      "[{name: A, value: ''}]",
                      "[{name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: A, value: 'no'}]",
                      "[{name: M, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1000m}}}]"),
              "podLabels: " + pick(random, "{}", "{team: ''}"),
              "podAnnotations: " + pick(random, "{}", "{note: '010'}"))
          .filter(field -> field.startsWith("resources") || random.nextBoolean())
          .forEach(field -> spec.append("      ").append(field).append('\n'));
    }
    return spec.append(
            pick(
                random,
                "",
                "  config: {}\n",
                "  limits: {tenants: {}}\n",
                "  proxy: {noProxy: ''}\n"))
        .toString();
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
