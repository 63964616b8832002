/** The webhook that lets evictions take the pods of one zone at a time. */
@NullMarked
package io.zonestack.guard.eviction;

import org.jspecify.annotations.NullMarked;
