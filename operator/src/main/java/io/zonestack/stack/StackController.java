package io.zonestack.stack;

import io.zonestack.admission.Webhooks;
import io.zonestack.api.ZoneStack;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkCacheEventSource;
import io.zonestack.kube.controller.SdkController;
import java.util.function.Predicate;

/** Connects the {@link StackReconciler} to the caches whose changes concern a stack. */
public final class StackController extends SdkController<ZoneStack> {
  private static final int WORKERS = 4;

  private final StackServices services;
  private final SdkCacheEventSource<ZoneStack> changes;

  public StackController(
      OperatorContext context, Webhooks webhooks, Guard guard, StackSettings settings) {
    this(
        new StackServices(context, webhooks, guard, new StackCaches(context), settings),
        new SdkCacheEventSource<>("caches"));
  }

  private StackController(StackServices services, SdkCacheEventSource<ZoneStack> changes) {
    super(
        services.context(),
        new StackReconciler(services, changes),
        services.context().stacks(),
        services.cachesRead(),
        WORKERS);
    this.services = services;
    this.changes = changes;
  }

  @Override
  public void start() {
    OperatorContext context = services.context();
    services.caches().feed(changes);
    services.guard().onStackChange(changes::trigger);
    services.webhooks().onRegistered(() -> triggerIf(stack -> true));
    context.nodes().onChange((node, before, after) -> triggerIf(stack -> true));
    context
        .namespaces()
        .onChange((key, before, after) -> triggerIf(stack -> stack.namespace().equals(key.name())));
    super.start();
  }

  private void triggerIf(Predicate<Key> concerned) {
    services
        .context()
        .stacks()
        .forEach(
            (stack, unused) -> {
              if (concerned.test(stack)) {
                changes.trigger(stack);
              }
            });
  }
}
