package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Replication;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Findings;
import io.zonestack.validation.Syntax;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A stack's replication.
 *
 * @param maxSkews the skew allowed for each topology key, in the keys' order
 * @param pinnedKey the key that has values, if one does
 * @param values that key's values, sorted, so that their order in the spec means nothing
 * @deprecated This is an internal part of a {@link Plan}, and was public by accident. Read the
 *     rendered objects instead.
 */
@Deprecated
public record ZonePlan(
    int factor, Map<String, Integer> maxSkews, @Nullable String pinnedKey, List<String> values) {
  private static final String PATH = "spec.replication";

  /** The fewest ingesters that a stack may have: one for each copy, and one in each listed zone. */
  int leastIngesters() {
    return Math.max(factor, values.size());
  }

  static ZonePlan of(@Nullable Replication given, ZoneStackSpec.StackSize size, Findings findings) {
    Replication replication = Binder.orEmpty(given, Replication.class);
    // After a bad factor, go on with 1, which causes no further problems.
    int factor =
        requireNonNullElse(
            replication.factor(),
            size == ZoneStackSpec.StackSize.DEMO || findings.has(PATH + ".factor") ? 1 : 3);
    if (factor == 2) {
      findings.warning(
          PATH + ".factor",
          "with 2, a write needs both copies, so one lost zone or ingester fails writes; use 3");
    }
    Map<String, Integer> maxSkews = new LinkedHashMap<>();
    String pinnedKey = null;
    List<String> values = List.of();
    List<Replication.Zone> zones = requireNonNullElse(replication.zones(), List.of());
    for (int i = 0; i < zones.size(); i++) {
      Replication.Zone zone = zones.get(i);
      String path = PATH + ".zones[" + i + "]";
      String key = requireNonNullElse(zone.topologyKey(), "");
      Syntax.LABEL_KEY.check(key, path + ".topologyKey", findings);
      if (maxSkews.put(key, requireNonNullElse(zone.maxSkew(), 1)) != null) {
        findings.problem(
            path + ".topologyKey", Text.quote(key) + " is repeated; list each key once");
      }
      if (zone.values() == null || zone.values().isEmpty()) {
        continue;
      }
      List<String> checked = values(zone.values(), factor, path + ".values", findings);
      if (pinnedKey == null) {
        pinnedKey = key;
        values = checked;
      } else {
        findings.problem(
            path + ".values",
            "only one key may have values, and " + Text.quote(pinnedKey) + " has them");
      }
    }
    return new ZonePlan(factor, Collections.unmodifiableMap(maxSkews), pinnedKey, values);
  }

  private static List<String> values(
      List<String> given, int factor, String path, Findings findings) {
    Set<String> values = new TreeSet<>();
    for (int i = 0; i < given.size(); i++) {
      String at = path + "[" + i + "]";
      Syntax.DNS_LABEL.check(given.get(i), at, findings);
      if (!values.add(given.get(i))) {
        findings.problem(at, Text.quote(given.get(i)) + " is repeated; list each value once");
      }
    }
    if (values.size() < factor) {
      findings.problem(
          path,
          "lists fewer zones (%d) than the replication factor (%d); add zones or lower the factor"
              .formatted(values.size(), factor));
    }
    return List.copyOf(values);
  }
}
