package io.zonestack.guard.policy;

import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings a stored ledger up to date: keeps, advances or drops each reservation by what the sets and
 * pods now show. docs/disruptions.md has the state diagram.
 *
 * <p>A reservation covers the time between allowing a write and seeing its effect. It may end only
 * once the effect shows, so that the pod counts as down anyway, or once the write can no longer
 * commit. For example, a rollout reserves pod a-0 at resource version 7 and deletes it on that
 * condition. At any other version, the delete has either happened or will fail.
 *
 * <p>The sets and pods must therefore be read after the ledger, and from the API server. Whoever
 * reads the resulting ledger later then sees at least the same evidence.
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
    this.pods = group.pods().stream().collect(Collectors.toMap(PodSnapshot::name, pod -> pod));
    this.unrecorded = new HashMap<>(ledger.unrecorded());
    this.ran = new HashMap<>(ledger.ran());
  }

  static Ledger resolve(Group group, Ledger stored, Instant now) {
    if (group.sets().isEmpty() && group.pods().isEmpty()) {
      return Ledger.EMPTY;
    }
    Ledger ledger = LostVolumes.notice(group, stored, now).remember(group);
    var resolver = new ReservationResolver(group, ledger, now);
    var kept = new ArrayList<Reservation>();
    ledger.reservations().forEach(reserved -> resolver.resolve(reserved).ifPresent(kept::add));
    var zones = new HashMap<>(ledger.zones());
    zones.keySet().removeIf(resolver::forgotten);
    resolver.ran.keySet().removeIf(resolver::forgotten);
    return new Ledger(
        kept,
        zones,
        resolver.ran,
        resolver.unrecorded,
        ledger.downscaleHold(),
        ledger.claims(),
        ledger.losses(),
        Optional.ofNullable(ledger.syncedAt()).filter(now::isBefore).orElse(null));
  }

  /** Whether a deleted set has left pods behind, in which case it may be created again. */
  private boolean hasPods(String set) {
    return group.pods().stream().anyMatch(pod -> pod.id().set().equals(set));
  }

  /** Whether both the pod and its set are gone, so that the ledger need not remember it. */
  private boolean forgotten(String pod) {
    return !pods.containsKey(pod)
        && PodName.parse(pod).flatMap(id -> group.set(id.set())).isEmpty();
  }

  private Optional<Reservation> resolve(Reservation reserved) {
    PodSnapshot pod = pods.get(reserved.pod().toString());
    // The pod is untouched if it is still the one that was reserved, and is not being deleted.
    boolean untouched = pod != null && reserved.isFor(pod) && !pod.terminating();
    String version = pod == null ? null : pod.resourceVersion();
    return switch (reserved.purpose()) {
      case ROLLOUT -> keepIf(reserved, untouched && reserved.resourceVersion().equals(version));
      // An eviction has no precondition, so it is given a fixed time. A repeated one is kept even
      // if the pod goes. Once expired it holds nothing, and only records how long retries have run.
      case EVICTION ->
          keepIf(
              reserved,
              reserved.repeated()
                  ? !reserved.expired(now) || (untouched && now.isBefore(reserved.cooldownEnd()))
                  : !reserved.expired(now) && untouched);
      case PREPARING, PREPARED, LEAVING, UNDOING ->
          group
              .set(reserved.pod().set())
              .map(set -> downscale(reserved, set, pod, untouched))
              .orElseGet(() -> keepIf(reserved, hasPods(reserved.pod().set())));
      // Only the release that made it knows what evidence ends it.
      case UNRECOGNIZED -> Optional.of(reserved);
    };
  }

  private Optional<Reservation> downscale(
      Reservation reserved, GuardedSet set, @Nullable PodSnapshot pod, boolean untouched) {
    if (!set.ordinals().contains(reserved.pod().ordinal())) {
      return committed(reserved, set, pod);
    }
    return switch (reserved.purpose()) {
      // The set was scaled up again, but its controller may still act on the lower count.
      case LEAVING ->
          keepIf(reserved.at(Purpose.PREPARED, now.plus(Reservation.DOWNSCALE_LIFE)), untouched);
      case UNDOING -> keepIf(reserved, untouched);
      // PREPARING or PREPARED: the write can commit until the set has another resource version.
      default ->
          (reserved.expired(now) || !untouched)
                  && !set.resourceVersion().equals(reserved.resourceVersion())
              ? lapsed(reserved, set, untouched)
              : Optional.of(reserved);
    };
  }

  /** The downscale can no longer commit. A pod that may have been prepared must be told. */
  private Optional<Reservation> lapsed(Reservation reserved, GuardedSet set, boolean untouched) {
    if (!untouched && reserved.purpose() == Purpose.PREPARED) {
      // The set may have been scaled down and up again unseen, so count it as a downscale.
      unrecorded.put(DownscaleHistory.key(set, reserved.zone()), now);
    }
    return keepIf(
        reserved.at(Purpose.UNDOING, reserved.until()),
        untouched && set.policy().prepare() != null);
  }

  /**
   * The set no longer wants the ordinal. The downscale's time is recorded once. A stack's
   * reservation stays until the downscale controller has seen the ingester leave the ring.
   */
  private Optional<Reservation> committed(
      Reservation reserved, GuardedSet set, @Nullable PodSnapshot pod) {
    if (reserved.purpose() != Purpose.LEAVING) {
      unrecorded.put(DownscaleHistory.key(set, reserved.zone()), now);
    }
    if (pod == null && !group.id().isStack()) {
      ran.put(reserved.pod().toString(), false);
      return Optional.empty();
    }
    return Optional.of(reserved.at(Purpose.LEAVING, reserved.until()));
  }

  private static Optional<Reservation> keepIf(Reservation reserved, boolean keep) {
    return keep ? Optional.of(reserved) : Optional.empty();
  }
}
