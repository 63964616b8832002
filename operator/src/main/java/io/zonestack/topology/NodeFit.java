package io.zonestack.topology;

import io.zonestack.api.Keys;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Why a cluster's nodes cannot hold a stack's copies in separate zones.
 *
 * @param reason one word, for a condition
 */
public record NodeFit(String reason, String message) {
  private static final int NAMED = 3;
  private static final int ZONES_NAMED = 32;

  /**
   * Checks the nodes, and returns nothing if they are enough.
   *
   * @param values the label values that ingesters are pinned to, or none
   * @param nodes the labels of each node that ingesters may run on
   */
  public static Optional<NodeFit> check(
      List<String> keys, List<String> values, int factor, Map<String, Map<String, String>> nodes) {
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    String named = String.join(", ", keys);
    Set<String> zones = new TreeSet<>();
    Set<String> blank = new TreeSet<>();
    Set<String> present = new TreeSet<>();
    Set<String> nodeless = new TreeSet<>(values);
    boolean anyHasKeys = false;
    for (Map.Entry<String, Map<String, String>> node : nodes.entrySet()) {
      if (!node.getValue().keySet().containsAll(keys)) {
        continue;
      }
      anyHasKeys = true;
      List<String> parts = keys.stream().map(node.getValue()::get).toList();
      present.add(Keys.zoneName(parts));
      if (!values.isEmpty() && Collections.disjoint(values, parts)) {
        continue;
      }
      parts.forEach(nodeless::remove);
      if (parts.contains("")) {
        blank.add(node.getKey());
      } else {
        zones.add(Keys.zoneName(parts));
      }
    }
    if (!anyHasKeys) {
      return misfit(
          "ZoneAwareNodesMissing",
          "no node that ingesters may run on has all of the labels %s; label the nodes, or correct spec.replication.zones"
              .formatted(named));
    }
    if (!blank.isEmpty()) {
      String some = blank.stream().limit(NAMED).collect(Collectors.joining(", "));
      return misfit(
          "ZoneAwareEmptyLabel",
          "node %s%s has an empty value for one of %s, and pods there get no zone; give it a value or remove the label"
              .formatted(some, blank.size() > NAMED ? " and others" : "", named));
    }
    if (!nodeless.isEmpty()) {
      return misfit(
          "InsufficientZones",
          "no node that ingesters may run on is in %s, and the cluster's zones are %s; add nodes there, or correct spec.replication.zones[].values"
              .formatted(
                  String.join(", ", nodeless),
                  present.stream().limit(ZONES_NAMED).collect(Collectors.joining(", "))));
    }
    if (zones.size() < factor) {
      return misfit(
          "InsufficientZones",
          "the nodes%s make %d zones %s, and the replication factor is %d; add nodes in more zones, or lower spec.replication.factor"
              .formatted(
                  values.isEmpty() ? "" : " of " + String.join(", ", values),
                  zones.size(),
                  zones,
                  factor));
    }
    return Optional.empty();
  }

  private static Optional<NodeFit> misfit(String reason, String message) {
    return Optional.of(new NodeFit(reason, message));
  }
}
