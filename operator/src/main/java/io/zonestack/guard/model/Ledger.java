package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The record that all operator replicas share about one group. Every change to it is a
 * compare-and-set, which puts the replicas' decisions in one order.
 *
 * @param zones each ingester's last zone by pod name, since a missing or Pending pod has none
 * @param ran by pod name: true once the ordinal has run, false after it has left cleanly
 * @param unrecorded the times of downscales not yet written to the zone tracker, by its key
 * @param downscaleHold why the operator's own downscale waits; it is only ever displayed
 * @param claims by pod name: the UID of the claim on which each ingester has run
 * @param losses the lost volumes whose lines or ring entries are not dealt with yet
 * @param syncedAt when queries will find what the last removed ingester flushed; null once they do
 */
public record Ledger(
    List<Reservation> reservations,
    Map<String, String> zones,
    Map<String, Boolean> ran,
    Map<String, Instant> unrecorded,
    @Nullable Hold downscaleHold,
    Map<String, String> claims,
    List<Loss> losses,
    @Nullable Instant syncedAt) {

  public static final Ledger EMPTY =
      new Ledger(List.of(), Map.of(), Map.of(), Map.of(), null, Map.of(), List.of(), null);

  public Ledger {
    reservations = List.copyOf(reservations);
    zones = Map.copyOf(zones);
    ran = Map.copyOf(ran);
    unrecorded = Map.copyOf(unrecorded);
    claims = Map.copyOf(claims);
    losses = List.copyOf(losses);
  }

  /** Whether losing this ledger could let a second zone go down, or a line's last copy. */
  public boolean inUse() {
    return !reservations.isEmpty() || !unrecorded.isEmpty() || !losses.isEmpty();
  }

  public List<Reservation> reservations(Reservation.Purpose purpose) {
    return reservations.stream().filter(reserved -> reserved.purpose() == purpose).toList();
  }

  public boolean hasDownscale() {
    return reservations.stream().anyMatch(reserved -> reserved.purpose().isDownscale());
  }

  public Ledger withDownscaleHold(@Nullable Hold hold) {
    return new Ledger(reservations, zones, ran, unrecorded, hold, claims, losses, syncedAt);
  }

  /** Drops a time that the zone tracker now has, unless a later one has replaced it. */
  public Ledger recorded(String key, Instant time) {
    var rest = new HashMap<>(unrecorded);
    rest.remove(key, time);
    return new Ledger(reservations, zones, ran, rest, downscaleHold, claims, losses, syncedAt);
  }

  /** Drops those of the given reservations that are unchanged. */
  public Ledger release(Collection<Reservation> done) {
    var kept = new ArrayList<>(reservations);
    var inUse = new HashMap<>(claims);
    var history = new HashMap<>(ran);
    for (Reservation reservation : done) {
      if (kept.remove(reservation) && reservation.purpose() == Reservation.Purpose.LEAVING) {
        history.put(reservation.pod().toString(), false);
        inUse.remove(reservation.pod().toString());
      }
    }
    return new Ledger(kept, zones, history, unrecorded, downscaleHold, inUse, losses, syncedAt);
  }

  /**
   * Records the zones of these pods, and that they have run and on which claims. A cached group
   * will do.
   */
  public Ledger remember(Group group) {
    var lastZones = new HashMap<>(zones);
    var history = new HashMap<>(ran);
    for (PodSnapshot pod : group.pods()) {
      if (group.id().isStack() && pod.zone() != null) {
        lastZones.put(pod.name(), pod.zone());
      }
      if (group.wants(pod.id()) && pod.started()) {
        history.put(pod.name(), true);
      }
    }
    var inUse = new HashMap<>(claims);
    group
        .claims()
        .forEach(
            (pod, uid) -> {
              if (history.getOrDefault(pod, false)) {
                inUse.putIfAbsent(pod, uid);
              }
            });
    return new Ledger(
        reservations, lastZones, history, unrecorded, downscaleHold, inUse, losses, syncedAt);
  }

  /** The sets that have had a running pod in this group. */
  public Set<String> knownSets() {
    return ran.keySet().stream()
        .flatMap(pod -> PodName.parse(pod).stream())
        .map(PodName::set)
        .collect(Collectors.toSet());
  }

  /**
   * Forgets that an ordinal left cleanly if its set wants it again. A new leader calls this,
   * because such an ordinal may have run while no operator was watching.
   */
  public Ledger afterWatchGap(Group group) {
    var history = new HashMap<>(ran);
    ran.keySet().stream()
        .filter(pod -> PodName.parse(pod).filter(group::wants).isPresent())
        .forEach(pod -> history.remove(pod, false));
    return new Ledger(
        reservations, zones, history, unrecorded, downscaleHold, claims, losses, syncedAt);
  }

  /** Adds reservations. Each replaces any that its pod has for the same action. */
  public Ledger reserve(Collection<Reservation> added) {
    var all = new ArrayList<>(reservations);
    all.removeIf(reserved -> added.stream().anyMatch(reserved::isSamePodAndAction));
    all.addAll(added);
    return new Ledger(all, zones, ran, unrecorded, downscaleHold, claims, losses, syncedAt);
  }

  public Ledger withLosses(List<Loss> all) {
    return new Ledger(reservations, zones, ran, unrecorded, downscaleHold, claims, all, syncedAt);
  }

  /** Whether an ingester of this set is still on its way out, or its downscale is not on record. */
  public boolean isDownscaling(String set) {
    return reservations.stream().anyMatch(reserved -> reserved.pod().set().equals(set))
        || unrecorded.keySet().stream()
            .anyMatch(key -> key.equals(set) || key.startsWith(set + "."));
  }

  public Ledger withSyncedAt(@Nullable Instant time) {
    return new Ledger(reservations, zones, ran, unrecorded, downscaleHold, claims, losses, time);
  }
}
