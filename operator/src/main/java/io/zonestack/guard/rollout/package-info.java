/** Replaces a group's outdated pods, zone by zone. */
@NullMarked
package io.zonestack.guard.rollout;

import org.jspecify.annotations.NullMarked;
