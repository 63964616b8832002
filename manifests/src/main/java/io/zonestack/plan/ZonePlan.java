package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Replication;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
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
 * @param keepTrafficInZone whether clients are routed to pods in their own zone
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record ZonePlan(
    int factor,
    Map<String, Integer> maxSkews,
    @Nullable String pinnedKey,
    List<String> values,
    boolean keepTrafficInZone) {
  /** The constructor of 0.1.0, which lets traffic cross zones. */
  public ZonePlan(
      int factor, Map<String, Integer> maxSkews, @Nullable String pinnedKey, List<String> values) {
    this(factor, maxSkews, pinnedKey, values, false);
  }

  static ZonePlan of(
      @Nullable Replication given,
      ZoneStackSpec.StackSize size,
      TemplateRevision revision,
      Field field) {
    Replication replication = Binder.orEmpty(given, Replication.class);
    Field copies = field.get("factor");
    // After a bad factor, go on with 1, which causes no further problems.
    int byDefault = size == ZoneStackSpec.StackSize.DEMO || copies.hasProblem() ? 1 : 3;
    int factor = requireNonNullElse(replication.factor(), byDefault);
    Map<String, Integer> maxSkews = new LinkedHashMap<>();
    String pinnedKey = null;
    List<String> values = List.of();
    List<Replication.Zone> zones = requireNonNullElse(replication.zones(), List.of());
    for (int i = 0; i < zones.size(); i++) {
      Replication.Zone zone = zones.get(i);
      Field entry = field.get("zones").get(i);
      String key = requireNonNullElse(zone.topologyKey(), "");
      Syntax.LABEL_KEY.check(key, entry.get("topologyKey"));
      if (maxSkews.put(key, requireNonNullElse(zone.maxSkew(), 1)) != null) {
        entry.get("topologyKey").refuse(key, "is repeated; list each key once");
      }
      if (zone.values() == null || zone.values().isEmpty()) {
        continue;
      }
      Field list = entry.get("values");
      List<String> checked = values(list, factor);
      if (pinnedKey == null) {
        pinnedKey = key;
        values = checked;
      } else {
        list.problem("only one key may have values, and " + Text.quote(pinnedKey) + " has them");
      }
    }
    boolean inZone =
        requireNonNullElse(
            replication.keepTrafficInZone(),
            !zones.isEmpty() && revision.atLeast(TemplateRevision.V2));
    return new ZonePlan(factor, Collections.unmodifiableMap(maxSkews), pinnedKey, values, inZone);
  }

  private static List<String> values(Field list, int factor) {
    Set<String> values = new TreeSet<>();
    for (Field value : list.items()) {
      Syntax.DNS_LABEL.check(value.text(), value);
      if (!values.add(value.text())) {
        value.refuse(value.text(), "is repeated; list each value once");
      }
    }
    if (values.size() < factor) {
      list.problem(
          "lists fewer zones (%d) than the replication factor (%d); add zones or lower the factor"
              .formatted(values.size(), factor));
    }
    return List.copyOf(values);
  }
}
