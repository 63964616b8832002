package io.zonestack.kube;

import java.util.Set;

/**
 * The namespaces that the operator works in.
 *
 * @param home the namespace that it runs in
 * @param watched the namespaces that it serves; empty means all of them
 */
public record Scope(String home, Set<String> watched) {
  public Scope {
    watched = Set.copyOf(watched);
  }

  public boolean isClusterWide() {
    return watched.isEmpty();
  }

  public boolean covers(String namespace) {
    return watched.isEmpty() || watched.contains(namespace);
  }
}
