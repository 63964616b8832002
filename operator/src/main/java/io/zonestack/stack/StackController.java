package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.ZoneStack;
import io.zonestack.guard.Guard;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkController;
import io.zonestack.loki.LokiClient;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs the {@link StackReconciler} while this replica leads. */
public final class StackController extends SdkController<ZoneStack> {
  private static final int WORKERS = 4;

  /** {@code installOwner} owns what must go when the operator is uninstalled. */
  public StackController(
      OperatorContext context,
      Webhooks webhooks,
      Guard guard,
      LokiClient loki,
      StackSettings settings,
      Supplier<Optional<OwnerReference>> installOwner) {
    this(context, new StackReconciler(context, webhooks, guard, loki, settings, installOwner));
  }

  private StackController(OperatorContext context, StackReconciler reconciler) {
    super(context, reconciler, context.stacks(), reconciler.cachesRead(), WORKERS);
  }
}
