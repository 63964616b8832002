package io.zonestack.component;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Authenticates callers, and passes their pushes and queries to Loki. It is zonestack's own proxy,
 * so it has no part in Loki's configuration, and switching it on restarts no other pod.
 */
final class Gateway extends ComponentDefinition {
  /** After SIGTERM the proxy serves on for 10 s, and then lets requests finish for up to 45 s. */
  private static final int DELAY_SECONDS = 10;

  private static final int GRACE_SECONDS = 60;

  Gateway() {
    super(
        Component.GATEWAY,
        Templates::gateway,
        new Traits(
            /* volumeSize= */ null,
            Placement.SPREAD,
            List.of(Port.PUBLIC, Port.GATEWAY_METRICS),
            Map.of(
                Component.DISTRIBUTOR,
                Port.HTTP,
                Component.QUERY_FRONTEND,
                Port.HTTP,
                Component.RULER,
                Port.HTTP),
            /* runsLoki= */ false,
            /* usesStore= */ false,
            /* onRequestPath= */ true));
  }

  /** The gateway of a stack that has one. */
  static GatewayPlan in(Plan plan) {
    return requireNonNull(plan.gateway());
  }

  @Override
  public boolean enabled(ZoneStackSpec spec) {
    return spec.tenants() != null;
  }

  @Override
  Optional<ObjectNode> ownSettings(Plan plan) {
    return Optional.empty();
  }

  /** Every request passes the gateway. */
  @Override
  boolean surgesFirst() {
    return true;
  }

  @Override
  void addDestinations(Destinations outside, Plan plan) {
    outside.addAuthorities(in(plan));
  }

  @Override
  public Preset preset(StackSize size) {
    return switch (size) {
      case DEMO -> new Preset(2, Map.of());
      case PICO, EXTRA_SMALL -> new Preset(2, "500m", "500Mi");
      case SMALL, MEDIUM -> new Preset(2, "1", "1Gi");
    };
  }

  @Override
  public void check(Plan plan, Field spec, Field settings) {
    if (graceSeconds(plan) <= DELAY_SECONDS) {
      settings
          .get("terminationGracePeriodSeconds")
          .problem(
              "is %d, so the pods would be killed during their shutdown delay of %d s; use %d or more"
                  .formatted(graceSeconds(plan), DELAY_SECONDS, GRACE_SECONDS));
    }
    Field tenancy = spec.get("config").get("auth_enabled");
    if (tenancy.isSet() && !tenancy.text().equals("true")) {
      tenancy.problem("would put all tenants' logs together, for each of them to read; remove it");
    }
    OpenShiftLabels.check(plan, spec);
    new GatewayAccess(plan).check(spec.get("tenants"), settings.get("serviceAliases"));
  }

  @Override
  ComponentPod pod(Plan plan, String lokiConfigName) {
    ComponentPod pod = new GatewayPod(plan, this);
    pod.spec.withTerminationGracePeriodSeconds((long) graceSeconds(plan));
    return pod;
  }

  /** The ConfigMap's name is fixed, because the proxy reloads it with no restart. */
  @Override
  List<HasMetadata> ownObjects(Plan plan) {
    return List.of(
        StackObjects.serviceAccount(Metadata.of(plan, component)),
        new ConfigMapBuilder()
            .withMetadata(Metadata.of(plan, component))
            .addToData(GatewayConfig.FILE, GatewayConfig.of(plan))
            .build());
  }

  @Override
  List<Service> services(Plan plan) {
    return new GatewayAccess(plan).services();
  }

  @Override
  Optional<HasMetadata> ingress(Plan plan) {
    return new GatewayAccess(plan).ingress();
  }

  private int graceSeconds(Plan plan) {
    return requireNonNullElse(plan.component(component).pod().graceSeconds(), GRACE_SECONDS);
  }
}
