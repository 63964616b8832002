package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.OrdinalState;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a set that the spec no longer has until the sets that replace it carry the load. */
final class Replacements {
  private Replacements() {}

  /**
   * Holds {@code leaving} until each set that stays exists, has its replicas and is in the ring.
   */
  static Optional<Hold> hold(GroupState state, GuardedSet leaving) {
    Stream<String> unproven =
        leaving.policy().awaitsCanary() && !leaving.policy().replacedBy().isEmpty()
            ? Stream.of("the canary has not passed")
            : Stream.empty();
    return Stream.concat(
            unproven, leaving.policy().replacedBy().stream().flatMap(name -> lacks(state, name)))
        .findFirst()
        .map(
            why ->
                new Hold(
                    Hold.Reason.OTHER_ZONE_SHORT,
                    why,
                    leaving.name() + " leaves once the sets that stay are whole and in the ring"));
  }

  private static Stream<String> lacks(GroupState state, String name) {
    GuardedSet set = state.group().set(name).orElse(null);
    if (set == null) {
      return Stream.of(name + " does not exist yet");
    }

    if (!set.policy().replacedBy().isEmpty()
        || set.ordinals().replicas() < requireNonNullElse(set.policy().desired(), 1)) {
      return Stream.of(name + " does not have its replicas yet");
    }

    return state.ordinalsOf(set).stream()
        .filter(own -> own.wanted() && own.down())
        .map(OrdinalState::whyDown);
  }
}
