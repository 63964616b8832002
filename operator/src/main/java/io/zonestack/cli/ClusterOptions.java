package io.zonestack.cli;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.cli.kubeconfig.Context;
import io.zonestack.kube.Rest;
import java.nio.file.Path;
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

  private @Nullable Context chosen;

  /** Returns a new client, which the caller closes. */
  KubernetesClient connect() {
    return chosen().connect();
  }

  /** Returns the namespace of {@code -n}, or else the context's. */
  String namespace() {
    return explicitNamespace()
        .orElseGet(
            () -> FlagValues.checkNamespace("the context's namespace", chosen().namespace()));
  }

  /** Returns the namespace of {@code -n}, if given, without reading a kubeconfig. */
  Optional<String> explicitNamespace() {
    return Optional.ofNullable(namespace)
        .map(name -> FlagValues.checkNamespace("--namespace", name));
  }

  /** Returns whether the credentials are those of the pod that this runs in. */
  boolean isInCluster() {
    return chosen().isInCluster();
  }

  boolean isOnLoopback() {
    return chosen().isOnLoopback();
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

  private Context chosen() {
    if (chosen == null) {
      chosen = Context.choose(kubeconfig, context);
    }
    return chosen;
  }
}
