package io.zonestack.stack;

import io.zonestack.admission.Webhooks;
import io.zonestack.api.ZoneStack;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkCacheEventSource;
import io.zonestack.kube.controller.SdkController;
import io.zonestack.kube.watch.Cache;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Connects the {@link StackReconciler} to the caches whose changes concern a stack. */
public final class StackController implements Controller {
  private static final int WORKERS = 4;

  private final StackServices services;
  private final SdkCacheEventSource<ZoneStack> changes = new SdkCacheEventSource<>("caches");
  private final Controller sdk;

  public StackController(
      OperatorContext context, Webhooks webhooks, Guard guard, StackSettings settings) {
    services = new StackServices(context, webhooks, guard, new StackCaches(context), settings);
    List<Cache<?>> needs = new ArrayList<>(services.caches().all());
    needs.addAll(webhooks.caches());
    needs.addAll(guard.caches());
    needs.addAll(List.of(context.nodes(), context.namespaces()));
    sdk =
        new SdkController<>(
            context, new StackReconciler(services, changes), context.stacks(), needs, WORKERS);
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
    sdk.start();
  }

  @Override
  public void lead() {
    sdk.lead();
  }

  @Override
  public void follow() {
    sdk.follow();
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
