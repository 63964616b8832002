package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Keys;

/** One recorded state of a pod or a StatefulSet. A missing value, such as the node, is empty. */
sealed interface ObjectState {
  /** The label whose value a rollout changes. */
  String RELEASE = "release";

  /** The resource version, which is etcd's revision and so orders states across kinds. */
  long version();

  enum Phase {
    UNREADY,
    READY,
    TERMINATING,
    GONE
  }

  /**
   * A pod's state. {@code evicted} means that it has the condition which the API server sets just
   * before it deletes a pod for an eviction.
   */
  record PodState(
      long version,
      ObjectKey key,
      String uid,
      String component,
      String release,
      String node,
      boolean zoneAware,
      String zone,
      boolean evicted,
      Phase phase)
      implements ObjectState {
    static PodState of(JsonNode pod, boolean gone) {
      JsonNode metadata = pod.path("metadata");
      return new PodState(
          metadata.path("resourceVersion").asLong(),
          ObjectKey.of(pod),
          metadata.path("uid").asText(),
          metadata.path("labels").path(Keys.COMPONENT).asText(),
          metadata.path("labels").path(RELEASE).asText(),
          pod.at("/spec/nodeName").asText(),
          metadata.path("labels").has(Keys.ZONE_AWARE),
          metadata.path("annotations").path(Keys.ZONE).asText(),
          pod.at("/status/conditions")
              .valueStream()
              .anyMatch(it -> it.path("reason").asText().equals("EvictionByEvictionAPI")),
          gone
              ? Phase.GONE
              : metadata.has("deletionTimestamp")
                  ? Phase.TERMINATING
                  : isReady(pod) ? Phase.READY : Phase.UNREADY);
    }

    boolean isBoundWithoutZone() {
      return zoneAware && !node.isEmpty() && zone.isEmpty();
    }

    boolean isDeleted() {
      return phase == Phase.TERMINATING || phase == Phase.GONE;
    }

    boolean isIngester() {
      return component.equals("ingester");
    }
  }

  record SetState(long version, ObjectKey key, int replicas, String release)
      implements ObjectState {
    static SetState of(JsonNode set) {
      return new SetState(
          set.at("/metadata/resourceVersion").asLong(),
          ObjectKey.of(set),
          set.at("/spec/replicas").asInt(),
          set.at("/spec/template/metadata/labels").path(RELEASE).asText());
    }
  }

  /** Whether a pod's or a stack's Ready condition is true. */
  static boolean isReady(JsonNode object) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals("Ready"))
        .anyMatch(condition -> condition.path("status").asText().equals("True"));
  }
}
