package io.zonestack.stack;

import io.zonestack.admission.Webhooks;
import io.zonestack.guard.Guard;
import io.zonestack.kube.controller.OperatorContext;

/** The parts of the operator that every reconcile of a stack uses. */
record StackServices(
    OperatorContext context,
    Webhooks webhooks,
    Guard guard,
    StackCaches caches,
    StackSettings settings) {}
