package io.zonestack.stack;

import io.zonestack.admission.Webhooks;
import io.zonestack.guard.Guard;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import java.util.ArrayList;
import java.util.List;

/** The parts of the operator that every reconcile of a stack uses. */
record StackServices(
    OperatorContext context,
    Webhooks webhooks,
    Guard guard,
    StackCaches caches,
    StackSettings settings) {

  /** The caches that must have synced before the first reconcile. */
  List<Cache<?>> cachesRead() {
    List<Cache<?>> all = new ArrayList<>(caches.all());
    all.addAll(webhooks.caches());
    all.addAll(guard.caches());
    all.addAll(List.of(context.nodes(), context.namespaces()));
    return all;
  }
}
