package io.zonestack.guard.downscale.tracker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import java.util.Map;
import java.util.Optional;

/** One ConfigMap in each namespace, with a key for each zone. */
record ConfigMapStore(Rest rest, String name) implements Store {
  @Override
  public String where(String namespace) {
    return "ConfigMap " + namespace + "/" + name;
  }

  @Override
  public Page load(String namespace) throws ZoneTrackerException {
    Key object = new Key(namespace, name);
    Optional<ObjectNode> seen;
    try {
      seen = rest.get(Kind.CONFIG_MAP, object);
    } catch (KubernetesClientException e) {
      throw ZoneTrackerException.unreachable(where(namespace), Rest.messageOf(e), e);
    }
    return new Page() {
      @Override
      public Map<String, String> entries() {
        return seen.map(configMap -> Json.strings(configMap.path("data"))).orElse(Map.of());
      }

      @Override
      public boolean put(String key, String json) throws ZoneTrackerException {
        ObjectNode next = seen.map(ObjectNode::deepCopy).orElse(Kind.CONFIG_MAP.skeleton(object));
        next.withObjectProperty("data").put(key, json);
        try {
          if (seen.isEmpty()) {
            rest.create(Kind.CONFIG_MAP, next);
          } else {
            rest.update(Kind.CONFIG_MAP, next);
          }
          return true;
        } catch (KubernetesClientException e) {
          if (e.getCode() == 409 || (e.getCode() == 404 && seen.isPresent())) {
            return false;
          }
          throw ZoneTrackerException.unreachable(where(namespace), Rest.messageOf(e), e);
        }
      }
    };
  }
}
