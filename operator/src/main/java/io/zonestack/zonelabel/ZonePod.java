package io.zonestack.zonelabel;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Keys;

/**
 * What the cache keeps of a zone-aware pod. All strings but the UID are interned, to save memory.
 *
 * @param node empty until the pod is bound
 * @param keys the annotation that lists the node labels to copy
 * @param zone empty until the pod has one
 * @param zoneIsBlank whether the zone annotation is there but empty
 * @param ended whether the pod is being deleted or has finished
 */
record ZonePod(
    String uid, String node, String keys, String zone, boolean zoneIsBlank, boolean ended) {
  /** The JSON pointer of the zone annotation. */
  static final String ZONE_POINTER = "/metadata/annotations/" + Keys.ZONE.replace("/", "~1");

  static ZonePod of(JsonNode pod) {
    JsonNode metadata = pod.path("metadata");
    JsonNode annotations = metadata.path("annotations");
    String phase = pod.path("status").path("phase").asText();
    return new ZonePod(
        metadata.path("uid").asText(),
        pod.path("spec").path("nodeName").asText("").intern(),
        annotations.path(Keys.ZONE_LABELS).asText("").intern(),
        annotations.path(Keys.ZONE).asText("").intern(),
        "".equals(annotations.path(Keys.ZONE).textValue()),
        metadata.has("deletionTimestamp") || phase.equals("Succeeded") || phase.equals("Failed"));
  }

  boolean isBound() {
    return !node.isEmpty();
  }
}
