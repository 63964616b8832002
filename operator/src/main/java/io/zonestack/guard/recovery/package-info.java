/** Makes a stack's lines whole again after an ingester has lost its volume. */
@NullMarked
package io.zonestack.guard.recovery;

import org.jspecify.annotations.NullMarked;
