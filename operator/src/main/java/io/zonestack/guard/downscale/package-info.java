/**
 * Lets sets shrink one zone at a time, with each leaving pod prepared: as a webhook, and as the
 * controller of stacks and followers.
 */
@NullMarked
package io.zonestack.guard.downscale;

import org.jspecify.annotations.NullMarked;
