/**
 * Turns a stack into a plan, or into a list of all its problems. Start at {@link
 * io.zonestack.plan.Planner}.
 */
@NullMarked
package io.zonestack.plan;

import org.jspecify.annotations.NullMarked;
