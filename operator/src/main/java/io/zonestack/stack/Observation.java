package io.zonestack.stack;

import io.zonestack.drift.ObjectChange;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.StackHealth;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a stack's status is made from.
 *
 * @param plan the plan in force, or null if the spec could not be applied
 * @param causes what is wrong that waiting will not fix, the gravest first
 * @param waiting why the workloads do not show the spec yet, if they do not
 * @param hold what keeps the ingesters from rolling or shrinking, if anything does
 */
record Observation(
    Stack stack,
    ObservedState inventory,
    StackHealth health,
    @Nullable Plan plan,
    List<Cause> causes,
    List<Problem> warnings,
    @Nullable Cause waiting,
    @Nullable Hold hold,
    List<ObjectChange> changes,
    String defaultImage) {}
