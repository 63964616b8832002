package io.zonestack.devcluster;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/**
 * A real etcd, API server, scheduler and controller manager on loopback, found on PATH, with
 * simulated nodes, kubelets and volumes. It needs no root, reads no ambient kubeconfig, and its
 * processes end with {@link #close()} or with the JVM. Several can run at once.
 */
public final class DevCluster implements AutoCloseable {
  private final Deque<Runnable> cleanups = new ArrayDeque<>();
  private final Thread shutdownHook = new Thread(this::release, "devcluster-shutdown");
  private final Path directory;
  private final ControlPlane controlPlane;
  private final KubernetesClient client;
  private final Kubelets kubelets;
  private final AuditLog audit;
  private final boolean simulated;

  DevCluster(Options options) {
    simulated = options.simulation;
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    try {
      directory = Files.createTempDirectory("devcluster-");
      onClose(this::deleteDirectory);
      audit = new AuditLog(directory);
      controlPlane = new ControlPlane(directory, options);
      onClose(controlPlane::close);
      controlPlane.start();
      controlPlane.writeKubeconfig(kubeconfig(), controlPlane.token(ControlPlane.ADMIN), "default");
      client = connect(controlPlane.token(ControlPlane.ADMIN), "default");
      KubernetesClient simulator = connect(controlPlane.token(ControlPlane.SIMULATOR), "default");
      // The simulation retries with fresh objects, so that one failure holds up no other pod.
      simulator.getConfiguration().setRequestRetryBackoffLimit(0);
      kubelets = new Kubelets(simulator);
      onClose(kubelets::close);
      Volumes volumes = new Volumes(simulator);
      onClose(volumes::close);
      if (simulated) {
        kubelets.start();
        volumes.start();
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw new IllegalStateException("the cluster did not start: " + e.getMessage(), e);
    }
  }

  /** Starts a cluster with the default options. It has no nodes yet: see {@link #nodes()}. */
  public static DevCluster start() {
    return options().start();
  }

  public static Options options() {
    return new Options();
  }

  /** The cluster administrator's client, closed with the cluster. */
  public KubernetesClient client() {
    return client;
  }

  /** The cluster administrator's kubeconfig. Its credentials are inline. */
  public Path kubeconfig() {
    return directory.resolve("kubeconfig");
  }

  /** A kubeconfig for a service account, made if missing, whose context is in its namespace. */
  public Path kubeconfigFor(String namespace, String serviceAccount) {
    try {
      Path file = Files.createTempFile(directory, serviceAccount + "-", ".kubeconfig");
      return controlPlane.writeKubeconfig(file, token(namespace, serviceAccount), namespace);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A client for a service account, made if missing. It is closed with the cluster. */
  public KubernetesClient clientFor(String namespace, String serviceAccount) {
    return connect(token(namespace, serviceAccount), namespace);
  }

  /** The API server's address, which stays the same across restarts. */
  public String url() {
    return controlPlane.url();
  }

  /** Where the programs' logs are, as NAME.log. It is deleted with the cluster. */
  public Path directory() {
    return directory;
  }

  /** TLS for a loopback server of the caller's, such as a webhook or an aggregated API. */
  public SSLContext tls() {
    return controlPlane.certificate().tls();
  }

  /** The certificate of {@link #tls()} and the API server, as a {@code caBundle} field takes it. */
  public String caBundle() {
    return controlPlane.certificate().caBundle();
  }

  public Nodes nodes() {
    return new Nodes(client);
  }

  public Kubelets kubelets() {
    requireSimulation();
    return kubelets;
  }

  public AuditLog audit() {
    return audit;
  }

  /** Creates a namespace, and returns its name once it takes pods. */
  public String createNamespace(String name, Map<String, String> labels) {
    var namespace = new NamespaceBuilder().withNewMetadata().withName(name).withLabels(labels);
    client.resource(namespace.endMetadata().build()).create();
    controlPlane.awaitServiceAccount(name);
    return name;
  }

  /** Runs kubectl as the administrator, to its end. */
  public Kubectl.Result kubectl(String... arguments) {
    return kubectlWithInput("", arguments);
  }

  public Kubectl.Result kubectlWithInput(String input, String... arguments) {
    return Kubectl.run(kubeconfig(), input, arguments);
  }

  /** Waits until every CRD is served. {@code kubectl wait} fails on one with no conditions yet. */
  public void awaitCrds() {
    var crds = client.resources(CustomResourceDefinition.class).resources().toList();
    crds.forEach(crd -> crd.waitUntilCondition(DevCluster::isServed, 2, TimeUnit.MINUTES));
  }

  private static boolean isServed(CustomResourceDefinition crd) {
    var conditions = crd.getStatus().getConditions();
    return conditions != null
        && conditions.stream()
            .anyMatch(it -> it.getType().equals("Established") && it.getStatus().equals("True"));
  }

  /** Routes an API group to a loopback server that uses {@link #tls()}, and awaits the route. */
  public void aggregate(String group, String version, int port) {
    // Endpoints can't be on loopback, but an ExternalName can.
    String manifests =
        """
        apiVersion: v1
        kind: Service
        metadata: {name: aggregated-%3$d, namespace: kube-system}
        spec: {type: ExternalName, externalName: localhost}
        ---
        apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {name: %2$s.%1$s}
        spec:
          group: %1$s
          version: %2$s
          groupPriorityMinimum: 100
          versionPriority: 100
          insecureSkipTLSVerify: true
          service: {name: aggregated-%3$d, namespace: kube-system, port: %3$d}
        """
            .formatted(group, version, port);
    kubectlWithInput(manifests, "apply", "--server-side", "-f", "-").orThrow();
    String service = "apiservice/" + version + "." + group;
    kubectl("wait", "--for=condition=Available", "--timeout=2m", service).orThrow();
  }

  /** Kills the API server. Everything else runs on. */
  public void stopApiServer() {
    controlPlane.stopApiServer();
  }

  /** Starts a stopped API server, and returns when it is ready. */
  public void startApiServer() {
    controlPlane.startApiServer();
  }

  /**
   * Restarts all but etcd. After repeated restarts of the API server alone, the scheduler and the
   * controller manager take up to a minute to reconnect.
   */
  public void restartControlPlane() {
    controlPlane.restartWithControllers();
  }

  /**
   * Drops etcd's history, and returns the oldest revision left. The API server's watch cache still
   * serves older versions until it restarts.
   */
  public long compactEtcd() {
    return controlPlane.compactEtcd();
  }

  private String token(String namespace, String name) {
    var account = client.serviceAccounts().inNamespace(namespace).withName(name);
    if (account.get() == null) {
      var metadata = new ServiceAccountBuilder().withNewMetadata().withName(name);
      client.resource(metadata.withNamespace(namespace).endMetadata().build()).serverSideApply();
    }
    var request =
        new TokenRequestBuilder()
            .withNewSpec()
            .withExpirationSeconds(Duration.ofDays(30).toSeconds())
            .endSpec()
            .build();
    return account.tokenRequest(request).getStatus().getToken();
  }

  private KubernetesClient connect(String token, String namespace) {
    Config config = Config.empty();
    config.setMasterUrl(url() + "/");
    config.setCaCertData(caBundle());
    config.setOauthToken(token);
    config.setNamespace(namespace);
    config.setRequestTimeout(60_000);
    config.setWatchReconnectInterval(100);
    KubernetesClient connected = new KubernetesClientBuilder().withConfig(config).build();
    onClose(connected::close);
    return connected;
  }

  private void requireSimulation() {
    if (!simulated) {
      throw new IllegalStateException("a bare cluster simulates no kubelets");
    }
  }

  /** Runs an action when the cluster closes, before those that were added earlier. */
  synchronized void onClose(Runnable cleanup) {
    cleanups.push(cleanup);
  }

  private void deleteDirectory() {
    try (var files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot delete " + directory, e);
    }
  }

  private synchronized void release() {
    while (!cleanups.isEmpty()) {
      cleanups.pop().run();
    }
  }

  @Override
  public void close() {
    release();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException e) {
      // The JVM is already shutting down, and the hook finds nothing left to do.
    }
  }
}
