package io.zonestack.zonelabel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTermBuilder;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Fits the spread constraints of a stack's pod to its volume. One template cannot serve both a pod
 * that is about to bind its volume for good, and a pod that must return to the volume that it has.
 */
final class SpreadConstraints {
  private static final String ZONE_LABEL = "topology.kubernetes.io/zone";

  private SpreadConstraints() {}

  /** The volume has chosen the place, so a constraint could only keep the pod from returning. */
  static ArrayNode forBoundVolume(ArrayNode constraints) {
    ArrayNode relaxed = constraints.deepCopy();
    relaxed.forEach(
        constraint ->
            ((ObjectNode) constraint)
                .put("whenUnsatisfiable", "ScheduleAnyway")
                .remove("minDomains"));
    return relaxed;
  }

  /**
   * A new ingester waits until there are as many zones as copies, and does not wait for a zone in
   * which it could never run.
   */
  static ArrayNode forNewVolume(
      ArrayNode constraints, int ordinal, int factor, Collection<Map<String, String>> nodes) {
    ArrayNode strict = constraints.deepCopy();
    Optional<String> key = keyOfZones(constraints.findValuesAsText("topologyKey"), factor, nodes);
    for (JsonNode each : strict) {
      if (each instanceof ObjectNode constraint && key.isPresent()) {
        constraint.put("nodeTaintsPolicy", "Honor");
        if (key.get().equals(constraint.path("topologyKey").asText())) {
          // A wider skew would let the first pods, which must cover the zones, share one.
          constraint
              .put("minDomains", factor)
              .put("maxSkew", ordinal < factor ? 1 : constraint.path("maxSkew").asInt());
        }
      }
    }
    return strict;
  }

  /** A node whose zone label is empty would count as one more zone, and keep the volume. */
  static NodeSelector nodesWithAZone(ArrayNode constraints) {
    var term = new NodeSelectorTermBuilder();
    for (String key : constraints.findValuesAsText("topologyKey")) {
      term.addToMatchExpressions(new NodeSelectorRequirement(key, "NotIn", List.of("")));
    }
    return new NodeSelector(List.of(term.build()));
  }

  /**
   * The key that must have as many values as there are copies: the one that has the most now, or
   * among equals the standard zone label, or else the last. There is none if the zones are enough
   * only as combinations of several keys.
   */
  private static Optional<String> keyOfZones(
      List<String> keys, int factor, Collection<Map<String, String>> nodes) {
    ToLongFunction<List<String>> domains =
        some ->
            nodes.stream()
                .filter(labels -> labels.keySet().containsAll(keys))
                .map(labels -> some.stream().map(labels::get).toList())
                .distinct()
                .count();
    return keys.stream()
        .max(
            Comparator.<String>comparingLong(key -> domains.applyAsLong(List.of(key)))
                .thenComparing(ZONE_LABEL::equals)
                .thenComparing(keys::indexOf))
        .filter(
            key ->
                domains.applyAsLong(List.of(key)) >= factor || domains.applyAsLong(keys) < factor);
  }
}
