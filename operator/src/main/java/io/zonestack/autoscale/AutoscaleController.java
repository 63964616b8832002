package io.zonestack.autoscale;

import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkController;
import io.zonestack.kube.watch.Cache;
import java.util.List;

/** Runs the {@link ZoneAutoscalerReconciler} while this replica leads. */
public final class AutoscaleController implements Controller {
  private static final int WORKERS = 2;

  private final Controller sdk;

  public AutoscaleController(OperatorContext context, AllowedServers allowed) {
    Cache<Generation> resources =
        context
            .watches()
            .open(ListSelector.of(Kind.ZONE_AUTOSCALER).metadataOnly(), Generation::of);
    sdk =
        new SdkController<>(
            context, new ZoneAutoscalerReconciler(context, allowed), resources, List.of(), WORKERS);
  }

  @Override
  public void start() {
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

  @Override
  public void close() {
    sdk.close();
  }
}
