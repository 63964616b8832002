package io.zonestack.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.DevCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The control plane that the tests of one JVM share, with the CRDs and the RBAC that we ship. Test
 * classes run one after another, each with its own operator and its own namespaces.
 */
public final class TestCluster {
  /** The operator's namespace. */
  public static final String HOME = "zonestack-system";

  /** The name of the operator's service account and Lease. */
  private static final String NAME = "zonestack";

  /** The operator's user in the audit log. */
  public static final String OPERATOR = AuditLog.serviceAccount(HOME, NAME);

  public static final String REGION = "eu";
  public static final List<String> ZONES = List.of("eu-1a", "eu-1b", "eu-1c");

  private static final AtomicInteger NAMESPACES = new AtomicInteger();
  private static @Nullable DevCluster shared;

  private TestCluster() {}

  /** The shared cluster, with two nodes in each of {@link #ZONES}. */
  public static synchronized DevCluster get() {
    if (shared == null) {
      DevCluster started = DevCluster.start();
      OperatorBuild.CURRENT.install(started);
      started.nodes().addZones(REGION, ZONES, 2);
      shared = started;
    }
    return shared;
  }

  /** A new kubeconfig for the operator's service account. */
  public static Path operatorKubeconfig(DevCluster cluster) {
    return cluster.kubeconfigFor(HOME, NAME);
  }

  /** A new namespace in the shared cluster. */
  public static String namespace(String prefix) {
    return namespace(prefix, Map.of());
  }

  public static String namespace(String prefix, Map<String, String> labels) {
    return get().createNamespace(prefix + "-" + NAMESPACES.incrementAndGet(), labels);
  }

  /** Applies YAML as the administrator. */
  public static void apply(String namespace, String yaml) {
    // Without "---", kubectl may mistake a flow mapping for JSON, depending on how it is buffered.
    get().kubectlWithInput("---\n" + yaml, "apply", "-n", namespace, "-f", "-").orThrow();
  }

  /**
   * Deletes an object that a controller will make again, and waits until the old one is gone.
   * kubectl's own wait can take the new object for the old one, and then never ends.
   */
  public static void deleteUntilReplaced(String namespace, String object, String cascade) {
    Supplier<String> uid =
        () ->
            get()
                .kubectl(
                    "get",
                    object,
                    "-n",
                    namespace,
                    "--ignore-not-found",
                    "-o=jsonpath={.metadata.uid}")
                .orThrow();
    String old = uid.get();
    get()
        .kubectl("delete", object, "-n", namespace, "--cascade=" + cascade, "--wait=false")
        .orThrow();
    Eventually.eventually(() -> assertThat(uid.get()).isNotEqualTo(old));
  }

  /**
   * Removes the webhook configurations, the Lease, the workloads and the rules of earlier test
   * classes.
   */
  public static void reset() {
    DevCluster cluster = get();
    cluster
        .kubectl("delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "--all")
        .orThrow();
    cluster.kubectl("delete", "lease", NAME, "-n", HOME, "--ignore-not-found").orThrow();
    cluster
        .kubectl(
            "delete",
            "zonestacks,zoneautoscalers,alertingrules,recordingrules,"
                + "horizontalpodautoscalers,deployments,statefulsets",
            "--all",
            "-A",
            "--wait=false")
        .orThrow();
  }
}
