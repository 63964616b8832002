package io.zonestack.component;

import io.fabric8.kubernetes.api.model.Service;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import java.util.List;
import java.util.Map;

/** Takes queries, splits them, and queues the parts for the queriers. */
final class QueryFrontend extends ComponentDefinition.Core {
  QueryFrontend() {
    super(
        Component.QUERY_FRONTEND,
        Templates::queryFrontend,
        new Traits(
            /* volumeSize= */ null,
            Placement.SPREAD,
            List.of(Port.HTTP, Port.GRPC),
            Map.of(Component.QUERIER, Port.HTTP, Component.COMPACTOR, Port.GRPC),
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
      case SMALL, MEDIUM -> new Preset(2, "4", "2560Mi");
    };
  }

  /**
   * A frontend hands queries to every querier that is connected, also to one in a lost zone. Short
   * keep-alives close that connection, and the frontend then repeats its queries on other queriers.
   *
   * <p>Each cancelled query disconnects one of a querier's workers for up to 5 s, and Loki reports
   * a frontend without workers as unready. That would send its zone's clients to a lost zone.
   */
  @Override
  void customize(LokiPod pod, Plan plan) {
    Compactor.skipDeletionLookups(pod, plan);
    if (plan.templateRevision().atLeast(TemplateRevision.V2)) {
      pod.checkReadyOnlyAtStart();
      pod.addUnlessConfigured(
          "-server.grpc.keepalive.time=2s", "/server/grpc_server_keepalive_time");
      pod.addUnlessConfigured(
          "-server.grpc.keepalive.timeout=3s", "/server/grpc_server_keepalive_timeout");
    }
  }

  /** A frontend is ready only once a querier has connected, so queriers must find unready ones. */
  @Override
  List<Service> services(Plan plan) {
    Service grpc = Services.of(plan, component, Port.GRPC);
    grpc.getSpec().setPublishNotReadyAddresses(true);
    return List.of(Services.forClients(plan, component), grpc);
  }
}
