package io.zonestack.topology;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says which zone each ordinal of one StatefulSet is in, whether or not it has a pod. The guards
 * and a stack's status both ask here, so that they agree on where a missing ingester belongs.
 */
public final class OrdinalZones {
  private final boolean pinned;
  private final @Nullable String templateZone;
  private final Map<String, String> lastZones;
  private final Map<String, String> podZones = new HashMap<>();

  /**
   * Starts with no pods.
   *
   * @param pinned whether all of the set's pods are in one zone
   * @param templateZone the zone annotation of the set's pod template, if it has one
   * @param lastZones where each ordinal last ran, by pod name, as the guards' ledger has it
   */
  public OrdinalZones(
      boolean pinned, @Nullable String templateZone, Map<String, String> lastZones) {
    this.pinned = pinned;
    this.templateZone = templateZone;
    this.lastZones = lastZones;
  }

  /** Adds a pod of the set, with its zone annotation if it has one. */
  public void addPod(String pod, @Nullable String annotation) {
    String zone = annotation != null ? annotation : lastZones.get(pod);
    if (zone != null) {
      podZones.put(pod, zone);
    }
  }

  /**
   * The first that is known of: the pod's annotation, the zone where the ordinal last ran, the
   * template's zone, the zone that all pods of a pinned set share, and the zone of its volume.
   */
  public Optional<String> zoneOf(String pod, Supplier<Optional<String>> volumeZone) {
    return Optional.ofNullable(podZones.getOrDefault(pod, lastZones.get(pod)))
        .or(() -> Optional.ofNullable(templateZone))
        .or(this::sharedZone)
        .or(volumeZone);
  }

  private Optional<String> sharedZone() {
    Set<String> zones = Set.copyOf(podZones.values());
    return pinned && zones.size() == 1 ? zones.stream().findAny() : Optional.empty();
  }
}
