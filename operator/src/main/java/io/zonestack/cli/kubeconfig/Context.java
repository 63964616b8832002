package io.zonestack.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.kube.Json;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The cluster, user and namespace that kubectl would choose: a kubeconfig's, or else the pod's. */
public final class Context {
  private static final Path SERVICE_ACCOUNT =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
  private static final String HOST = "KUBERNETES_SERVICE_HOST";
  private static final String PORT = "KUBERNETES_SERVICE_PORT";

  private final Cluster cluster;
  private final Entry user;
  private final String namespace;
  private final boolean inCluster;

  private Context(Cluster cluster, Entry user, String namespace, boolean inCluster) {
    this.cluster = cluster;
    this.user = user;
    this.namespace = namespace;
    this.inCluster = inCluster;
  }

  /** Takes the values of {@code --kubeconfig} and {@code --context}. */
  public static Context choose(@Nullable Path kubeconfig, @Nullable String name) {
    return choose(kubeconfig, name, System.getenv(), SERVICE_ACCOUNT);
  }

  static Context choose(
      @Nullable Path kubeconfig,
      @Nullable String name,
      Map<String, String> environment,
      Path serviceAccount) {
    KubeconfigFiles files = KubeconfigFiles.read(kubeconfig, environment);
    Optional<Entry> chosen =
        name == null
            ? files.currentContext().map(current -> files.follow("context", current))
            : files.find("context", name);
    if (chosen.isEmpty() && name != null) {
      throw new BadInputException(
          "--context: the kubeconfig has no context %s; see `kubectl config get-contexts`"
              .formatted(Text.quote(name)));
    }
    Optional<Entry> pod = pod(environment, serviceAccount);
    // In a pod, kubectl takes the pod's namespace even for a kubeconfig's context that has none.
    String namespace =
        chosen
            .map(context -> context.get("namespace").text())
            .filter(text -> !text.isEmpty())
            .or(() -> pod.map(own -> podNamespace(own, environment)))
            .orElse("default");
    if (chosen.isPresent()) {
      Entry cluster = files.follow("cluster", chosen.get().get("cluster"));
      Entry userName = chosen.get().get("user");
      Entry user = userName.isSet() ? files.follow("user", userName) : userName;
      return new Context(new Cluster(cluster, environment), user, namespace, false);
    }
    if (pod.isEmpty() || kubeconfig != null) {
      throw new BadInputException(
          "no cluster is chosen; pass --kubeconfig, set KUBECONFIG, or name a --context");
    }
    return new Context(new Cluster(pod.get(), environment), pod.get(), namespace, true);
  }

  /** Describes the pod's service account in a kubeconfig's fields, if this runs in a pod. */
  private static Optional<Entry> pod(Map<String, String> environment, Path serviceAccount) {
    String host = environment.getOrDefault(HOST, "");
    String port = environment.getOrDefault(PORT, "");
    Path token = serviceAccount.resolve("token");
    if (host.isEmpty() || port.isEmpty() || !Files.isRegularFile(token)) {
      return Optional.empty();
    }
    var fields =
        Json.object()
            .put("server", "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port)
            .put("certificate-authority", serviceAccount.resolve("ca.crt").toString())
            .put("tokenFile", token.toString())
            .put("namespace", serviceAccount.resolve("namespace").toString());
    return Optional.of(new Entry(serviceAccount, "pod", fields));
  }

  private static String podNamespace(Entry pod, Map<String, String> environment) {
    String named = environment.getOrDefault("POD_NAMESPACE", "");
    Entry file = pod.get("namespace");
    if (named.isEmpty() && Files.exists(file.path())) {
      named = new String(file.readFile(), UTF_8).strip();
    }
    return named.isEmpty() ? "default" : named;
  }

  public String namespace() {
    return namespace;
  }

  /** Returns whether the credentials are those of the pod that this runs in. */
  public boolean isInCluster() {
    return inCluster;
  }

  public boolean isOnLoopback() {
    return cluster.isOnLoopback();
  }

  /** Returns a new client, which the caller closes. This may run the user's exec plugin. */
  public KubernetesClient connect() {
    return new Connection(cluster, new User(user, cluster), namespace).open();
  }
}
