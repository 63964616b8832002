package io.zonestack.component;

import io.fabric8.kubernetes.api.model.Service;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.Map;

/** Takes pushes, and sends each line to the ingesters that own its stream. */
final class Distributor extends ComponentDefinition.Core {
  Distributor() {
    super(
        Component.DISTRIBUTOR,
        Templates::distributor,
        new Traits(
            /* volumeSize= */ null,
            Placement.SPREAD,
            List.of(Port.HTTP, Port.GRPC, Port.GOSSIP),
            Map.of(Component.INGESTER, Port.GRPC),
            /* runsLoki= */ true,
            /* usesStore= */ false,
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
      case PICO -> new Preset(2, "500m", "500Mi");
      case EXTRA_SMALL -> new Preset(2, "1", "1Gi");
      case SMALL, MEDIUM -> new Preset(2, "2", "2Gi");
    };
  }

  @Override
  public void check(Plan plan, Field spec, Field settings) {
    super.check(plan, spec, settings);
    OtlpChecks.check(plan, spec);
  }

  @Override
  List<Service> services(Plan plan) {
    return List.of(Services.forClients(plan, component), Services.of(plan, component, Port.GRPC));
  }
}
