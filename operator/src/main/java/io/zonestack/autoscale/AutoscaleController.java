package io.zonestack.autoscale;

import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkController;
import java.util.List;

/** Runs the {@link ZoneAutoscalerReconciler} while this replica leads. */
public final class AutoscaleController extends SdkController<ZoneAutoscaler> {
  private static final int WORKERS = 2;
  private static final ListSelector RESOURCES =
      ListSelector.of(Kind.ZONE_AUTOSCALER).metadataOnly();

  public AutoscaleController(OperatorContext context, AllowedServers allowed) {
    super(
        context,
        new ZoneAutoscalerReconciler(context, allowed),
        context.watches().open(RESOURCES, Generation::of),
        List.of(),
        WORKERS);
  }
}
