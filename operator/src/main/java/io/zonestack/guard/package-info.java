/** Keeps rollouts, evictions and downscales from taking two zones down at once. */
@NullMarked
package io.zonestack.guard;

import org.jspecify.annotations.NullMarked;
