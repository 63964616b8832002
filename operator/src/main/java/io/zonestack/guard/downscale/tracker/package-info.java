/** Remembers when each zone was last scaled down, in a ConfigMap or in object storage. */
@NullMarked
package io.zonestack.guard.downscale.tracker;

import org.jspecify.annotations.NullMarked;
