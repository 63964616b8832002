package io.zonestack.autoscale;

import io.zonestack.health.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The latest that is known of a member.
 *
 * @param writePending whether writes were sent that the observation does not show yet
 * @param rejection why the last write for this member failed
 */
record MemberSnapshot(
    MemberObservation observation, boolean writePending, @Nullable Verdict rejection) {}
