/** Moves a stack's PodDisruptionBudgets, so that they keep evictions to one zone by themselves. */
@NullMarked
package io.zonestack.guard.budget;

import org.jspecify.annotations.NullMarked;
