package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.validation.Quantities;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;

/** Pulls queries from the query frontends, and runs them on the ingesters and the object store. */
final class Querier extends ComponentDefinition.Core {
  /** A stack in three zones has three query frontends, and each needs a worker of every querier. */
  private static final int FEWEST_WORKERS = 3;

  /** Loki's size of the chunk cache, and a LokiStack's. */
  private static final long SMALLEST_CACHE_MB = 100;

  private static final long LARGEST_CACHE_MB = 500;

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
            /* runsLoki= */ true,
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
      fitToResources(pod, plan.component(component).pod().resources());
    }
  }

  /**
   * Gives a querier a worker for each CPU, and a sixth of its memory for the chunk cache. These are
   * flags, because in the shared file a change of its resources would restart every component.
   */
  private static void fitToResources(LokiPod pod, JsonNode resources) {
    int cpus = requested(resources, "cpu").setScale(0, RoundingMode.UP).intValue();
    if (cpus > 0) {
      pod.addUnlessConfigured(
          "-querier.max-concurrent=" + Math.max(cpus, FEWEST_WORKERS), "/querier/max_concurrent");
    }
    long cacheMb = (requested(resources, "memory").longValue() >> 20) / 6;
    if (cacheMb > SMALLEST_CACHE_MB) {
      pod.addUnlessConfigured(
          "-store.chunks-cache.embedded-cache.max-size-mb=" + Math.min(cacheMb, LARGEST_CACHE_MB),
          "/chunk_store_config/chunk_cache_config/embedded_cache/max_size_mb");
    }
  }

  /** As in Kubernetes, a limit stands in for a missing request. */
  private static BigDecimal requested(JsonNode resources, String name) {
    String limit = resources.path("limits").path(name).asText("0");
    return Quantities.value(resources.path("requests").path(name).asText(limit));
  }
}
