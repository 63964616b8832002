/**
 * Decides which rollouts, evictions and downscales may go ahead, so that no two zones are down at
 * once. Every decision is a pure function of a snapshot: nothing here uses a client or a clock.
 */
@NullMarked
package io.zonestack.guard.policy;

import org.jspecify.annotations.NullMarked;
