package io.zonestack.stack;

import io.zonestack.admission.Webhooks;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the stack controller while this replica leads and there is a stack, and feeds it events. */
public final class StackController implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(StackController.class);
  private static final String CONTROLLER = "controller";

  /** Events come in bursts, and one reconcile serves a whole burst. */
  private static final Duration GATHER = Duration.ofMillis(50);

  private final OperatorContext context;
  private final StackReconciliation.Shared shared;
  private final ConditionGauges gauges;
  private final WorkQueue<String> lifecycle;
  private final WorkQueue<Key> triggers;
  private final WorkQueue<Key> polls;
  private final Map<Key, Instant> unreconciled = new ConcurrentHashMap<>();
  private final AtomicBoolean restart = new AtomicBoolean();
  private volatile @Nullable SdkController controller;

  public StackController(
      OperatorContext context, Webhooks webhooks, Guard guard, StackSettings settings) {
    this.context = context;
    this.shared =
        new StackReconciliation.Shared(
            context, webhooks, guard, new StackCaches(context), settings);
    this.gauges = new ConditionGauges(context.metrics());
    List<Cache<?>> needs = new ArrayList<>(shared.caches().all());
    needs.addAll(webhooks.caches());
    needs.addAll(guard.caches());
    needs.addAll(List.of(context.stacks(), context.nodes(), context.namespaces()));
    this.lifecycle = context.queue("stack", 1, needs, unused -> startOrStop());
    this.triggers =
        context.queue(
            "stack", 1, needs, stack -> reconciler().ifPresent(running -> running.trigger(stack)));
    this.polls = context.leaderQueue("stack", 2, needs, this::poll);
  }

  @Override
  public void start() {
    context.stacks().onChange(this::stackChanged);
    shared.caches().onChange(this::trigger);
    shared.guard().onStackChange(this::trigger);
    shared.webhooks().onRegistered(this::triggerAll);
    context.nodes().onChange((node, before, after) -> triggerAll());
    context
        .namespaces()
        .onChange(
            (key, before, after) ->
                context
                    .stacks()
                    .byName(key.name())
                    .keySet()
                    .forEach(name -> trigger(new Key(key.name(), name))));
  }

  @Override
  public void lead() {
    lifecycle.add(CONTROLLER);
  }

  @Override
  public void follow() {
    restart.set(true);
    lifecycle.add(CONTROLLER);
  }

  private void stackChanged(Key stack, @Nullable Generation before, @Nullable Generation after) {
    if (after == null) {
      polls.forget(stack);
      unreconciled.remove(stack);
      reconciler().ifPresent(running -> running.forget(stack));
      return;
    }
    if (before == null) {
      lifecycle.add(CONTROLLER);
      polls.addAfter(stack, shared.settings().poll());
    }
    trigger(stack);
  }

  private void trigger(Key stack) {
    if (controller != null && context.stacks().get(stack).isPresent()) {
      triggers.addAfter(stack, GATHER);
    }
  }

  private void triggerAll() {
    context.stacks().forEach((stack, unused) -> trigger(stack));
  }

  private void poll(Key stack) {
    if (context.stacks().get(stack).isEmpty()) {
      return;
    }
    polls.addAfter(stack, shared.settings().poll());
    reconciler()
        .ifPresent(
            running -> {
              checkInformer(running, stack);
              running.poll(stack);
            });
  }

  /** The SDK's informer cannot tell that its watch has stalled, but it then misses new stacks. */
  private void checkInformer(StackReconciler running, Key stack) {
    Instant now = context.clock().instant();
    if (running.knows(stack)) {
      unreconciled.remove(stack);
    } else if (unreconciled
        .computeIfAbsent(stack, unused -> now)
        .plus(context.watches().period())
        .isBefore(now)) {
      LOG.warn("The stack controller has not heard of {}, so it is restarted", stack);
      follow();
    }
  }

  private void startOrStop() {
    boolean wanted = context.leadership().isLeader();
    SdkController running = controller;
    if ((restart.getAndSet(false) || !wanted) && running != null) {
      controller = null;
      running.close();
      gauges.clear();
      unreconciled.clear();
    }
    if (wanted && controller == null && !context.stacks().namespaces().isEmpty()) {
      controller = new SdkController(shared, gauges, this::follow);
      triggerAll();
    }
  }

  private Optional<StackReconciler> reconciler() {
    return Optional.ofNullable(controller).map(SdkController::reconciler);
  }
}
