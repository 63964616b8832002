package io.zonestack.install;

import java.util.List;

/**
 * What differs between installs.
 *
 * @param namespace where the operator runs
 * @param image the operator's image
 * @param watchNamespaces where it acts; empty for every namespace
 * @param apiServerCidrs the only addresses that may call the webhooks; empty for no NetworkPolicy
 */
public record InstallSettings(
    String namespace, String image, List<String> watchNamespaces, List<String> apiServerCidrs) {
  public static final String DEFAULT_NAMESPACE = "zonestack-system";

  /** The name that the build gives the image. No registry serves it. */
  public static final String DEFAULT_IMAGE = "localhost/zonestack:" + Installation.VERSION;

  public InstallSettings {
    watchNamespaces = watchNamespaces.stream().distinct().sorted().toList();
    apiServerCidrs = List.copyOf(apiServerCidrs);
  }
}
