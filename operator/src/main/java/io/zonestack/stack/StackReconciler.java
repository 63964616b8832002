package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.guard.Guard;
import io.zonestack.kube.BoundedSpec;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkCacheEventSource;
import io.zonestack.kube.controller.SdkReconciler;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.loki.LokiClient;
import io.zonestack.stack.StackReconciliation.Services;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.status.ConditionGauges;
import io.zonestack.stack.status.StackConditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The SDK's reconciler of stacks. It runs one {@link StackReconciliation} for each event. */
final class StackReconciler extends SdkReconciler<ZoneStack, ZoneStackStatus> {
  /** A quota or a policy that refused a write may be lifted without any event reaching us. */
  private static final Duration RECHECK_UNREADY = Duration.ofSeconds(31);

  /** No event tells of the canary's metrics, of the annotation that skips it, or of a new right. */
  private static final Duration RECHECK_SOON = Duration.ofSeconds(3);

  /** Nor does one tell that a certificate is due, or that a gateway has lost its rights. */
  private static final Duration RECHECK_PROTECTED = Duration.ofMinutes(1);

  private static final Duration POLL_STORE = Duration.ofSeconds(20);

  private final Services services;
  private final OperatorContext operator;
  private final LokiClient loki;
  private final SdkCacheEventSource<ZoneStack> changes = new SdkCacheEventSource<>("caches");
  private final WorkQueue<Key> secretPolls;
  private final WorkQueue<Key> storePolls;
  private final ConditionGauges gauges;
  private final Map<Key, ReconcileCache> caches = new ConcurrentHashMap<>();

  StackReconciler(
      OperatorContext operator,
      Webhooks webhooks,
      Guard guard,
      LokiClient loki,
      StackSettings settings) {
    super(operator, "stack", Kind.STACK);
    var objects = new StackCaches(operator);
    var authorizer =
        new GatewayAuthorizer(operator, objects.deployments(), settings.tokenReviewNamespaces());
    this.services =
        new Services(
            operator,
            webhooks,
            guard,
            objects,
            settings,
            new GatewayImage(operator, settings),
            authorizer,
            new NamesInUse());
    this.operator = operator;
    this.loki = loki;
    // The SDK's PollingEventSource has one thread, so a slow read would delay every other stack.
    this.secretPolls = operator.leaderQueue("stack", 2, List.of(), this::pollSecrets);
    this.storePolls = operator.leaderQueue("store", 2, List.of(), this::pollStore);
    this.gauges = new ConditionGauges(operator.metrics(), this::isServed);
    services.caches().feed(changes);
    guard.onStackChange(changes::trigger);
    webhooks.onChange(() -> triggerIf(stack -> true));
    operator.nodes().onChange((node, before, after) -> triggerIf(stack -> true));
    operator
        .namespaces()
        .onChange((key, before, after) -> triggerIf(stack -> stack.namespace().equals(key.name())));
  }

  /** The caches that must have synced before the first reconcile. */
  List<Cache<?>> cachesRead() {
    List<Cache<?>> all = new ArrayList<>(services.caches().all());
    all.addAll(services.webhooks().caches());
    all.addAll(services.guard().caches());
    all.addAll(List.of(operator.nodes(), operator.namespaces()));
    return all;
  }

  @Override
  public List<EventSource<?, ZoneStack>> prepareEventSources(EventSourceContext<ZoneStack> unused) {
    return List.of(changes);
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
    secretPolls.addAfter(key, services.settings().poll());
    storePolls.addAfter(key, POLL_STORE);
    resource.getMetadata().setResourceVersion(stack.resourceVersion());
    resource.setStatus(stack.status());

    var reconciliation =
        new StackReconciliation(
            services, stack, cache, early -> storeStatus(resource, early, context));
    ZoneStackStatus status;
    try {
      status = reconciliation.run();
    } catch (NamesInUse.BusyException e) {
      return UpdateControl.<ZoneStack>noUpdate().rescheduleAfter(RECHECK_SOON);
    }

    gauges.set(key, status);
    if (BoundedSpec.isCut(stack.tree())) {
      // An apply makes the API server merge the whole object, which is slow for so large a spec.
      storeStatus(resource, status, context);
    }
    UpdateControl<ZoneStack> update = patchStatus(resource, status, context);
    if (reconciliation.needsPolling()) {
      return update.rescheduleAfter(RECHECK_SOON);
    }
    if (reconciliation.awaitsMonitoringKinds()) {
      return update.rescheduleAfter(services.settings().poll());
    }
    if (!StackConditions.isTrue(status, "Ready")) {
      return update.rescheduleAfter(RECHECK_UNREADY);
    }
    return stack.sets("tenants") || Boolean.TRUE.equals(status.internalTLS())
        ? update.rescheduleAfter(RECHECK_PROTECTED)
        : update;
  }

  @Override
  protected void forget(Key stack) {
    caches.remove(stack);
    secretPolls.forget(stack);
    storePolls.forget(stack);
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
    return known != null && known.isOf(stack)
        ? known
        : new ReconcileCache(stack.uid(), new StoreWatch(loki));
  }

  private boolean isServed(Key stack) {
    return operator.leadership().isLeader() && operator.stacks().get(stack).isPresent();
  }

  private void triggerIf(Predicate<Key> concerned) {
    operator.stacks().keys().filter(concerned).forEach(changes::trigger);
  }

  /** Reconciles a stack if a Secret or CA differs from what its last reconcile read. */
  private void pollSecrets(Key stack) {
    ReconcileCache cache = caches.get(stack);
    if (cache != null) {
      secretPolls.addAfter(stack, services.settings().poll());
      if (cache.haveSecretsChanged(operator.rest()::get, stack.namespace())) {
        changes.trigger(stack);
      }
    }
  }

  /** Reconciles a stack if the store has begun or ceased to refuse its ingesters' uploads. */
  private void pollStore(Key stack) {
    ReconcileCache cache = caches.get(stack);
    if (cache == null) {
      return;
    }
    storePolls.addAfter(stack, POLL_STORE);
    boolean lokiAnswers =
        services
            .guard()
            .viewOf(stack)
            .filter(view -> Boolean.TRUE.equals(view.ringRead()))
            .isPresent();
    List<Pod> pods = services.caches().observe(stack).pods();
    if (lokiAnswers
        && cache
            .errors(operator.rest())
            .filter(errors -> cache.store().sample(pods, errors))
            .isPresent()) {
      changes.trigger(stack);
    }
  }
}
