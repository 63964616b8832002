package io.zonestack.stack;

import io.zonestack.admission.Webhooks;
import io.zonestack.api.ZoneStack;
import io.zonestack.guard.Guard;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkController;
import io.zonestack.loki.LokiClient;

/** Runs the {@link StackReconciler} while this replica leads. */
public final class StackController extends SdkController<ZoneStack> {
  private static final int WORKERS = 4;

  public StackController(
      OperatorContext context,
      Webhooks webhooks,
      Guard guard,
      LokiClient loki,
      StackSettings settings) {
    this(context, new StackReconciler(context, webhooks, guard, loki, settings));
  }

  private StackController(OperatorContext context, StackReconciler reconciler) {
    super(context, reconciler, context.stacks(), reconciler.cachesRead(), WORKERS);
  }
}
