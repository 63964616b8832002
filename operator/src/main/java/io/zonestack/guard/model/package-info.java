/**
 * Decides which rollouts, evictions and downscales may go ahead, so that no two zones are down at
 * once. A snapshot goes in and a value comes out: no client, no clock.
 */
@NullMarked
package io.zonestack.guard.model;

import org.jspecify.annotations.NullMarked;
