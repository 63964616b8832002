package io.zonestack.component;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import java.util.List;
import java.util.Map;

/** Keeps a copy of the index on its volume, and answers the queriers' lookups in it. */
final class IndexGateway extends ComponentDefinition.Core {
  /** The variable with the days of index that a pod fetches as it starts. By default, none. */
  static final String READY_DAYS = "INDEX_READY_DAYS";

  IndexGateway() {
    super(
        Component.INDEX_GATEWAY,
        Templates::indexGateway,
        new Traits(
            /* volumeSize= */ "50Gi",
            Placement.SPREAD,
            List.of(Port.HTTP, Port.GRPC),
            /* peers= */ Map.of(),
            /* runsLoki= */ true,
            /* usesStore= */ true,
            /* onRequestPath= */ true));
  }

  @Override
  boolean stopsAtOnce() {
    return true;
  }

  @Override
  public Preset preset(StackSize size) {
    return switch (size) {
      case DEMO -> Preset.DEMO;
      case PICO -> new Preset(2, "150m", "250Mi");
      case EXTRA_SMALL -> new Preset(2, "500m", "1Gi");
      case SMALL, MEDIUM -> new Preset(2, "1", "2Gi");
    };
  }

  /**
   * While the compactor is suspended, the index gateways prove the object store in its place: they
   * fetch the newest index as they start, and crash if the store refuses. The setting comes from an
   * optional ConfigMap, so that suspending the compactor does not change their pod template.
   */
  @Override
  List<HasMetadata> ownObjects(Plan plan) {
    if (!plan.compactorSuspended() || !plan.templateRevision().atLeast(TemplateRevision.V2)) {
      return List.of();
    }
    return List.of(
        new ConfigMapBuilder()
            .withMetadata(Metadata.of(plan, storeCheck(plan), plan.labels(component)))
            .addToData(READY_DAYS, "1")
            .build());
  }

  @Override
  void customize(LokiPod pod, Plan plan) {
    if (plan.templateRevision().atLeast(TemplateRevision.V2)) {
      var source =
          new EnvVarSourceBuilder().withNewConfigMapKeyRef(READY_DAYS, storeCheck(plan), true);
      pod.container.addToEnv(new EnvVar(READY_DAYS, null, source.build()));
    }
  }

  private static String storeCheck(Plan plan) {
    return plan.name() + "-store-check";
  }

  /** Queriers look the gateways up every 5 s, and cluster DNS may cache an answer for 30 s. */
  @Override
  int shutdownDelaySeconds() {
    return 35;
  }
}
