package io.zonestack.guard.model;

import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Confirms reservations and lets them lapse.
 *
 * <p>A reservation ends on evidence in the sets and pods, so these must have been read after the
 * ledger, and not from a cache. Whoever then reads the new ledger sees that evidence too.
 */
final class ReservationResolver {
  private final Group group;
  private final Instant now;
  private final Map<String, PodSnapshot> pods;
  private final Map<String, Instant> unrecorded;
  private final Map<String, Boolean> ran;

  private ReservationResolver(Group group, Ledger ledger, Instant now) {
    this.group = group;
    this.now = now;
    this.pods = group.podsByName();
    this.unrecorded = new HashMap<>(ledger.unrecorded());
    this.ran = new HashMap<>(ledger.ran());
  }

  static Ledger settle(Group group, Ledger stored, Instant now) {
    if (group.sets().isEmpty() && group.pods().isEmpty()) {
      return Ledger.EMPTY;
    }
    Ledger ledger = stored.remember(group);
    var settlement = new ReservationResolver(group, ledger, now);
    var kept = new ArrayList<Reservation>();
    ledger.reservations().forEach(held -> settlement.settle(held).ifPresent(kept::add));
    var zones = new HashMap<>(ledger.zones());
    zones.keySet().removeIf(settlement::forgotten);
    settlement.ran.keySet().removeIf(settlement::forgotten);
    return new Ledger(kept, zones, settlement.ran, settlement.unrecorded, ledger.downscaleHold());
  }

  /** An absent set that has left pods behind may be created again. */
  private boolean hasPods(String set) {
    return group.pods().stream().anyMatch(pod -> pod.id().set().equals(set));
  }

  private boolean forgotten(String pod) {
    return !pods.containsKey(pod)
        && PodName.parse(pod).flatMap(id -> group.set(id.set())).isEmpty();
  }

  private Optional<Reservation> settle(Reservation held) {
    PodSnapshot pod = pods.get(held.pod().toString());
    boolean untouched = pod != null && held.isFor(pod) && !pod.terminating();
    return switch (held.purpose()) {
      case ROLLOUT ->
          keepIf(held, pod != null && untouched && pod.version().equals(held.version()));
      case EVICTION ->
          keepIf(
              held,
              held.repeated()
                  ? !held.expired(now) || (untouched && now.isBefore(held.rested()))
                  : !held.expired(now) && untouched);
      case PREPARING, PREPARED, LEAVING, UNDOING ->
          group
              .set(held.pod().set())
              .map(set -> downscale(held, set, pod, untouched))
              .orElseGet(() -> keepIf(held, hasPods(held.pod().set())));
    };
  }

  private Optional<Reservation> downscale(
      Reservation held, GuardedSet set, @Nullable PodSnapshot pod, boolean untouched) {
    if (!set.ordinals().contains(held.pod().ordinal())) {
      return committed(held, set, pod);
    }
    return switch (held.purpose()) {
      // Raised again: the StatefulSet controller may still act on the lower count that it saw.
      case LEAVING ->
          keepIf(held.at(Purpose.PREPARED, now.plus(Reservation.DOWNSCALE_LIFE)), untouched);
      case UNDOING -> keepIf(held, untouched);
      default ->
          (held.expired(now) || !untouched) && !set.version().equals(held.version())
              ? lapsed(held, set, untouched)
              : Optional.of(held);
    };
  }

  private Optional<Reservation> lapsed(Reservation held, GuardedSet set, boolean untouched) {
    if (!untouched && held.purpose() == Purpose.PREPARED) {
      // The set may have been lowered and raised again while nobody was looking.
      unrecorded.put(History.key(set, held.zone()), now);
    }
    return keepIf(
        held.at(Purpose.UNDOING, held.until()), untouched && set.settings().prepare() != null);
  }

  private Optional<Reservation> committed(
      Reservation held, GuardedSet set, @Nullable PodSnapshot pod) {
    if (held.purpose() != Purpose.LEAVING) {
      unrecorded.put(History.key(set, held.zone()), now);
    }
    if (pod == null && !group.isStack()) {
      ran.put(held.pod().toString(), false);
      return Optional.empty();
    }
    return Optional.of(held.at(Purpose.LEAVING, held.until()));
  }

  private static Optional<Reservation> keepIf(Reservation held, boolean keep) {
    return keep ? Optional.of(held) : Optional.empty();
  }
}
