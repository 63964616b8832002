package io.zonestack.cli;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Clients;
import io.zonestack.kube.Rest;
import io.zonestack.plan.BadInputException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster and namespace a command means, chosen as kubectl would. */
final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig to use. Default: KUBECONFIG, then ~/.kube/config.")
  private @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context.")
  private @Nullable String context;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NS",
      description = "The namespace. Default: the context's.")
  private @Nullable String namespace;

  private @Nullable Config config;

  /** Returns a new client, which the caller closes. */
  KubernetesClient connect() {
    Config loaded = config();
    try {
      // The client would report a malformed address only on its first call, and as a bug.
      var unused = URI.create(loaded.getMasterUrl());
      return Clients.create(loaded);
    } catch (IllegalArgumentException | KubernetesClientException e) {
      throw new BadInputException(
          "cannot use the kubeconfig's server address, proxy, certificates or key; check them with `kubectl config view`");
    }
  }

  /** Returns the namespace of {@code -n}, or else the context's. */
  String namespace() {
    return explicitNamespace()
        .orElseGet(() -> requireNonNullElse(config().getNamespace(), "default"));
  }

  /** Returns the namespace of {@code -n}, if given, without reading a kubeconfig. */
  Optional<String> explicitNamespace() {
    return Optional.ofNullable(namespace)
        .map(name -> FlagValues.checkNamespace("--namespace", name));
  }

  /** Returns whether the credentials are those of the pod that this runs in. */
  boolean isInCluster() {
    return config().getCurrentContext() == null;
  }

  boolean isOnLoopback() {
    return isLoopback(config());
  }

  /** Explains a failed API call to someone at a terminal. */
  static String explain(KubernetesClientException failure) {
    if (failure.getCode() == 401) {
      return "the API server rejected the kubeconfig's credentials; log in again";
    }
    if (failure.getCode() > 0) {
      return Rest.messageOf(failure);
    }
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return "cannot reach the API server ("
        + requireNonNullElse(cause.getMessage(), "no connection")
        + "); check that it is up, and --kubeconfig and --context";
  }

  private Config config() {
    if (config == null) {
      config = load();
    }
    return config;
  }

  private Config load() {
    if (kubeconfig != null && !(Files.isRegularFile(kubeconfig) && Files.isReadable(kubeconfig))) {
      throw new BadInputException("--kubeconfig: " + kubeconfig + " is no readable file");
    }
    Clients.prepareKubeconfigParser();
    Config loaded;
    try {
      loaded =
          kubeconfig == null
              ? Config.autoConfigure(context)
              : Config.fromKubeconfig(context, kubeconfig.toFile());
    } catch (RuntimeException e) {
      // Do not print the parser's message: it quotes the file, which holds credentials.
      String files =
          Objects.toString(kubeconfig, String.join(", ", Config.getKubeconfigFilenames()));
      throw new BadInputException(
          files + " is no valid kubeconfig; check it with `kubectl config view`");
    }
    NamedContext chosen = loaded.getCurrentContext();
    if (context != null && (chosen == null || !context.equals(chosen.getName()))) {
      throw new BadInputException(
          "--context: the kubeconfig has no context \"%s\"; see `kubectl config get-contexts`"
              .formatted(context));
    }
    if (chosen == null
        && (kubeconfig != null || System.getenv("KUBERNETES_SERVICE_HOST") == null)) {
      throw new BadInputException(
          "no cluster is chosen; pass --kubeconfig, set KUBECONFIG, or name a --context");
    }
    if (chosen != null
        && loaded.getMasterUrl().startsWith("https://kubernetes.default.svc/")
        && loaded.getCaCertFile() == null
        && loaded.getCaCertData() == null) {
      throw new BadInputException(
          "the context \"%s\" names no cluster of the kubeconfig; check it with `kubectl config view`"
              .formatted(chosen.getName()));
    }
    if (isLoopback(loaded)) {
      // Like kubectl, do not send calls to loopback through a proxy from the environment.
      loaded.setNoProxy(new String[] {"localhost", "127.0.0.1"});
    }
    return loaded;
  }

  private static boolean isLoopback(Config config) {
    return config.getMasterUrl().matches("https?://(localhost|127\\.[0-9.]+|\\[::1])([:/].*)?");
  }
}
