package io.zonestack.kube;

import io.fabric8.kubernetes.api.model.APIGroup;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds out which kinds an API server serves. It asks once for each API version and keeps the
 * answer, so make a new one for each command or reconcile.
 */
public final class ApiDiscovery {
  private final KubernetesClient client;
  private final Map<String, List<APIResource>> byApiVersion = new HashMap<>();

  public ApiDiscovery(KubernetesClient client) {
    this.client = client;
  }

  /** The names of the API groups. */
  public List<String> groups() {
    return client.getApiGroups().getGroups().stream().map(APIGroup::getName).toList();
  }

  /** Looks up a kind, such as {@code Deployment} in {@code apps/v1}. Empty if it is not served. */
  public Optional<Kind> find(String apiVersion, String kind) {
    return resources(apiVersion).stream()
        .filter(resource -> kind.equals(resource.getKind()) && !resource.getName().contains("/"))
        .findFirst()
        .map(found -> new Kind(apiVersion, kind, found.getName(), found.getNamespaced()));
  }

  /** Whether the kind has a subresource, such as {@code scale}. */
  public boolean hasSubresource(Kind kind, String subresource) {
    String name = kind.plural() + "/" + subresource;
    return resources(kind.apiVersion()).stream().map(APIResource::getName).anyMatch(name::equals);
  }

  private List<APIResource> resources(String apiVersion) {
    return byApiVersion.computeIfAbsent(
        apiVersion,
        unused -> {
          APIResourceList served = client.getApiResources(apiVersion);
          return served == null ? List.of() : served.getResources();
        });
  }
}
