package io.zonestack.stack;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.polling.PollingConfiguration;
import io.javaoperatorsdk.operator.processing.event.source.polling.PollingEventSource;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.kube.BoundedSpec;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkReconciler;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.status.ConditionGauges;
import io.zonestack.stack.status.StackConditions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The SDK's reconciler of stacks. It runs one {@link StackReconciliation} for each event. */
final class StackReconciler extends SdkReconciler<ZoneStack, ZoneStackStatus> {
  /** A quota or a policy that refused a write may be lifted without any event reaching us. */
  private static final Duration RECHECK_DEGRADED = Duration.ofSeconds(31);

  private final StackServices services;
  private final OperatorContext operator;
  private final EventSource<?, ZoneStack> cacheChanges;
  private final ConditionGauges gauges;
  private final Map<Key, ReconcileCache> caches = new ConcurrentHashMap<>();

  StackReconciler(StackServices services, EventSource<?, ZoneStack> cacheChanges) {
    super(services.context(), "stack", Kind.STACK);
    this.services = services;
    this.operator = services.context();
    this.cacheChanges = cacheChanges;
    this.gauges = new ConditionGauges(operator.metrics(), this::isServed);
  }

  @Override
  public List<EventSource<?, ZoneStack>> prepareEventSources(EventSourceContext<ZoneStack> unused) {
    PollingConfiguration<ReferencedSecrets, String> secrets =
        new PollingConfiguration<>(
            "secrets", this::pollSecrets, services.settings().poll(), changed -> "secrets");
    return List.of(cacheChanges, new PollingEventSource<>(ReferencedSecrets.class, secrets));
  }

  @Override
  public UpdateControl<ZoneStack> reconcile(ZoneStack resource, Context<ZoneStack> context) {
    Key key = Key.of(resource);
    StackDocument stack = readLive(resource).map(StackDocument::of).orElse(null);
    if (stack == null || stack.isBeingDeleted()) {
      forget(key);
      return UpdateControl.noUpdate();
    }
    ReconcileCache cache = caches.compute(key, (unused, known) -> cacheFor(stack, known));
    if (cache == null) {
      return UpdateControl.noUpdate();
    }
    resource.getMetadata().setResourceVersion(stack.resourceVersion());
    resource.setStatus(stack.status());

    ZoneStackStatus status =
        new StackReconciliation(
                services, stack, cache, early -> storeStatus(resource, early, context))
            .run();

    gauges.set(key, status);
    if (BoundedSpec.isCut(stack.tree())) {
      // An apply makes the API server merge the whole object, which is slow for so large a spec.
      storeStatus(resource, status, context);
    }
    UpdateControl<ZoneStack> update = patchStatus(resource, status, context);
    return StackConditions.isDegraded(status) ? update.rescheduleAfter(RECHECK_DEGRADED) : update;
  }

  @Override
  protected void forget(Key stack) {
    caches.remove(stack);
    gauges.removeIf(stack::equals);
  }

  @Override
  protected void forgetAll() {
    caches.clear();
    gauges.removeIf(stack -> true);
  }

  /**
   * Returns null for a stack that our cache of stacks lacks. Either it was just deleted, and must
   * leave nothing behind, or it is new, and that cache's event will reconcile it.
   */
  private @Nullable ReconcileCache cacheFor(StackDocument stack, @Nullable ReconcileCache known) {
    if (operator.stacks().get(stack.key()).isEmpty()) {
      return null;
    }
    return known != null && known.isOf(stack) ? known : new ReconcileCache(stack.uid());
  }

  private boolean isServed(Key stack) {
    return operator.leadership().isLeader() && operator.stacks().get(stack).isPresent();
  }

  /** Returns each Secret and CA that differs from what its stack's last reconcile read. */
  private Map<ResourceID, Set<ReferencedSecrets>> pollSecrets() {
    Map<ResourceID, Set<ReferencedSecrets>> changed = new HashMap<>();
    caches.forEach(
        (stack, cache) ->
            cache
                .changedSecrets(operator.rest()::get)
                .ifPresent(
                    secrets ->
                        changed.put(
                            new ResourceID(stack.name(), stack.namespace()), Set.of(secrets))));
    return changed;
  }
}
