package io.zonestack.autoscale;

import io.zonestack.health.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What one read of a member's cluster showed of the member. */
sealed interface MemberObservation {
  /** The first read has not finished yet. */
  record Pending() implements MemberObservation {}

  /**
   * The member could not be read, so the share that was in force may still be.
   *
   * @param secretGone whether the cluster's Secret is missing, so that no retry can succeed
   */
  record Unreachable(Verdict why, boolean secretGone) implements MemberObservation {}

  /**
   * The member's cluster answered.
   *
   * @param hpa the member's own autoscaler
   * @param target null if there is none, or if this member must not touch it
   * @param refusal why the member can have no share
   */
  record Observed(@Nullable Hpa hpa, @Nullable ScaleTarget target, @Nullable Verdict refusal)
      implements MemberObservation {}

  /**
   * A workload with the scale subresource.
   *
   * @param path its REST path, since it can be of any kind
   * @param members the value of its members annotation
   */
  record ScaleTarget(
      String path,
      int replicas,
      int running,
      @Nullable String members,
      @Nullable UnschedulablePod unschedulable) {}

  /** A target's oldest unschedulable pod, and how many of the target's pods do have a node. */
  record UnschedulablePod(String pod, Instant since, int scheduled) {}
}
