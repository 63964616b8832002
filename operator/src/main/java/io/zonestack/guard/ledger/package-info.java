/** Reads guarded groups from the API server, caches them, and keeps their ledgers in ConfigMaps. */
@NullMarked
package io.zonestack.guard.ledger;

import org.jspecify.annotations.NullMarked;
