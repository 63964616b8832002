package io.zonestack.zonelabel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Narrows a pod's required node affinity. */
final class NodeSelectors {
  private static final String TERMS = "nodeSelectorTerms";

  private NodeSelectors() {}

  /**
   * Changes a pod's affinity so that a node must match {@code selector} too. A node needs to match
   * only one term, so each of the pod's terms is joined with each of the selector's.
   */
  static void require(ObjectNode affinity, JsonNode selector) {
    ObjectNode required =
        affinity.withObject("/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution");
    JsonNode own =
        required.has(TERMS) ? required.get(TERMS) : required.arrayNode().add(required.objectNode());
    ArrayNode joined = required.putArray(TERMS);
    for (JsonNode ownTerm : own) {
      for (JsonNode term : selector.path(TERMS)) {
        ObjectNode both = ownTerm.deepCopy();
        term.forEachEntry((list, entries) -> entries.forEach(both.withArrayProperty(list)::add));
        joined.add(both);
      }
    }
  }
}
