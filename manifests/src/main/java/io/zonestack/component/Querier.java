package io.zonestack.component;

import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import java.util.List;
import java.util.Map;

/** Pulls queries from the query frontends, and runs them on the ingesters and the object store. */
final class Querier extends ComponentDefinition.Core {
  Querier() {
    super(
        Component.QUERIER,
        Templates::querier,
        new Traits(
            /* volumeSize= */ null,
            Placement.SPREAD,
            List.of(Port.HTTP, Port.GRPC, Port.GOSSIP),
            Map.of(
                Component.INGESTER,
                Port.GRPC,
                Component.QUERY_FRONTEND,
                Port.GRPC,
                Component.INDEX_GATEWAY,
                Port.GRPC,
                Component.COMPACTOR,
                Port.GRPC),
            /* usesStore= */ true,
            /* onRequestPath= */ true));
  }

  @Override
  public Preset preset(StackSize size) {
    return switch (size) {
      case DEMO -> Preset.DEMO;
      case PICO -> new Preset(2, "750m", "1536Mi");
      case EXTRA_SMALL -> new Preset(2, "1500m", "3Gi");
      case SMALL -> new Preset(2, "4", "4Gi");
      case MEDIUM -> new Preset(3, "6", "10Gi");
    };
  }

  /**
   * A query that reads from an ingester in a lost zone hangs until a health check closes the
   * connection, so queriers check often. Despite its name, the flag sets their own pool's period.
   */
  @Override
  void customize(LokiPod pod, Plan plan) {
    Compactor.skipDeletionLookups(pod, plan);
    if (plan.templateRevision().atLeast(TemplateRevision.V2)) {
      pod.addUnlessConfigured(
          "-distributor.client-cleanup-period=1s",
          "/ingester_client/pool_config/client_cleanup_period");
    }
  }
}
