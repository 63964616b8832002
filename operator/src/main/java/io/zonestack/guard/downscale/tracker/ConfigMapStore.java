package io.zonestack.guard.downscale.tracker;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one ConfigMap in each namespace, with a key for each zone. */
record ConfigMapStore(KubernetesClient client, String name) implements TrackerStore {
  @Override
  public String where(String namespace) {
    return "ConfigMap " + namespace + "/" + name;
  }

  @Override
  public Page load(String namespace) {
    ConfigMap seen = client.configMaps().inNamespace(namespace).withName(name).get();
    return new Page(
        seen == null ? Map.of() : seen.getData(), (key, json) -> put(namespace, seen, key, json));
  }

  private boolean put(String namespace, @Nullable ConfigMap seen, String key, String json) {
    var configMaps = client.configMaps().inNamespace(namespace);
    try {
      if (seen == null) {
        var first = new ConfigMapBuilder().withNewMetadata().withName(name).endMetadata();
        configMaps.resource(first.addToData(key, json).build()).create();
      } else {
        configMaps.resource(seen.edit().addToData(key, json).build()).update();
      }
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == 409 || (e.getCode() == 404 && seen != null)) {
        return false;
      }
      throw e;
    }
  }
}
