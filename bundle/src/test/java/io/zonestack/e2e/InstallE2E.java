package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.await;
import static io.zonestack.e2e.Cluster.kubectl;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.bundle.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Installing and uninstalling with the commands that the manual gives. */
@ExtendWith(Evidence.class)
class InstallE2E {
  private final LiveStack stack = new LiveStack("e2e-kept");
  private boolean ours;

  @AfterEach
  void cleanUp() {
    if (ours) {
      Cluster.tryKubectl(install(""), "delete --ignore-not-found -f -").output();
      Cluster.deleteNamespace(stack.namespace());
    }
  }

  @Test
  void uninstallingRemovesTheWebhooksAndLeavesStacksAlone() {
    Cluster.requireUnused(3);
    ours = true;
    Cluster.tryKubectl(install(""), "apply --server-side -f -").output();
    Cluster.awaitOperator(2);
    stack.applyWithoutLoki();
    await("both webhook configurations")
        .until(Cluster::webhookConfigurations, names -> names.lines().count() == 2);
    await("the stack's pods").until(() -> Cluster.pods(stack.namespace(), "").size() == 9);
    String before = uids();

    Cluster.tryKubectl(install(" --no-crds"), "delete -f -").output();

    await("no webhook configuration").until(Cluster::webhookConfigurations, String::isEmpty);
    assertThat(Cluster.operatorPods()).isEmpty();
    assertThat(uids()).isEqualTo(before);
  }

  private String uids() {
    return kubectl(
        "get zonestacks,deployments,statefulsets,services,pods -n " + stack.namespace(),
        "-o=custom-columns=:.metadata.name,:.metadata.uid,:.metadata.deletionTimestamp");
  }

  private static String install(String flags) {
    return Run.of(Cluster.zonestack("install --image " + Cluster.OPERATOR_IMAGE + flags), "")
        .output();
  }
}
