package io.zonestack.bundle;

import static io.zonestack.bundle.Helm.CHART;
import static io.zonestack.install.Installation.NAME;
import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.install.InstallSettings;
import io.zonestack.testing.OperatorProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The chart's life, with the real helm on a real control plane. */
class HelmIT {
  private static final String CONFIGURATIONS =
      "mutatingwebhookconfigurations,validatingwebhookconfigurations";
  private static final String DOWN = "logs-ingester-eu-central-1a-0";

  /** A namespace that YAML would take for a number. */
  private static final String HOME = "010";

  @TempDir Path folder;
  private DevCluster cluster;
  private Helm helm;

  @AfterEach
  void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void installsUpgradesUninstallsAndInstallsAgain() throws IOException {
    use(DevCluster.start());
    cluster.nodes().addZones("eu", List.of("eu-central-1a", "eu-central-1b", "eu-central-1c"), 1);
    cluster.createNamespace("obs", Map.of());
    helm("install ops.v1 %s -n %s --create-namespace", olderChart(), HOME).output();
    assertThat(firstColumn()).isEqualTo("Older");
    assertThat(helm("install second %s -n obs", CHART).err()).contains("cannot be imported");

    String kept;
    try (var operator = startOperator()) {
      startStackWithOneZoneDown();
      kept = uids("crds,zonestacks,statefulsets,pods,persistentvolumeclaims", "obs");
      upgradeUnderEvictions();
      assertThat(operator.log()).doesNotContain("is forbidden");

      // The operator outlives the uninstall here, as a terminating pod does for a moment.
      helm("uninstall ops.v1 -n %s", HOME).output();
      eventually(() -> assertThat(uids(CONFIGURATIONS, HOME)).isEmpty());
    }
    assertThat(kubectl("get clusterroles,clusterrolebindings,deployments,services -A -o name"))
        .doesNotContain(NAME);

    helm("install ops.v1 %s -n %s", CHART, HOME).output();
    eventually(() -> assertThat(mayDeletePodsIn("default")).isTrue());
    String narrower = "crds.enabled=false,settings.watchNamespaces={obs}";
    helm("upgrade ops.v1 %s -n %s --set %s", CHART, HOME, narrower).output();
    eventually(() -> assertThat(mayDeletePodsIn("default")).isFalse());
    assertThat(mayDeletePodsIn("obs")).isTrue();
    helm("uninstall ops.v1 -n %s", HOME).output();
    helm("install other %s -n obs --take-ownership", CHART).output();
    assertThat(uids("crds,zonestacks,statefulsets,pods,persistentvolumeclaims", "obs").lines())
        .containsAll(kept.lines().toList());
  }

  @Test
  void takesOverAKubectlInstallOfTheLastRelease() throws IOException {
    String release = System.getenv().getOrDefault("ZONESTACK_RELEASE", "");
    assumeFalse(release.isEmpty() && System.getenv("CI") == null, "ZONESTACK_RELEASE is not set");
    use(DevCluster.options().apiServerOnly().start());
    String home = InstallSettings.DEFAULT_NAMESPACE;
    cluster.kubectl("apply", "--server-side", "-k", release + "/deploy").orThrow();
    String kinds = "crds,clusterroles,clusterrolebindings,serviceaccounts,services,deployments";
    String before = uids(kinds, home);
    // Helm 3 has no such flag, and always patches on the client.
    boolean helm3 = helm("version --short").output().startsWith("v3");
    String clientSide = helm3 ? "" : "--server-side=false";

    helm("upgrade -i zonestack %s -n %s --take-ownership %s", CHART, home, clientSide).output();

    assertThat(uids(kinds, home).lines()).containsAll(before.lines().toList());
    assertThat(container(home).getImage()).isEqualTo(InstallSettings.DEFAULT_IMAGE);
    assertThat(kubectl("get crd zonestacks.zonestack.io -o jsonpath={..spec.properties.tenants}"))
        .contains("disableIngress");

    // With server-side apply, this would conflict with kubectl, which has set the limit too.
    helm("upgrade zonestack %s -n %s --set resources.limits.memory=1Gi", CHART, home).output();
    assertThat(container(home).getResources().getLimits())
        .containsEntry("memory", new Quantity("1Gi"));

    // A Secret holds 1 MiB at most. Fail long before the CRDs outgrow it.
    var stored = cluster.client().secrets().inNamespace(home).withLabel("owner", "helm").list();
    assertThat(stored.getItems())
        .hasSize(2)
        .allMatch(it -> Base64.getDecoder().decode(it.getData().get("release")).length < 512 << 10);
  }

  private void use(DevCluster started) {
    cluster = started;
    helm = new Helm(folder, cluster.kubeconfig());
  }

  /** A copy of the chart in which the ZoneStack's CRD has another first column. */
  private Path olderChart() throws IOException {
    Path older = folder.resolve("older");
    Run.of(new ProcessBuilder("cp", "-R", CHART, older.toString()), "").output();
    Path crds = older.resolve("templates/crds.yaml");
    Files.writeString(crds, Files.readString(crds).replaceFirst("name: Ready", "name: Older"));
    return older;
  }

  /** No container runs here, so a process stands in, with the pod's account and variables. */
  private OperatorProcess startOperator() {
    Map<String, String> variables = new HashMap<>();
    container(HOME).getEnv().stream()
        .filter(variable -> variable.getValue() != null)
        .forEach(variable -> variables.put(variable.getName(), variable.getValue()));
    variables.put("ZONESTACK_NAMESPACE", HOME);
    cluster.awaitCrds();
    return OperatorProcess.launch(cluster.kubeconfigFor(HOME, NAME), variables).awaitReady();
  }

  private void startStackWithOneZoneDown() {
    kubectl("apply -n obs -f ../examples/three-zones.yaml");
    eventually(() -> kubectl("wait zonestack/logs -n obs --for condition=Ready --timeout 5s"));
    var unused = cluster.kubelets().holdUnready(Kubelets.named("obs", DOWN));
    eventually(this::assertAnotherZoneIsGuarded);
  }

  private void upgradeUnderEvictions() {
    String configurations = uids(CONFIGURATIONS, HOME);
    assertThat(configurations).hasLineCount(2);
    String upgrade =
        "upgrade ops.v1 %s -n %s --wait --set image.tag=next,monitoring.dashboard=true";

    var upgrading = CompletableFuture.supplyAsync(() -> helm(upgrade, CHART, HOME));
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(6))
        .until(
            () -> {
              assertAnotherZoneIsGuarded();
              return upgrading.isDone();
            });
    upgrading.join().output();

    assertThat(firstColumn()).isEqualTo("Ready");
    assertThat(container(HOME).getImage()).endsWith(":next");
    assertThat(uids(CONFIGURATIONS, HOME)).isEqualTo(configurations);
  }

  private void assertAnotherZoneIsGuarded() {
    String pod = "logs-ingester-eu-central-1b-0";
    var eviction = new EvictionBuilder().withNewMetadata().withName(pod).and().build();
    String path = "/api/v1/namespaces/obs/pods/" + pod + "/eviction?dryRun=All";
    assertThatThrownBy(() -> cluster.client().raw(path, "POST", eviction))
        .hasMessageContainingAll("denied the request", DOWN);
  }

  private boolean mayDeletePodsIn(String namespace) {
    String user = "--as=system:serviceaccount:" + HOME + ":" + NAME;
    return cluster.kubectl("auth", "can-i", "delete", "pods", "-n", namespace, user).exitCode()
        == 0;
  }

  private Container container(String namespace) {
    var deployment = cluster.client().apps().deployments().inNamespace(namespace).withName(NAME);
    return deployment.require().getSpec().getTemplate().getSpec().getContainers().get(0);
  }

  private String firstColumn() {
    return kubectl(
        "get crd zonestacks.zonestack.io -o jsonpath={..additionalPrinterColumns[0].name}");
  }

  private String uids(String kinds, String namespace) {
    String columns = "custom-columns=:.metadata.name,:.metadata.uid,:.metadata.deletionTimestamp";
    return kubectl("get " + kinds + " -n " + namespace + " --no-headers -o " + columns)
        .replaceAll(" +", " ");
  }

  private String kubectl(String command) {
    return cluster.kubectl(command.split(" ")).orThrow();
  }

  /** Runs a command whose words are split at spaces; each {@code %s} is one whole word. */
  private Run helm(String command, Object... words) {
    String line = command.replace(' ', '\n').formatted(words);
    return helm.run("", line.split("\n"));
  }
}
