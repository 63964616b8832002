package io.zonestack.release;

import static io.zonestack.release.SimulatedOlm.name;
import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.testing.OperatorBuild.CURRENT;
import static io.zonestack.testing.TestCluster.HOME;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.testing.Balancer;
import io.zonestack.testing.OperatorBuild;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * OLM generates a ClusterRole for each release, and an upgrade deletes the old one. These tests do
 * that in OLM's order, with the bundles' own rights and the real garbage collector. The release
 * after today's is today's operator under another name.
 */
class OlmUpgradeIT {
  private static final String RELEASED = "zonestack.v0.1.0";
  private static final String TODAY = "zonestack.v0.2.0";
  private static final String NEXT = "zonestack.v9.0.0";

  private static OperatorBuild release;
  private static DevCluster cluster;
  private static Path kubeconfig;

  private final SimulatedOlm olm = new SimulatedOlm(cluster);
  private final GuardWatch guards = new GuardWatch(cluster);
  private final Balancer webhooks = new Balancer();
  private final List<OperatorProcess> started = new ArrayList<>();

  OlmUpgradeIT() throws IOException {}

  @BeforeAll
  static void startCluster() {
    release = Release.find();
    cluster = DevCluster.start();
    cluster.nodes().addZones(TestCluster.REGION, TestCluster.ZONES, 1);
    cluster.createNamespace(HOME, Map.of());
    kubeconfig = TestCluster.operatorKubeconfig(cluster);
  }

  @AfterEach
  void stopReplicas() throws IOException {
    try (webhooks;
        guards) {
      started.forEach(OperatorProcess::kill);
    }
    cluster.kubectl("delete", "leases", "--all", "-n", HOME).orThrow();
  }

  @AfterAll
  static void stopCluster() {
    if (cluster != null) {
      cluster.close();
    }
  }

  /** OLM v0 deletes the old roles once the new pods are ready. An old pod may still lead then. */
  @Test
  void underOlmV0TheGuardsOutliveTwoUpgradesAndGoWithTheUninstall() throws IOException {
    olm.applyManifests(release);
    List<HasMetadata> releasedRoles = olm.generateV0Roles(release, RELEASED);
    OperatorProcess released = join(launchUnderV0(release, RELEASED));
    guards.start();

    List<HasMetadata> bundled = olm.applyManifests(CURRENT);
    List<HasMetadata> todaysRoles = olm.generateV0Roles(CURRENT, TODAY);
    OperatorProcess today = join(launchUnderV0(CURRENT, TODAY));
    olm.delete(releasedRoles);
    released.close();
    today.awaitLeading();
    guards.assertNeverDropped();
    awaitOnlyOwner(name(todaysRoles.get(0)));

    // The old roles satisfy a CSV that asks for no more, so its pods may start before its roles.
    OperatorProcess next = launchUnderV0(CURRENT, NEXT);
    eventually(
        () -> {
          assertThat(next.log()).contains("Not ready until OLM has made");
          assertThat(next.get("/readyz").body())
              .contains("does not own the webhook configurations")
              .doesNotContain("starting", "listing");
        });
    List<HasMetadata> nextRoles = olm.generateV0Roles(CURRENT, NEXT);
    join(next);
    olm.delete(todaysRoles);
    today.close();
    next.awaitLeading();
    guards.assertNeverDropped();
    awaitOnlyOwner(name(nextRoles.get(0)));

    // An uninstall leaves the bundled roles.
    olm.delete(nextRoles);
    eventually(() -> assertThat(guards.configurations()).isEmpty());
    olm.delete(bundled);
  }

  /** OLM v1 deletes what the new bundle lacks at once, before any new pod runs. */
  @Test
  void underOlmV1TheGuardsOutliveTwoUpgradesAndGoWithTheUninstall() throws IOException {
    olm.applyManifests(release);
    List<HasMetadata> releasedRoles = olm.generateV1Roles(release, RELEASED);
    OperatorProcess released = join(launch(release, Map.of()));
    guards.start();

    List<HasMetadata> bundled = olm.applyManifests(CURRENT);
    List<HasMetadata> todaysRoles = olm.generateV1Roles(CURRENT, TODAY);
    olm.delete(without(releasedRoles, bundled));
    OperatorProcess today = join(launch(CURRENT, Map.of()));
    released.close();
    today.awaitLeading();
    guards.assertNeverDropped();
    awaitOnlyOwner("zonestack-gateway-authorizer");

    // The next bundle no longer holds the role of 0.1.0.
    List<HasMetadata> kept = without(bundled, releasedRoles);
    List<HasMetadata> nextRoles = olm.generateV1Roles(CURRENT, NEXT);
    olm.delete(without(concat(todaysRoles, bundled), kept));
    guards.assertNeverDropped();

    olm.delete(concat(kept, nextRoles));
    eventually(() -> assertThat(guards.configurations()).isEmpty());
  }

  private OperatorProcess launchUnderV0(OperatorBuild build, String csvName) {
    return launch(build, Map.of("OPERATOR_CONDITION_NAME", csvName));
  }

  private OperatorProcess launch(OperatorBuild build, Map<String, String> environment) {
    OperatorProcess replica =
        OperatorProcess.launch(build, kubeconfig, environment, "--webhook-url", webhooks.url());
    started.add(replica);
    return replica;
  }

  /** Waits until the replica is ready, and then gives it calls, as the Service would. */
  private OperatorProcess join(OperatorProcess replica) {
    webhooks.ports.add(replica.awaitReady().webhookPort());
    return replica;
  }

  private void awaitOnlyOwner(String role) {
    eventually(
        () ->
            assertThat(guards.configurations())
                .flatMap(it -> it.getMetadata().getOwnerReferences())
                .map(OwnerReference::getName)
                .containsExactly(role, role));
  }

  private static List<HasMetadata> concat(List<HasMetadata> some, List<HasMetadata> more) {
    return Stream.concat(some.stream(), more.stream()).toList();
  }

  private static List<HasMetadata> without(List<HasMetadata> all, List<HasMetadata> some) {
    List<String> keys = some.stream().map(it -> it.getKind() + name(it)).toList();
    return all.stream().filter(it -> !keys.contains(it.getKind() + name(it))).toList();
  }
}
