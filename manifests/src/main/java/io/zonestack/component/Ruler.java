package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Evaluates alerting and recording rules. */
final class Ruler extends ComponentDefinition {
  Ruler() {
    super(
        Component.RULER,
        Templates::ruler,
        new Traits(
            /* volumeSize= */ null,
            Placement.SPREAD,
            List.of(Port.HTTP, Port.GRPC, Port.GOSSIP),
            Map.of(),
            /* usesStore= */ true,
            /* onRequestPath= */ false));
  }

  @Override
  public boolean enabled(ZoneStackSpec spec) {
    return spec.rulesEnabled();
  }

  @Override
  Optional<ObjectNode> ownSettings(Plan plan) {
    return Optional.of(Trees.object());
  }

  @Override
  public Preset preset(StackSize size) {
    return Preset.DEMO;
  }
}
