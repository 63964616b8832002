package io.zonestack.autoscale;

import io.zonestack.health.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What one look at a member's cluster showed of it. */
sealed interface MemberObservation {
  /** The first look has not come back yet. */
  record Pending() implements MemberObservation {}

  /**
   * Nothing could be seen, so whatever was in force may still be.
   *
   * @param hopeless whether the means to look again are gone too
   */
  record Unreachable(Verdict why, boolean hopeless) implements MemberObservation {}

  /**
   * The member's cluster answered.
   *
   * @param hpa the member's own autoscaler
   * @param workload absent when there is none for this member to touch
   * @param refusal why the member can have no share
   */
  record Observed(@Nullable Hpa hpa, @Nullable Workload workload, @Nullable Verdict refusal)
      implements MemberObservation {}

  /**
   * A target with the scale subresource.
   *
   * @param members the value of its members annotation
   */
  record Workload(
      String path, int replicas, int running, @Nullable String members, @Nullable Stuck stuck) {}

  /** A workload's oldest unschedulable pod, and how many of its pods do have a node. */
  record Stuck(String pod, Instant since, int scheduled) {}
}
