package io.zonestack.install;

import io.zonestack.plan.Environment;
import io.zonestack.stack.GatewayAuthorizer;
import java.util.List;

/**
 * What differs between installs.
 *
 * @param namespace where the operator runs
 * @param image the operator's image
 * @param watchNamespaces where it acts; empty for every namespace
 * @param apiServerCidrs the only addresses that may call the webhooks; empty for no NetworkPolicy
 * @param tokenReviewNamespaces where gateways are given the right to review tokens
 */
public record InstallSettings(
    String namespace,
    String image,
    List<String> watchNamespaces,
    List<String> apiServerCidrs,
    List<String> tokenReviewNamespaces) {
  public static final String DEFAULT_NAMESPACE = Environment.DEFAULT_OPERATOR_NAMESPACE;

  /** The name that the build gives the image. No registry serves it. */
  public static final String DEFAULT_IMAGE = Environment.DEFAULT_GATEWAY_IMAGE;

  public InstallSettings {
    watchNamespaces = watchNamespaces.stream().distinct().sorted().toList();
    apiServerCidrs = List.copyOf(apiServerCidrs);
    tokenReviewNamespaces = tokenReviewNamespaces.stream().sorted().toList();
  }

  /** An install with the default namespaces for token reviews. */
  public InstallSettings(
      String namespace, String image, List<String> watchNamespaces, List<String> apiServerCidrs) {
    this(
        namespace,
        image,
        watchNamespaces,
        apiServerCidrs,
        List.of(GatewayAuthorizer.DEFAULT_NAMESPACES.split(",", -1)));
  }
}
