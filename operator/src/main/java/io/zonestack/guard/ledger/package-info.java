/**
 * Reads guarded groups from the API server and keeps their ledgers, for the rollout, eviction and
 * downscale features.
 */
@NullMarked
package io.zonestack.guard.ledger;

import org.jspecify.annotations.NullMarked;
