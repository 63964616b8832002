package io.zonestack.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.devcluster.DevCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An install that serves the namespace "obs" alone, as the real API server judges it. */
class InstallationIT {
  private static final String HOME = InstallSettings.DEFAULT_NAMESPACE;
  private static final InstallSettings SETTINGS =
      new InstallSettings(
          HOME, InstallSettings.DEFAULT_IMAGE, List.of("obs"), List.of("10.0.0.0/28"));
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private static DevCluster cluster;
  private static KubernetesClient operator;

  @BeforeAll
  static void install() {
    cluster = DevCluster.start();
    cluster.createNamespace("obs", Map.of());
    Installation.objects(SETTINGS).forEach(it -> cluster.client().resource(it).serverSideApply());
    operator = cluster.clientFor(HOME, Installation.NAME);
    await()
        .atMost(PATIENCE)
        .until(() -> may(operator, "update", "/secrets", "zonestack-webhook-tls", HOME));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void bothPodsPassTheRestrictedLevel() {
    assertThat(cluster.client().namespaces().withName(HOME).require().getMetadata().getLabels())
        .containsEntry("pod-security.kubernetes.io/enforce", "restricted");
    await()
        .atMost(PATIENCE)
        .until(() -> cluster.client().pods().inNamespace(HOME).list().getItems().size() == 2);
  }

  @ParameterizedTest
  @CsvSource({
    "true, watch, /nodes, ,",
    "false, patch, /nodes, ,",
    "true, get, /secrets, bucket, obs",
    "false, list, /secrets, , obs",
    "false, watch, /secrets, , obs",
    "true, create, /secrets, , obs",
    "false, create, /secrets, , default",
    "true, patch, rbac.authorization.k8s.io/clusterrolebindings, zonestack-gateway-authorizer,",
    "false, patch, rbac.authorization.k8s.io/clusterrolebindings, zonestack,",
    "false, create, rbac.authorization.k8s.io/clusterrolebindings, ,",
    "false, bind, rbac.authorization.k8s.io/clusterroles, admin,",
    "false, escalate, rbac.authorization.k8s.io/clusterroles, zonestack-gateway-authorizer,",
    "false, create, authentication.k8s.io/tokenreviews, ,",
    "true, get, /pods, any, zonestack-system",
    "false, get, /secrets, bucket, default",
    "false, get, /secrets, other, zonestack-system",
    "true, delete, /pods, any, obs",
    "false, delete, /pods, any, default",
    "false, delete, /persistentvolumeclaims, any, obs",
    "false, patch, zonestack.io/zonestacks, logs, obs",
    "true, patch, admissionregistration.k8s.io/mutatingwebhookconfigurations, zonestack,",
    "false, patch, admissionregistration.k8s.io/mutatingwebhookconfigurations, other,",
    "false, create, admissionregistration.k8s.io/validatingwebhookconfigurations, ,",
    "true, get, rbac.authorization.k8s.io/clusterroles, zonestack,",
    "false, get, rbac.authorization.k8s.io/clusterroles, admin,"
  })
  void theOperatorHasItsRightsAndNoMore(
      boolean allowed, String verb, String resource, String name, String namespace) {
    assertThat(may(operator, verb, resource, name, namespace)).isEqualTo(allowed);
  }

  @Test
  void noRoleHasAWildcard() {
    assertThat(Installation.withoutCrds(SETTINGS))
        .filteredOn(object -> object.getKind().endsWith("Role"))
        .hasSize(6)
        .noneMatch(role -> role.toString().contains("*"));
  }

  @Test
  void editorsAndViewersGainTheNewKindsInTheirOwnNamespace() {
    KubernetesClient editor = holderOf("edit");
    KubernetesClient viewer = holderOf("view");
    String stacks = "zonestack.io/zonestacks";
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                may(editor, "create", stacks, null, "obs")
                    && may(viewer, "list", stacks, null, "obs"));
    assertThat(may(viewer, "create", stacks, null, "obs")).isFalse();
    assertThat(may(editor, "create", stacks, null, "default")).isFalse();
    assertThat(may(editor, "patch", stacks + "/status", "logs", "obs")).isFalse();
  }

  @Test
  void aGeneratedRoleIsFoundByItsHolderAlone() {
    String name = "zonestack.v0.1.0-4Tq7";
    ClusterRole role = new ClusterRole();
    role.setMetadata(Installation.metadata(name, null));
    role.setRules(Permissions.cluster());
    cluster.client().resource(role).create();
    KubernetesClient underOlm = cluster.clientFor("obs", "under-olm");
    assertThat(ClusterRoleOwner.findGeneratedName(underOlm)).isEmpty();

    cluster
        .kubectl(
            "create",
            "clusterrolebinding",
            "b",
            "--clusterrole",
            name,
            "--serviceaccount=obs:under-olm")
        .orThrow();

    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> assertThat(ClusterRoleOwner.findGeneratedName(underOlm)).contains(name));
    assertThat(ClusterRoleOwner.findGeneratedName(cluster.client())).isEmpty();
  }

  private static KubernetesClient holderOf(String role) {
    cluster
        .kubectl(
            "create",
            "rolebinding",
            role,
            "-n=obs",
            "--clusterrole",
            role,
            "--serviceaccount=obs:" + role)
        .orThrow();
    return cluster.clientFor("obs", role);
  }

  /** The resource is GROUP/PLURAL, or GROUP/PLURAL/SUBRESOURCE. */
  private static boolean may(
      KubernetesClient who, String verb, String resource, String name, String namespace) {
    String[] parts = (resource + "/").split("/", -1);
    var question =
        new SelfSubjectAccessReviewBuilder()
            .withNewSpec()
            .withNewResourceAttributes()
            .withVerb(verb)
            .withGroup(parts[0])
            .withResource(parts[1])
            .withSubresource(parts[2])
            .withName(name)
            .withNamespace(namespace)
            .endResourceAttributes()
            .endSpec()
            .build();
    return who.authorization()
        .v1()
        .selfSubjectAccessReview()
        .create(question)
        .getStatus()
        .getAllowed();
  }
}
