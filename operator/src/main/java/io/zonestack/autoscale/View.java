package io.zonestack.autoscale;

import io.zonestack.health.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The latest that a {@link MemberClusterWorker} knows of a member.
 *
 * @param writing whether writes were sent that the sighting does not show yet
 * @param rejection why the last write for this member failed
 */
record View(MemberObservation sighting, boolean writing, @Nullable Verdict rejection) {}
