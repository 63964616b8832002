package io.zonestack.stack.status;

import io.zonestack.guard.model.Hold;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.topology.AllowedLabels;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a stack's status is made from.
 *
 * @param applied what this reconcile applied, or null if it could not apply the spec
 * @param problems what is wrong that waiting will not fix, the gravest first
 * @param warnings what is worth knowing about the stack's Secrets
 * @param waiting why the workloads do not show the spec yet, if they do not
 * @param hold what keeps the ingesters from rolling or shrinking, if anything does
 * @param changes the writes that the stored status does not show yet
 * @param webhookProblem why the API server cannot reach the operator's webhooks, if it cannot
 * @param gatewayImage the operator's own image, if it is known
 */
public record StatusInputs(
    StackDocument stack,
    ObservedState observed,
    StackHealth health,
    @Nullable DesiredState applied,
    List<ConditionDetail> problems,
    List<ConditionDetail> warnings,
    @Nullable ConditionDetail waiting,
    @Nullable Hold hold,
    List<ObjectChange> changes,
    String defaultImage,
    AllowedLabels allowedLabels,
    Instant now,
    RelatedObjects related,
    @Nullable String webhookProblem,
    @Nullable String gatewayImage,
    String operatorNamespace) {}
