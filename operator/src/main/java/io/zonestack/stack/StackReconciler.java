package io.zonestack.stack;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.ResourceCache;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.micrometer.core.instrument.Counter;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The SDK's entry point: one {@link StackReconciliation} for each event on a stack or on anything
 * of it.
 */
@ControllerConfiguration(name = "stack")
final class StackReconciler implements Reconciler<StackHandle> {
  private static final Logger LOG = LoggerFactory.getLogger(StackReconciler.class);

  /** A quota or a policy that refused a write may be lifted without any event of ours. */
  private static final Duration RECHECK = Duration.ofSeconds(31);

  private final StackReconciliation.Shared shared;
  private final ConditionGauges gauges;
  private final Counter errors;
  private final Map<Key, ReconcileCache> memories = new ConcurrentHashMap<>();
  private final Triggers triggers = new Triggers();
  private volatile @Nullable ResourceCache<StackHandle> primaries;

  StackReconciler(StackReconciliation.Shared shared, ConditionGauges gauges) {
    this.shared = shared;
    this.gauges = gauges;
    this.errors = shared.context().errors("stack");
  }

  @Override
  public UpdateControl<StackHandle> reconcile(StackHandle handle, Context<StackHandle> context) {
    Key key = Key.of(handle);
    Stack stack =
        shared.context().rest().bounded().get(Kind.STACK, key).map(Stack::of).orElse(null);
    if (stack == null || stack.isBeingDeleted()) {
      forget(key);
      return UpdateControl.noUpdate();
    }
    ReconcileCache memory =
        memories.compute(
            key,
            (unused, known) ->
                known != null && known.isOf(stack) ? known : new ReconcileCache(stack.uid()));
    ZoneStackStatus status = new StackReconciliation(shared, stack, memory).run();
    gauges.set(key, status);
    boolean degraded =
        requireNonNullElse(status.conditions(), List.<Condition>of()).stream()
            .anyMatch(
                condition ->
                    condition.getType().equals("Degraded") && condition.getStatus().equals("True"));
    return degraded
        ? UpdateControl.<StackHandle>noUpdate().rescheduleAfter(RECHECK)
        : UpdateControl.noUpdate();
  }

  @Override
  public ErrorStatusUpdateControl<StackHandle> updateErrorStatus(
      StackHandle handle, Context<StackHandle> context, Exception failure) {
    if (!(failure instanceof KubernetesClientException refusal)) {
      errors.increment();
      LOG.error("Will retry {}", Key.of(handle), failure);
    } else if (refusal.getCode() != 409 && shared.context().leadership().isLeader()) {
      errors.increment();
      LOG.warn("Will retry {}: {}", Key.of(handle), Rest.messageOf(refusal));
    }
    return ErrorStatusUpdateControl.noStatusUpdate();
  }

  @Override
  public List<EventSource<?, StackHandle>> prepareEventSources(
      EventSourceContext<StackHandle> context) {
    primaries = context.getPrimaryCache();
    return List.of(triggers);
  }

  void trigger(Key stack) {
    triggers.fire(stack);
  }

  /** Whether the SDK's informer has this stack. */
  boolean knows(Key stack) {
    ResourceCache<StackHandle> cache = primaries;
    return cache != null && cache.contains(new ResourceID(stack.name(), stack.namespace()));
  }

  /** Reconciles a stack if its Secret or CA is not as it was. */
  void poll(Key stack) {
    Optional.ofNullable(memories.get(stack))
        .flatMap(ReconcileCache::polled)
        .filter(
            polled ->
                !ReferencedSecrets.read(shared.context().rest()::get, polled.names())
                    .equals(polled.inputs()))
        .ifPresent(changed -> trigger(stack));
  }

  void forget(Key stack) {
    memories.remove(stack);
    gauges.remove(stack);
  }

  /** Carries changes in our own caches to the SDK. */
  private static final class Triggers extends AbstractEventSource<Void, StackHandle> {
    Triggers() {
      super(Void.class, "caches");
    }

    void fire(Key stack) {
      if (isRunning()) {
        getEventHandler().handleEvent(new Event(new ResourceID(stack.name(), stack.namespace())));
      }
    }

    @Override
    public Set<Void> getSecondaryResources(StackHandle primary) {
      return Set.of();
    }
  }
}
