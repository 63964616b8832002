/**
 * The values that the guards read, store and answer with. Nothing here uses a client or a clock.
 */
@NullMarked
package io.zonestack.guard.model;

import org.jspecify.annotations.NullMarked;
