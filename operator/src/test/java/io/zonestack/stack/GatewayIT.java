package io.zonestack.stack;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.install.Permissions;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.pki.ServingCertificate;
import io.zonestack.pki.TlsSecret;
import io.zonestack.stack.apply.drift.ObjectChange.Action;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stacks with tenants and internal TLS, under the shipped roles. */
class GatewayIT {
  private static final String IMAGE = "registry.example/zonestack@sha256:" + "1".repeat(64);
  private static final String LISTED = "listed-for-reviews";
  private static final String PLAIN = TestStack.withoutRegion(TestStack.PINNED);
  private static final String TENANTS =
      """
      tenants:
        mode: static
        authentication:
          - {tenantName: a, tenantId: a, oidc: {secret: {name: oidc-a}, issuerURL: "https://issuer.example"}}
        authorization:
          roles: [{name: r, resources: [logs], tenants: [a], permissions: [read]}]
          roleBindings: [{name: b, roles: [r], subjects: [{name: ann, kind: user}]}]
      """
          .indent(2);
  private static final String CLIENT =
      "{apiVersion: v1, kind: Secret, metadata: {name: oidc-a}, stringData: {clientID: client-hunter2}}\n";
  private static final String OPENSHIFT = PLAIN + "  tenants: {mode: openshift-logging}\n";

  private static SimulatedIngesters loki;
  private static OperatorProcess operator;

  @TempDir Path folder;

  /** The operator finds its image in a pod that stands for its own. */
  @BeforeAll
  static void start() {
    TestCluster.reset();
    loki = new SimulatedIngesters(TestCluster.get().kubelets());
    loki.tls =
        pod ->
            Optional.of(pod.getMetadata())
                .filter(ObservedState::hasTls)
                .map(
                    metadata ->
                        new Key(
                            metadata.getNamespace(),
                            "logs-" + metadata.getLabels().get(Keys.COMPONENT) + "-internal-tls"))
                .map(secret -> tls(rest().get(Kind.SECRET, secret).orElseThrow()).sslContext());
    TestCluster.apply(
        TestCluster.HOME,
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: own}
        spec:
          serviceAccountName: zonestack
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: operator
              image: %s
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        """
            .formatted(IMAGE));
    operator = launch();
  }

  @AfterAll
  static void stop() {
    operator.close();
    loki.close();
    TestCluster.get()
        .kubectl("delete", "pod", "own", "-n", TestCluster.HOME, "--wait=false")
        .orThrow();
  }

  @Test
  void aStackThatIsCreatedWithTenantsHasCertificatesThatAreKeptUp() throws IOException {
    String yaml = PLAIN + TENANTS + "  networkPolicies: {ruleSet: RestrictIngressEgress}\n";
    TestStack stack = TestStack.of(TestStack.SECRET, yaml);
    assertThat(stack.await("Degraded", "GatewaySourceMissing"))
        .contains("Secret oidc-a with the key clientID");
    stack.apply(CLIENT);
    assertThat(stack.command("wait", "logs", "--timeout", "0s"))
        .doesNotContain("GatewaySourceMissing");
    stack.awaitSettled();

    assertThat(stack.status().path("internalTLS").asBoolean()).isTrue();
    eventually(() -> assertThat(stack.status().path("ringRead").asBoolean()).isTrue());
    assertThat(stack.await("Warning", "PlainHTTP"))
        .doesNotContain("internalTLS", "networkPolicies");
    assertThat(stack.get(Kind.DEPLOYMENT, "logs-gateway").findValuesAsText("image"))
        .containsExactly(IMAGE);
    assertThat(stack.names(Kind.NETWORK_POLICY)).isNotEmpty();
    assertThat(diff(stack, yaml)).startsWith("0 ").contains("UNCHANGED");
    assertThat(stack.command("status", "logs"))
        .startsWith("0 ")
        .contains("gateway 2/2")
        .doesNotContain("known zone");
    assertThat(stack.command("zones", "logs")).startsWith("0 ");
    Map<String, String> pods = stack.pods();

    stack.kubectl("delete", "ingress", "logs");
    TlsSecret first = stack.tlsSecret("logs-ingester-internal-tls");
    stack.kubectl("delete", "secret", "logs-ingester-internal-tls", "logs-operator-internal-tls");
    stack.kubectl(
        "patch", "secret", "logs-querier-internal-tls", "-p", "stringData: {tls.key: damaged}");
    eventually(
        () -> {
          assertThat(stack.names(Kind.INGRESS)).containsExactly("logs");
          assertThat(stack.tlsSecret("logs-ingester-internal-tls")).isNotEqualTo(first);
          assertThat(stack.tlsSecret("logs-querier-internal-tls").caData())
              .isEqualTo(first.caData());
        });

    JsonNode files = stack.get(Kind.SECRET, "logs-gateway").path("data");
    stack.kubectl("delete", "secret", "oidc-a");
    stack.await("Degraded", "GatewaySourceMissing");
    assertThat(stack.get(Kind.SECRET, "logs-gateway").path("data")).isEqualTo(files).hasSize(1);
    String rotated = CLIENT.replace("hunter2", "hunter3");
    assertThat(diff(stack, rotated + "---\n" + yaml))
        .contains("update Secret logs-gateway")
        .doesNotContain("hunter", "Y2xpZW50");
    stack.apply(rotated);
    stack.awaitReady();
    assertThat(stack.get(Kind.SECRET, "logs-gateway").path("data")).isNotEqualTo(files);

    checkTheRulersCredentials(stack);

    stack.edit("{tenants: null, networkPolicies: null, rules: null}").awaitReady();
    eventually(
        () ->
            assertThat(
                    stack.kubectl(
                        "get",
                        "all,ingress,networkpolicy,secret,configmap,serviceaccount,pdb",
                        "-o=name"))
                .doesNotContain("logs-gateway", "logs-ruler", "ingress.", "networkpolicy.")
                .contains("logs-internal-ca"));
    pods.keySet().removeIf(name -> name.startsWith("logs-gateway"));
    assertThat(stack.pods()).isEqualTo(pods);

    checkHowIngestersStop(stack);
    assertThat(operator.log() + stack.kubectl("get", "events,zonestacks", "-o=yaml"))
        .doesNotContain("client-hunter", "Y2xpZW50", "LS0tLS1CRUdJT", "BEGIN");
    stack.delete();
  }

  /** Takes ingesters down by a downscale, by the rollout of a new CA, and by an eviction. */
  private void checkHowIngestersStop(TestStack stack) throws IOException {
    Map<String, String> pods = stack.pods();
    // The operator's new certificate also serves to prepare an ingester for its removal.
    stack.edit("{template: {ingester: {replicas: 4}}}").awaitReady();
    assertThat(
            graceOf(
                stack,
                "logs-ingester-eu-1a-1",
                () -> stack.edit("{template: {ingester: {replicas: 3}}}")))
        .as("in a downscale")
        .isEqualTo(600);
    eventually(() -> assertThat(stack.pods()).isEqualTo(pods));
    ServingCertificate leaf = stack.tlsSecret("logs-ingester-internal-tls").identity();
    assertThat(
            graceOf(
                stack,
                "logs-ingester-eu-1a-0",
                () -> stack.kubectl("delete", "secret", "logs-internal-ca")))
        .as("in a rollout")
        .isEqualTo(60);
    eventually(() -> assertThat(stack.pods().values()).doesNotContainAnyElementsOf(pods.values()));
    assertThat(stack.awaitReady().status().path("ringRead").asBoolean()).isTrue();
    TlsSecret meanwhile = stack.tlsSecret("logs-ingester-internal-tls");
    assertThat(meanwhile.identity()).isEqualTo(leaf);
    assertThat(meanwhile.trusted()).hasSize(2);
    stack.await("Warning", "ReplacingCA");
    assertThat(diff(stack, stack.kubectl("get", "zonestack", "logs", "-o=yaml")))
        .contains("the internal CA is being replaced");

    var evicted =
        TestCluster.get()
            .client()
            .pods()
            .inNamespace(stack.namespace)
            .withName("logs-ingester-eu-1b-0");
    assertThat(
            graceOf(
                stack,
                "logs-ingester-eu-1b-0",
                () -> eventually(() -> assertThat(evicted.evict()).isTrue())))
        .as("in an eviction")
        .isEqualTo(60);
  }

  /** Adds a ruler. The caller then shows that no other pod has restarted. */
  private static void checkTheRulersCredentials(TestStack stack) {
    String secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: am}, stringData: {pw: \"%s\"}}";
    stack.edit(
        """
        {rules: {enabled: true}, ruler: {alertmanager: {endpoints: ["http://am.example:9093"],
          client: {basicAuth: {username: ann, passwordSecret: {secretName: am, key: pw}}}}}}
        """);
    assertThat(stack.await("Degraded", "RulerSecretMissing")).contains("Secret am with the key pw");
    stack.apply(secret.formatted("client-hunter4\\n"));
    stack.awaitSettled();
    assertThat(rulersLogins(stack)).containsExactly("ann:client-hunter4");
    Map<String, String> pods = stack.pods();

    stack.kubectl("delete", "secret", "am");
    stack.await("Degraded", "RulerSecretMissing");
    assertThat(rulersLogins(stack)).containsExactly("ann:client-hunter4");
    stack.apply(secret.formatted("client-hunter5"));
    eventually(() -> assertThat(rulersLogins(stack)).containsExactly("ann:client-hunter5"));
    assertThat(stack.pods()).isEqualTo(pods);
    assertThat(stack.kubectl("get", "configmaps,deployments", "-o=yaml")).doesNotContain("hunter");

    stack.edit("{ruler: {alertmanager: {client: {basicAuth: {username: bob}}}}}");
    eventually(() -> assertThat(rulersLogins(stack)).containsExactly("bob:client-hunter5"));
    stack.edit("{ruler: null}");
    eventually(
        () ->
            assertThat(stack.kubectl("get", "secrets", "-o=name")).doesNotContain("/logs-ruler\n"));
  }

  private static List<String> rulersLogins(TestStack stack) {
    Base64.Decoder base64 = Base64.getDecoder();
    return stack
        .get(Kind.SECRET, "logs-ruler")
        .path("data")
        .valueStream()
        .map(stored -> base64.decode(base64.decode(stored.asText())))
        .map(login -> new String(login, StandardCharsets.UTF_8))
        .toList();
  }

  @Test
  void aLiveStackGetsInternalTlsOnlyWhenAskedAndItsClientsWaitForTheSecondZone()
      throws IOException {
    TestStack stack = TestStack.of(TestStack.SECRET, CLIENT, PLAIN).awaitReady();
    stack.apply(PLAIN + TENANTS);
    assertThat(stack.await("Warning", "NoInternalTLS"))
        .contains("spec.internalTLS", "spec.networkPolicies", "plain HTTP");
    assertThat(stack.awaitReady().names(Kind.SECRET)).containsExactly("logs-gateway");
    String on = PLAIN + TENANTS + "  internalTLS: {enabled: true}\n";
    assertThat(diff(stack, on))
        .contains("create Secret logs-internal-ca", "pushes and queries fail");

    JsonNode gatewayConfig = stack.get(Kind.CONFIG_MAP, "logs-gateway").path("data");
    stack.edit("{internalTLS: {enabled: true}, rollout: {paused: true}}");
    stack.await("Progressing", "SwitchingTLS");
    assertThat(stack.await("Warning", "NoInternalTLS")).contains("yet to restart with TLS");
    assertThat(withTls(stack)).containsExactly("logs-compactor-0");
    assertThat(stack.get(Kind.CONFIG_MAP, "logs-gateway").path("data")).isEqualTo(gatewayConfig);
    try (var unused =
        TestCluster.get()
            .kubelets()
            .holdUnready(
                pod ->
                    ObservedState.hasTls(pod.getMetadata())
                        && pod.getMetadata().getName().equals("logs-ingester-eu-1b-0"))) {
      stack.edit("{rollout: null}");
      eventually(
          () ->
              assertThat(withTls(stack))
                  .anyMatch(name -> name.startsWith("logs-distributor"))
                  .contains("logs-ingester-eu-1b-0"));
      assertThat(withTls(stack)).doesNotContain("logs-ingester-eu-1c-0");
    }
    stack.awaitReady();
    assertThat(withTls(stack)).contains("logs-ingester-eu-1c-0");
    assertThat(stack.status().path("ringRead").asBoolean()).isTrue();

    stack.edit("{internalTLS: {enabled: false}}").awaitReady();
    assertThat(withTls(stack)).isEmpty();
    eventually(() -> assertThat(stack.names(Kind.SECRET)).containsExactly("logs-gateway"));
    stack.delete();
  }

  @Test
  void onlyListedNamespacesAreGivenTheRightToReviewTokens() {
    TestCluster.get().createNamespace(LISTED, Map.of());
    operator.close();
    operator = launch("--token-review-namespaces", LISTED);
    TestCluster.apply(LISTED, TestStack.SECRET + "---\n" + OPENSHIFT);
    TestStack other = TestStack.of(TestStack.SECRET, OPENSHIFT);

    String advice = other.await("Degraded", "TokenReviewForbidden");
    assertThat(Cli.inCluster("wait", "logs", "-n", LISTED).exitCode()).isZero();
    ObjectNode binding = binding().orElseThrow();
    assertThat(binding.path("subjects").findValuesAsText("namespace")).containsExactly(LISTED);
    assertThat(binding.at("/metadata/ownerReferences/0/name").asText())
        .isEqualTo(GatewayAuthorizer.NAME);

    other.kubectl(advice.split("`kubectl |`", -1)[1].split(" "));
    eventually(
        () -> {
          other.reconcile();
          assertThat(other.status().at("/summary/ready").asText()).isEqualTo("True");
        });

    Map<String, String> pods = other.pods();
    operator.close();
    operator = launch("--token-review-namespaces", other.namespace, "--gateway-image", "newer:2");
    eventually(
        () ->
            assertThat(binding().orElseThrow().path("subjects").findValuesAsText("namespace"))
                .containsExactly(other.namespace));
    // That restart was also an upgrade of the operator's image.
    eventually(
        () ->
            assertThat(other.get(Kind.DEPLOYMENT, "logs-gateway").findValuesAsText("image"))
                .containsExactly("newer:2"));
    pods.keySet().removeIf(name -> name.startsWith("logs-gateway"));
    assertThat(other.awaitReady().pods()).containsAllEntriesOf(pods);
    TestCluster.get().kubectl("delete", "zonestack", "logs", "-n", LISTED).orThrow();
    other.delete();
    eventually(() -> assertThat(binding()).isEmpty());
    operator.close();
    operator = launch();
  }

  @Test
  void theRolesOfTheFirstReleaseServeStacksWithoutTenants() {
    operator.close();
    try {
      rewriteRules(
          "zonestack",
          rules -> rules.removeIf(rule -> rule.toString().matches(".*(gateway|subjectaccess).*")));
      rewriteRules(
          "zonestack-workloads",
          rules -> {
            rules.removeIf(rule -> rule.toString().matches(".*(ingresses|routes|secrets).*"));
            rules.add(
                new PolicyRuleBuilder()
                    .withApiGroups("")
                    .withResources("secrets")
                    .withVerbs("get")
                    .build());
          });
      operator = launch();
      TestStack gated = TestStack.of(TestStack.SECRET, OPENSHIFT);
      TestStack plain = TestStack.ready(PLAIN);

      assertThat(gated.await("Degraded", "RightsMissing")).contains("zonestack install");
      assertThat(plain.status().path("conditions").findValuesAsText("reason"))
          .containsOnly("Ready", "AsExpected");
      gated.delete();
      plain.delete();
    } finally {
      operator.close();
      rewriteRules("zonestack", rules -> rules.addAll(Permissions.cluster()));
      rewriteRules("zonestack-workloads", rules -> rules.addAll(Permissions.watched()));
      operator = launch();
    }
  }

  @Test
  void openShiftGetsARouteAndTheServiceCa() {
    String crd =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %1$ss.%2$s.openshift.io}
        spec:
          group: %2$s.openshift.io
          scope: Namespaced
          names: {kind: %3$s, plural: %1$ss}
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
        """;
    TestStack stack =
        TestStack.of(
            crd.formatted("route", "route", "Route"),
            crd.formatted("constraint", "security", "Constraint"));
    try {
      stack.kubectl("wait", "--for=condition=Established", "crd", "--all");
      stack.apply(String.join("---\n", TestStack.SECRET, CLIENT, PLAIN + TENANTS));

      assertThat(stack.await("Warning", "NoNetworkPolicies")).doesNotContain("plain HTTP");
      assertThat(stack.names(Kind.ROUTE)).containsExactly("logs");
      assertThat(stack.names(Kind.INGRESS)).isEmpty();
      stack.edit("{tenants: {disableIngress: true}}");
      eventually(() -> assertThat(stack.names(Kind.ROUTE)).isEmpty());
    } finally {
      stack.delete();
      stack.kubectl(
          "delete", "crd", "routes.route.openshift.io", "constraints.security.openshift.io");
    }
  }

  private static OperatorProcess launch(String... flags) {
    return OperatorProcess.launch(
            TestCluster.operatorKubeconfig(TestCluster.get()), Map.of("POD_NAME", "own"), flags)
        .awaitReady()
        .awaitLeading();
  }

  private static void rewriteRules(String name, Consumer<List<PolicyRule>> edit) {
    var roles = TestCluster.get().client().rbac().clusterRoles();
    ClusterRole role = roles.withName(name).require();
    edit.accept(role.getRules());
    roles.resource(role).update();
  }

  private String diff(TestStack stack, String yaml) throws IOException {
    return stack.command(
        "diff", "-f", Files.writeString(folder.resolve("stack.yaml"), "---\n" + yaml).toString());
  }

  /** The grace period with which an action first deletes a pod. */
  private static long graceOf(TestStack stack, String pod, Runnable action) {
    var watched = TestCluster.get().client().pods().inNamespace(stack.namespace).withName(pod);
    var grace = new CompletableFuture<Long>();
    try (var unused =
        watched.watch(
            new Watcher<>() {
              @Override
              public void eventReceived(Action event, Pod seen) {
                Optional.ofNullable(seen.getMetadata().getDeletionGracePeriodSeconds())
                    .ifPresent(grace::complete);
              }

              @Override
              public void onClose(WatcherException cause) {
                grace.completeExceptionally(cause);
              }
            })) {
      action.run();
      eventually(() -> assertThat(grace).isDone());
      return grace.join();
    }
  }

  private static List<String> withTls(TestStack stack) {
    return stack.list(Kind.POD).stream()
        .filter(
            pod ->
                pod.at("/metadata/annotations").has(Keys.INTERNAL_CA_DIGEST)
                    && !pod.path("metadata").has("deletionTimestamp"))
        .map(pod -> Key.of(pod).name())
        .toList();
  }

  private static Optional<ObjectNode> binding() {
    return rest().get(Kind.CLUSTER_ROLE_BINDING, new Key("", GatewayAuthorizer.NAME));
  }

  private static TlsSecret tls(ObjectNode secret) {
    return TlsSecret.fromSecretData(Json.texts(secret.path("data"))).orElseThrow();
  }

  private static Rest rest() {
    return new Rest(TestCluster.get().client());
  }
}
