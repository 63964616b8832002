package io.zonestack.component;

import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import java.util.List;
import java.util.Set;

/** Compacts the index in the object store, and applies retention. */
final class Compactor extends ComponentDefinition.Core {
  Compactor() {
    super(
        Component.COMPACTOR,
        Templates::compactor,
        new Traits(
            /* volumeSize= */ "10Gi",
            Placement.SINGLE_POD,
            List.of(Port.HTTP, Port.GRPC, Port.GOSSIP),
            /* peers= */ Set.of(),
            /* usesStore= */ true,
            /* onRequestPath= */ false));
  }

  @Override
  public Preset preset(StackSize size) {
    return switch (size) {
      case DEMO -> Preset.DEMO;
      case PICO -> new Preset(1, "500m", "500Mi");
      case EXTRA_SMALL -> new Preset(1, "1", "2Gi");
      case SMALL, MEDIUM -> new Preset(1, "2", "4Gi");
    };
  }

  /**
   * Turns retention off in a pod that runs queries, unless the spec sets a deletion mode. With it
   * on, each query asks the compactor for deletions, and logs an error because they are disabled.
   */
  static void skipDeletionLookups(LokiPod pod, Plan plan) {
    if (!plan.config().path("limits_config").has("deletion_mode")) {
      pod.container.addToArgs("-compactor.retention-enabled=false");
    }
  }
}
