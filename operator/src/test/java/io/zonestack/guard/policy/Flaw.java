package io.zonestack.guard.policy;

import static io.zonestack.guard.policy.Simulation.Scenario.FIXED_ZONES;
import static io.zonestack.guard.policy.Simulation.Scenario.ZONE_CHANGES;

import io.zonestack.guard.policy.Simulation.Scenario;

/** A part of the protocol to leave out of a {@link Simulation}, to show that it is needed. */
enum Flaw {
  NONE(FIXED_ZONES, ""),
  NO_RESERVATION(FIXED_ZONES, "two zones down"),
  DECIDE_FROM_CACHE(FIXED_ZONES, "two zones down"),
  NO_PRECONDITION(FIXED_ZONES, "two zones down"),
  LEDGER_LOST_IN_USE(FIXED_ZONES, "two zones down"),
  /** An outdated pod that is not ready is replaced, unless a new pod elsewhere is seen to fail. */
  UNREADY_IS_DEAD(FIXED_ZONES, "two zones down"),
  READINESS_ALONE(FIXED_ZONES, "two zones down"),
  SUCCESSORS_NOT_NAMED(ZONE_CHANGES, "left before"),
  NOT_PREPARED(ZONE_CHANGES, "left unprepared"),
  SET_DELETED_WITHOUT_LEDGER(ZONE_CHANGES, "is in the ring"),
  DELETED_SET_HAS_NO_PAST(ZONE_CHANGES, "too soon"),
  CLAIMS_NOT_READ(ZONE_CHANGES, "held the only copy"),
  SURVIVORS_NOT_FLUSHED(ZONE_CHANGES, "held the only copy"),
  FORGOTTEN_AT_ONCE(ZONE_CHANGES, "was forgotten"),
  NEVER_FORGOTTEN(ZONE_CHANGES, "never finished");

  final Scenario scenario;

  /** Part of the violation that it must lead to. */
  final String harm;

  Flaw(Scenario scenario, String harm) {
    this.scenario = scenario;
    this.harm = harm;
  }
}
