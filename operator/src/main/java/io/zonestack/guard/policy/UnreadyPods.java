package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PodSnapshot.Trouble;
import java.time.Duration;
import java.util.Objects;

/**
 * Decides which outdated pods that are not serving get the new revision. Such a pod may have failed
 * one probe and be about to recover, and the new revision may be broken. So only evidence that it
 * is dead lets it skip the one-zone rule.
 */
final class UnreadyPods {
  /** A pod that has not served for this long is taken to be stuck. */
  static final Duration STUCK_AFTER = Duration.ofMinutes(5);

  private UnreadyPods() {}

  /** Whether it is down, and deleting it would start another. On a lost node it would not. */
  static boolean isReplaceable(OrdinalState ordinal) {
    return !ordinal.serving()
        && ordinal.reservations().isEmpty()
        && !requireNonNull(ordinal.pod()).terminating()
        && !ordinal.hasFault(Fault.NODE_LOST);
  }

  /** Whether it is replaced whatever the state of the other zones. */
  static boolean isDead(GroupState state, OrdinalState ordinal) {
    PodSnapshot pod = requireNonNull(ordinal.pod());
    // One reading of the ring is no evidence against a pod that is ready.
    boolean outForLong = !pod.ready() && !state.now().isBefore(pod.since().plus(STUCK_AFTER));
    boolean stuck = outForLong || (pod.trouble() == Trouble.CANNOT_START && !pod.started());
    return pod.trouble() == Trouble.CRASH_LOOP
        || (stuck && !(hasLastGoodRevision(ordinal) && isUnproven(state, ordinal.zone())));
  }

  /**
   * Whether the one-zone rule lets it go. Pods of a revision that never finished rolling do not
   * count against maxUnavailable, or two broken pods would block each other's replacement.
   */
  static boolean mayGoByTheRule(GroupState state, OrdinalState ordinal) {
    int limit =
        hasLastGoodRevision(ordinal) ? OneZoneRule.rolloutLimit(state, ordinal) : Integer.MAX_VALUE;
    return OneZoneRule.mayTake(state, ordinal, limit).isEmpty();
  }

  private static boolean hasLastGoodRevision(OrdinalState ordinal) {
    return Objects.equals(
        requireNonNull(ordinal.pod()).revision(), ordinal.set().currentRevision());
  }

  /** Whether another zone has a pod of the new revision that is not up, or is about to get one. */
  private static boolean isUnproven(GroupState state, String zone) {
    return state.ordinals().stream()
        .filter(other -> other.wanted() && other.down() && !other.zone().equals(zone))
        .anyMatch(
            other ->
                !other.outdated()
                    || requireNonNull(other.pod()).terminating()
                    || !other.reservations().isEmpty());
  }
}
