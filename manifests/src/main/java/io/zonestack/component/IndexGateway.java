package io.zonestack.component;

import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import java.util.List;
import java.util.Map;

/** Keeps a copy of the index on its volume, and answers the queriers' lookups in it. */
final class IndexGateway extends ComponentDefinition.Core {
  IndexGateway() {
    super(
        Component.INDEX_GATEWAY,
        Templates::indexGateway,
        new Traits(
            /* volumeSize= */ "50Gi",
            Placement.SPREAD,
            List.of(Port.HTTP, Port.GRPC),
            /* peers= */ Map.of(),
            /* usesStore= */ true,
            /* onRequestPath= */ true));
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

  /** Queriers look the gateways up every 5 s, and cluster DNS may cache an answer for 30 s. */
  @Override
  int shutdownDelaySeconds() {
    return 35;
  }
}
