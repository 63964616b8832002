package io.zonestack.stack;

import static io.zonestack.api.ServiceAccountSettings.ALLOWED_STACKS;
import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.testing.TestStack.PINNED;
import static io.zonestack.testing.TestStack.SECRET;
import static io.zonestack.testing.TestStack.SPREAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.Nodes;
import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.testing.Cli;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import io.zonestack.testing.WithOperator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stack's life: made, edited, refused, degraded and deleted. */
class StackIT extends WithOperator {
  private TestStack stack;

  @AfterEach
  void remove() {
    stack.delete();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStackBecomesReadyWithEveryPodInItsZone(boolean pinned) {
    stack = TestStack.ready(pinned ? PINNED : SPREAD);

    for (ObjectNode pod : stack.list(Kind.POD)) {
      Map<String, String> node =
          TestCluster.get()
              .client()
              .nodes()
              .withName(pod.at("/spec/nodeName").asText())
              .get()
              .getMetadata()
              .getLabels();
      boolean compactor = Key.of(pod).name().contains("compactor");
      assertThat(pod.at("/metadata/annotations").path(Keys.ZONE).asText())
          .isEqualTo(compactor ? "" : "eu_" + node.get(Nodes.ZONE));
    }
    assertThat(stack.pods()).hasSize(8);
    assertThat(stack.status().path("zones").findValuesAsText("name"))
        .containsExactly("eu_eu-1a", "eu_eu-1b", "eu_eu-1c");
    assertThat(stack.component("ingester").path("ready").asInt()).isEqualTo(3);
    assertThat(stack.kubectl("get", "zonestack", "logs"))
        .containsPattern("logs +True +Ready +3/3 +3 +1x.demo");
    assertThat(stack.list(Kind.STATEFUL_SET))
        .hasSize(pinned ? 5 : 3)
        .allSatisfy(set -> assertThat(set.at("/metadata/generation").asInt()).isOne())
        .allSatisfy(
            set ->
                assertThat(stack.names(Kind.SERVICE))
                    .contains(set.at("/spec/serviceName").asText()));
    assertThat(
            operator.metric(
                "zonestack_stack_condition{condition=\"Ready\",namespace=\""
                    + stack.namespace
                    + "\""))
        .isOne();
  }

  @Test
  void onlyWhatIsReadAtStartRestartsPods() {
    stack = TestStack.ready(PINNED);
    Map<String, String> pods = stack.pods();

    stack.edit("{limits: {tenants: {team: {ingestion: {ingestionRate: 77}}}}}").awaitReady();
    assertThat(stack.get(Kind.CONFIG_MAP, "logs-runtime-config").path("data").toString())
        .contains("77");
    assertThat(stack.pods()).isEqualTo(pods);

    stack.apply(SECRET.replace("hunter2-first", "hunter2-second"));
    // The generation has not moved, and yet the gate must not pass on the old pods.
    assertThat(Cli.inCluster("wait", "logs", "-n", stack.namespace, "--timeout", "3m").exitCode())
        .isZero();
    assertThat(
            stack.pods().entrySet().stream()
                .filter(pods.entrySet()::contains)
                .map(Map.Entry::getKey))
        .hasSize(2)
        .allMatch(name -> name.contains("distributor") || name.contains("query-frontend"));
    assertThat(
            stack.kubectl(
                    "get", "zonestacks,configmaps,events,deployments,statefulsets", "-o", "yaml")
                + operator.log())
        .doesNotContain("hunter2");
  }

  @Test
  void anOldConfigurationStaysUntilNoPodUsesIt() {
    stack = TestStack.ready(PINNED);
    List<String> before = stack.names(Kind.CONFIG_MAP);

    stack
        .edit("{rollout: {paused: true}, limits: {global: {ingestion: {ingestionRate: 9}}}}")
        .await("Progressing", "Paused");
    eventually(
        () -> assertThat(stack.component("querier").path("state").asText()).isEqualTo("Ready"));
    stack.reconcile();
    assertThat(stack.names(Kind.CONFIG_MAP)).containsAll(before).hasSize(before.size() + 1);
    assertThat(stack.component("ingester").at("/lastChange/summary").asText())
        .contains("ingestion_rate_mb: 4 -> 9");

    stack.edit("{rollout: null}").awaitReady();
    eventually(
        () -> assertThat(stack.names(Kind.CONFIG_MAP)).hasSameSizeAs(before).isNotEqualTo(before));
  }

  @Test
  void aMissingOrIncompleteSecretDegradesUntilItIsRight() {
    stack = TestStack.of(SPREAD);
    assertThat(stack.await("Degraded", "StorageSecretMissing")).contains("bucket");

    stack.apply(SECRET.replace("  access_key_id: the-key-id\n", ""));
    assertThat(stack.await("Degraded", "StorageSecretInvalid")).contains("access_key_id");
    assertThat(stack.names(Kind.STATEFUL_SET)).isEmpty();

    stack.apply(SECRET);
    stack.awaitReady();
  }

  @Test
  void nodesThatDoNotFitDegradeUntilTheyAreLabelled() {
    String key = "example.com/hall";
    stack = TestStack.of(SECRET, SPREAD.replace(Nodes.ZONE, key));
    assertThat(stack.await("Degraded", "ZoneAwareNodesMissing")).contains(key);

    label("eu-1a", key + "=");
    assertThat(stack.await("Degraded", "ZoneAwareEmptyLabel")).contains(key);

    label("eu-1a", key + "=a");
    assertThat(stack.await("Degraded", "InsufficientZones")).contains("factor is 3");

    label("eu-1b", key + "=b");
    label("eu-1c", key + "=c");
    stack.awaitReady();
  }

  @Test
  void aMistypedKeyCanBeCorrectedWhileNoIngesterHasRun() {
    stack = TestStack.of(SECRET, SPREAD.replace(Nodes.ZONE, "topology.kubernetes.io/zoen"));
    stack.await("Degraded", "ZoneAwareNodesMissing");

    stack.apply(PINNED.replace("eu-1c", "eu-1x"));
    stack.await("Degraded", "InsufficientZones");
    eventually(() -> assertThat(stack.component("ingester").path("ready").asInt()).isEqualTo(2));
    stack.apply(PINNED);

    stack.awaitReady();
    eventually(
        () ->
            assertThat(stack.names(Kind.STATEFUL_SET))
                .doesNotContain("logs-ingester", "logs-ingester-eu-1x"));
  }

  @Test
  void aNewZoneWithNoNodeIsNamedAndNoOtherShrinksForIt() {
    String six = PINNED.replace("replicas: 3", "replicas: 6");
    stack = TestStack.ready(six);
    int mark = stack.awaitSettled();

    stack.apply(six.replace("eu-1c", "eu-1c, eu-1x"));

    assertThat(stack.await("Degraded", "InsufficientZones"))
        .contains("is in eu-1x, and the cluster's zones are eu_eu-1a, eu_eu-1b, eu_eu-1c;");
    eventually(
        () ->
            assertThat(stack.writes().stream().skip(mark))
                .filteredOn(write -> write.isWrite() && write.resource().equals("statefulsets"))
                .extracting(AuditLog.Request::name)
                .startsWith("logs-ingester-eu-1x")
                .contains("logs-ingester-eu-1c"));
    stack.apply(six);
    stack.awaitReady();
  }

  @Test
  void refusedEditsLeaveTheWorkloadsAsTheyAre() {
    stack = TestStack.ready(PINNED);
    stack.reconcile();
    int before = stack.writes().size();

    assertThat(
            stack
                .edit("{template: {ingester: {replicas: 2}, querier: {replicas: 4}}}")
                .await("Degraded", "InvalidSpec"))
        .contains("spec.template.ingester.replicas");
    stack.edit("{template: {ingester: {replicas: 3}, querier: null}}");
    assertThatThrownBy(() -> stack.apply(SPREAD)).hasMessageContaining("from Pinned to Spread");
    applyPastTheCrd(SPREAD);
    assertThat(stack.await("Degraded", "ChangeRefused")).contains("spec.replication.zones");
    applyPastTheCrd(TestStack.withoutRegion(PINNED));
    assertThat(stack.await("Degraded", "ChangeRefused")).contains("spec.replication.zones");
    stack.apply(PINNED.replace("2024-01-01", "2023-01-01"));
    assertThat(stack.await("Degraded", "ChangeRefused")).contains("spec.storage.schemas");

    // A restore from a backup has no status to compare with.
    applyPastTheCrd(SPREAD);
    stack.await("Degraded", "ChangeRefused");
    stack.kubectl(
        "patch",
        "zonestack",
        "logs",
        "--subresource=status",
        "--type=json",
        "-p",
        "- {op: remove, path: /status}");
    stack.kubectl("annotate", "serviceaccount", "logs-loki", "example.com/restored=yes");
    assertThat(stack.await("Degraded", "ChangeRefused")).contains("layout");
    stack.apply(PINNED.replace("2024-01-01", "2023-01-01"));
    assertThat(stack.await("Degraded", "ChangeRefused")).contains("spec.storage.schemas");

    stack.apply(PINNED);
    stack.awaitReady();
    assertThat(stack.writes().stream().skip(before).map(AuditLog.Request::resource))
        .containsOnly("zonestacks", "events");
  }

  @Test
  void anUnmanagedStackIsLeftAloneUntilItIsManagedAgain() {
    try (var ingesters = new SimulatedIngesters(TestCluster.get().kubelets())) {
      stack = TestStack.ready(SPREAD);
      stack.edit("{managementState: Unmanaged}").await("Warning", "Unmanaged");

      stack.kubectl("scale", "deployment", "logs-querier", "--replicas=2");
      eventually(() -> assertThat(stack.component("querier").path("ready").asInt()).isEqualTo(2));

      stack.kubectl("scale", "statefulset", "logs-ingester", "--replicas=4");
      assertThat(stack.await("Progressing", "Paused")).contains("Unmanaged");
      assertThat(stack.component("ingester").path("desired").asInt()).isEqualTo(4);

      stack.edit("{managementState: Managed}").awaitReady();
    }
    assertThat(stack.component("querier").path("desired").asInt()).isOne();
    assertThat(stack.component("ingester").path("desired").asInt()).isEqualTo(3);
  }

  @Test
  void someoneElsesObjectIsNeitherTakenNorChanged() {
    stack = TestStack.of();
    stack.kubectl("create", "service", "clusterip", "logs-querier-http", "--tcp=80");
    stack.apply(SECRET + "---\n" + SPREAD);

    assertThat(stack.await("Degraded", "NameConflict")).contains("Service logs-querier-http");
    assertThat(stack.writes())
        .extracting(AuditLog.Request::resource)
        .isSubsetOf("zonestacks", "events");
  }

  @Test
  void deletingAStackTakesItsObjectsAndKeepsItsVolumes() {
    stack = TestStack.ready(SPREAD.replace("factor: 3", "factor: 2"));
    assertThat(stack.await("Warning", "RiskySpec")).contains("spec.replication.factor");

    stack.kubectl("delete", "zonestack", "logs");

    eventually(
        () ->
            assertThat(ResourceRef.KINDS)
                .allSatisfy(kind -> assertThat(stack.names(kind)).isEmpty()));
    assertThat(stack.list(Kind.PVC))
        .hasSize(5)
        .noneMatch(claim -> claim.path("metadata").has("deletionTimestamp"));
  }

  @Test
  void aStackNestedTooDeeplyIsRefusedAndHoldsUpNoOther() {
    TestStack deep = TestStack.of(SECRET);
    String config = "{\"a\":".repeat(3000) + "1" + "}".repeat(3000);
    String json =
        """
        {"apiVersion": "zonestack.io/v1", "kind": "ZoneStack", "metadata": {"name": "logs"},
         "spec": {"size": "1x.demo", "storage": {"secret": {"name": "bucket", "type": "s3"}}, "config": %s}}"""
            .formatted(config);
    TestCluster.get()
        .kubectlWithInput(json, "create", "--raw", "/" + Kind.STACK.path(deep.namespace), "-f", "-")
        .orThrow();

    stack = TestStack.ready(SPREAD);

    eventually(() -> assertThat(deep.kubectl("get", "zonestack", "logs")).contains("InvalidSpec"));
    deep.delete();
  }

  @Test
  void stacksOfVeryManyValuesAreRefusedAndHoldUpNoOther() {
    TestStack wide = TestStack.of(SECRET);
    String json =
        """
        {"apiVersion": "zonestack.io/v1", "kind": "ZoneStack", "metadata": {"name": "%s"},
         "spec": {"size": "1x.demo", "storage": {"secret": {"name": "bucket", "type": "s3"}},
                  "config": {"a": [%s{}]}}}""";
    List<String> names = List.of("a", "b", "c", "d");
    String path = "/" + Kind.STACK.path(wide.namespace);
    for (String name : names) {
      String body = json.formatted(name, "{\"\":{}},".repeat(170_000));
      TestCluster.get().kubectlWithInput(body, "create", "--raw", path, "-f", "-").orThrow();
    }

    stack = TestStack.ready(SPREAD);

    String messages = "-o=jsonpath={.status.conditions[*].message}";
    for (String name : names) {
      eventually(
          () ->
              assertThat(wide.kubectl("get", "zonestack", name, messages)).contains("JSON tokens"));
    }
    wide.kubectl("delete", "zonestack", "--all");
  }

  /** The CRD's rules pass any zones of an Unmanaged stack, and then the same zones again. */
  @Test
  void podFieldsAreAcceptedAndTheServersDefaultsAreNoDrift() {
    String fields =
        """
            ingester: &fields
              replicas: 3
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                    - matchExpressions: [{key: example.com/busy, operator: DoesNotExist}]
                    - matchFields: [{key: metadata.name, operator: NotIn, values: [other]}]
              envFrom: [{configMapRef: {name: more, optional: true}}]
              volumes:
                - {name: certs, secret: {secretName: bucket}}
                - {name: cache, emptyDir: {sizeLimit: 1024Mi}}
                - {name: about, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
                - {name: token, projected: {sources: [{serviceAccountToken: {path: t}}]}}
              volumeMounts: [{name: certs, mountPath: /etc/certs, readOnly: false}]
              sidecars:
                - name: agent
                  image: agent
                  env: [{name: EMPTY, value: ""}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
                  ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]
                  readinessProbe: {httpGet: {port: 53}, initialDelaySeconds: 0}
                  resources: {requests: {cpu: 0.01}}
                  volumeMounts: [{name: cache, mountPath: /cache}]
                - {name: bare, image: bare}
            querier: *fields
          imagePullSecrets: [{name: mirror}]
        """;
    String yaml = SPREAD.replace("    ingester: {replicas: 3}\n", fields);
    stack = TestStack.of(SECRET.replace("access_key_id", "region: r\n  role_arn"), yaml);
    int writes = stack.awaitSettled();

    // An edit makes the operator compare each object again, whatever it remembers of it.
    stack.kubectl("annotate", "deployments,statefulsets", "--all", "example.com/owner=someone");
    stack.reconcile();
    assertThat(stack.writes()).hasSize(writes);
    ObjectNode pod = stack.get(Kind.POD, "logs-ingester-0");
    assertThat(pod.findValuesAsText("audience")).containsExactly("sts.amazonaws.com");
    assertThat(pod.at("/spec/initContainers")).hasSize(2);
    assertThat(pod.findValue("nodeSelectorTerms"))
        .hasSize(2)
        .allSatisfy(
            term -> assertThat(term.findValuesAsText("key")).hasSize(3).contains(Nodes.ZONE));
  }

  @Test
  void someoneElsesAccountIsUsedOnlyIfItListsTheStackAndIsNeverWritten() {
    String account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: old}}\n";
    String named = "  serviceAccount: {name: old, annotations: {example.com/role: admin}}\n";
    stack = TestStack.of(SECRET, account, PINNED + named);
    assertThat(stack.await("Degraded", "ServiceAccountNotShared")).contains(ALLOWED_STACKS);
    assertThat(stack.names(Kind.STATEFUL_SET)).isEmpty();

    stack.kubectl("annotate", "serviceaccount", "old", ALLOWED_STACKS + "=other, logs");
    ObjectNode lent = stack.get(Kind.SERVICE_ACCOUNT, "old");
    stack.awaitReady();
    assertThat(accountsOfPods()).containsOnly("old");
    assertThat(stack.status().toString()).contains("annotate it yourself");

    Map<String, String> pods = stack.pods();
    stack.kubectl("annotate", "--overwrite", "serviceaccount", "old", ALLOWED_STACKS + "=logs-2");
    stack.await("Degraded", "ServiceAccountNotShared");
    assertThat(stack.pods()).isEqualTo(pods);

    stack.edit("{serviceAccount: {name: own}}");
    eventually(() -> assertThat(accountsOfPods()).contains("own"));
    assertThat(stack.get(Kind.SERVICE_ACCOUNT, "own").toString())
        .contains("admin", "ownerReferences");
    assertThat(stack.get(Kind.SERVICE_ACCOUNT, "old").at("/metadata/uid"))
        .isEqualTo(lent.at("/metadata/uid"));
    assertThat(stack.get(Kind.SERVICE_ACCOUNT, "old").toString())
        .doesNotContain("admin", "ownerReferences", "labels");
  }

  private List<String> accountsOfPods() {
    return stack.list(Kind.POD).stream()
        .map(pod -> pod.at("/spec/serviceAccountName").asText())
        .toList();
  }

  @Test
  void theOpenShiftModesFollowTheClustersProxyAndKeepItIfItCannotBeRead() {
    String crd =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: proxies.config.openshift.io}
        spec:
          group: config.openshift.io
          scope: Cluster
          names: {kind: Proxy, plural: proxies}
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
        """;
    String proxy =
        "{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster},"
            + " status: {httpsProxy: 'http://ann:%s@proxy.example:3128', noProxy: .svc}}";
    String role = "clusterrole/zonestack";
    stack = TestStack.of(crd);
    String rules = stack.kubectl("get", role, "-o", "jsonpath={.rules}");
    try {
      eventually(() -> stack.apply(proxy.formatted("hunter2")));
      stack.apply(
          SECRET
              + "---\n"
              + PINNED
              + "    gateway: {image: gateway}\n  tenants: {mode: openshift-logging}\n  internalTLS: {enabled: false}\n");
      eventually(() -> assertThat(distributorEnv()).contains("ann:hunter2@proxy.example", ".svc"));

      stack.apply(proxy.formatted("hunter3"));
      eventually(() -> assertThat(stack.component("distributor").toString()).contains("PROXY"));
      assertThat(
              stack.status()
                  + stack.kubectl("get", "events,configmaps", "-o", "yaml")
                  + operator.log())
          .doesNotContain("hunter");

      stack.kubectl(
          "patch", role, "-p", "{\"rules\": " + rules.replace("proxies", "nothing") + "}");
      eventually(
          () -> {
            stack.kubectl(
                "annotate",
                "--overwrite",
                "serviceaccount/logs-loki",
                "example.com/tick=" + System.nanoTime());
            assertThat(stack.status().toString()).contains("RightsMissing", "proxies");
          });
      assertThat(distributorEnv()).contains("ann:hunter3@proxy.example");
    } finally {
      stack.kubectl("patch", role, "-p", "{\"rules\": " + rules + "}");
      stack.kubectl("delete", "crd", "proxies.config.openshift.io");
    }
  }

  private String distributorEnv() {
    return stack.get(Kind.DEPLOYMENT, "logs-distributor").findValue("env").toString();
  }

  private void applyPastTheCrd(String yaml) {
    stack.apply(yaml + "  managementState: Unmanaged\n");
    stack.apply(yaml);
  }

  private static void label(String zone, String label) {
    TestCluster.get()
        .kubectl("label", "--overwrite", "nodes", "-l", Nodes.ZONE + "=" + zone, label)
        .orThrow();
  }
}
