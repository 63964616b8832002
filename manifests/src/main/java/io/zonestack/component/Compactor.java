package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.Map;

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
            /* peers= */ Map.of(),
            /* runsLoki= */ true,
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

  @Override
  public void check(Plan plan, Field spec, Field settings) {
    super.check(plan, spec, settings);
    Field templates = spec.get("template");
    for (String other : templates.keys()) {
      Field suspended = templates.get(other).get("suspended");
      if (suspended.isSet() && !other.equals(component.id())) {
        suspended.problem("only the compactor can be suspended; remove it");
      }
    }
    if (plan.compactorSuspended()) {
      String deletions =
          hasDeletionMode(plan) ? ", and queries show lines that were asked to be deleted" : "";
      settings
          .get("suspended")
          .warning(
              "no compactor runs, so this stack neither compacts the index nor applies retention%s; unset it once no other compactor works on the bucket"
                  .formatted(deletions));
    }
  }

  /**
   * Without a global period, each pass of retention reads the whole index, and Loki starts one
   * every 15 minutes. So they become daily. Tenants' rules play no part in this choice, because
   * editing them must restart nothing.
   */
  @Override
  void customize(LokiPod pod, Plan plan) {
    JsonNode config = plan.config();
    if (plan.templateRevision().atLeast(TemplateRevision.V2)
        && plan.limits().global().retention() == null
        && !config.path("limits_config").hasNonNull("retention_period")
        && !config.path("limits_config").hasNonNull("retention_stream")) {
      pod.addUnlessConfigured(
          "-compactor.apply-retention-interval=24h", "/compactor/apply_retention_interval");
    }
  }

  /**
   * Turns retention off in a pod that runs queries, unless the spec sets a deletion mode. With it
   * on, each query asks the compactor for deletions, and logs an error because they are disabled.
   */
  static void skipDeletionLookups(LokiPod pod, Plan plan) {
    if (!hasDeletionMode(plan)) {
      pod.container.addToArgs("-compactor.retention-enabled=false");
    }
  }

  private static boolean hasDeletionMode(Plan plan) {
    return plan.config().path("limits_config").has("deletion_mode");
  }
}
