package io.zonestack.topology;

import io.zonestack.api.Keys;
import io.zonestack.topology.Resolution.Reason;
import io.zonestack.topology.Resolution.Unresolved;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out a zone from a node's labels. */
public final class Zones {
  private Zones() {}

  /** The keys in a pod's {@link Keys#ZONE_LABELS} annotation, in order. */
  public static List<String> keys(@Nullable String annotation) {
    return annotation == null
        ? List.of()
        : Arrays.stream(annotation.split(","))
            .map(String::strip)
            .filter(key -> !key.isEmpty())
            .toList();
  }

  /** The zone on a node, whose labels are null if there is no such node. */
  public static Resolution resolve(
      List<String> keys, String node, @Nullable Map<String, String> labels) {
    return resolve(keys, node, labels, AllowedLabels.ALL);
  }

  public static Resolution resolve(
      List<String> keys, String node, @Nullable Map<String, String> labels, AllowedLabels allowed) {
    if (keys.isEmpty()) {
      return new Unresolved(
          Reason.NO_KEYS,
          "the annotation %s names no node label; set it, for example to topology.kubernetes.io/zone"
              .formatted(Keys.ZONE_LABELS));
    }
    List<String> refused = keys.stream().filter(key -> !allowed.permits(key)).toList();
    if (!refused.isEmpty()) {
      return new Unresolved(Reason.KEY_NOT_ALLOWED, allowed.refusal(refused));
    }
    if (labels == null) {
      return new Unresolved(
          Reason.NO_NODE,
          "node %s does not exist, so its %s cannot be read yet".formatted(node, join(keys)));
    }
    List<String> missing = keys.stream().filter(key -> !labels.containsKey(key)).toList();
    List<String> empty = keys.stream().filter(key -> "".equals(labels.get(key))).toList();
    if (missing.isEmpty() && empty.isEmpty()) {
      return new Resolution.Zone(Keys.zoneName(keys.stream().map(labels::get).toList()));
    }
    List<String> faults = new ArrayList<>();
    if (!missing.isEmpty()) {
      faults.add("no label " + join(missing));
    }
    if (!empty.isEmpty()) {
      faults.add("an empty value for " + join(empty));
    }
    return new Unresolved(
        missing.isEmpty() ? Reason.LABEL_EMPTY : Reason.LABEL_MISSING,
        "node %s has %s; label the node, and the pod gets its zone"
            .formatted(node, String.join(" and ", faults)));
  }

  private static String join(List<String> keys) {
    return String.join(", ", keys);
  }
}
