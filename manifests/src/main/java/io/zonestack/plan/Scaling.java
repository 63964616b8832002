package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Autoscaling;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.validation.Field;
import io.zonestack.validation.KubernetesChecks;
import org.jspecify.annotations.Nullable;

/**
 * Works out a component's replicas or autoscaling range.
 *
 * @param template the component's entry in {@code spec.template}
 */
record Scaling(ComponentDefinition definition, ZonePlan zones, Field template) {
  /** The size's replicas, raised to one for each of the factor's zones if traffic stays in them. */
  int defaultReplicas(int preset) {
    boolean inEachZone = zones.keepTrafficInZone() && definition.traits.onRequestPath();
    return inEachZone ? Math.max(preset, zones.factor()) : preset;
  }

  int replicas(@Nullable Integer given, int preset) {
    if (given == null || given == 0) {
      return unlessSuspended(roundUp(Math.max(preset, least())));
    }
    Field field = template.get("replicas");
    if (definition.traits.placement() == Placement.SINGLE_POD && given > 1) {
      field.problem("must be 1: only one " + definition.component.id() + " may work on a store");
    } else if (enough(given, field) && given % shares() != 0) {
      field.warning(
          "%d does not divide among %d zones, so the smaller zones carry more load per pod; use %d"
              .formatted(given, shares(), roundUp(given)));
    }
    return unlessSuspended(given);
  }

  /** A suspended compactor keeps its StatefulSet, and so its volume, with no pod. */
  private int unlessSuspended(int replicas) {
    boolean suspended = template.get("suspended").value().booleanValue();
    return suspended && definition.component == Component.COMPACTOR ? 0 : replicas;
  }

  /**
   * Whether to keep the replicas that a removed autoscaler left. They stay until the spec names a
   * count, since falling back to the size's default would shed pods that the load may still need.
   */
  boolean keepsWhatWasLeft(@Nullable Integer given) {
    Field field = template.get("replicas");
    boolean keeps = requireNonNullElse(given, 0) == 0;
    if (keeps) {
      field.warning(
          "is not set, so the pods that autoscaling left are kept; set it to the count that you want");
    }
    return keeps;
  }

  /** The range with its defaults filled in, or null if the component is not autoscaled. */
  @Nullable Autoscaling range(ComponentTemplate settings, int preset, PodPlan pod) {
    Autoscaling given = settings.autoscaling();
    if (given == null) {
      return null;
    }
    if (settings.replicas() != null && perZone()) {
      template.get("replicas").problem("excludes autoscaling; remove one of them");
    } else if (settings.replicas() != null) {
      template.get("replicas").warning("is ignored while autoscaling is set");
    }
    Field field = template.get("autoscaling").holding(Trees.mapper().valueToTree(given));
    int max = requireNonNullElse(given.maxReplicas(), Integer.MAX_VALUE);
    int min = requireNonNullElse(given.minReplicas(), Math.max(least(), Math.min(preset, max)));
    int evenMin = roundUp(min);
    int evenMax = max / shares() * shares();
    if (enough(min, field.get("minReplicas")) && evenMax < evenMin) {
      String why =
          evenMin == min ? "the minimum" : "to give each zone an equal share of the minimum";
      Field maximum = field.get("maxReplicas");
      maximum.problem("is %d, but must be at least %d, %s".formatted(max, evenMin, why));
    } else if (given.maxReplicas() != null
        && (evenMax != max || (given.minReplicas() != null && evenMin != min))) {
      field.warning(
          "the %d zones get equal shares, so the range is %d to %d"
              .formatted(shares(), evenMin, evenMax));
    }
    KubernetesChecks.autoscaling(field);
    ArrayNode metrics = field.get("metrics").value().isEmpty() ? null : given.metrics();
    ObjectNode behavior = field.get("behavior").value().isEmpty() ? null : given.behavior();
    if (metrics == null && pod.resources().findValue("cpu") == null) {
      field.warning(
          "scales on CPU, but the pods request none; set resources.requests.cpu or metrics");
    }
    if (perZone() && zones.values().isEmpty()) {
      field.problem(
          "needs a StatefulSet for each zone; list the zones in spec.replication.zones[].values");
    }
    return new Autoscaling(evenMin, evenMax, metrics, behavior);
  }

  boolean perZone() {
    return definition.traits.placement() == Placement.COPY_PER_ZONE;
  }

  /** The number of workloads that share the replicas. */
  private int shares() {
    return perZone() ? Math.max(1, zones.values().size()) : 1;
  }

  /** The fewest replicas. Ingesters need one for each copy, and one in each listed zone. */
  private int least() {
    return perZone() ? Math.max(zones.factor(), zones.values().size()) : 1;
  }

  private boolean enough(int replicas, Field field) {
    if (replicas < least()) {
      String bound = least() == zones.factor() ? "the replication factor" : "the number of zones";
      field.problem("is %d, fewer than %s (%d); raise it".formatted(replicas, bound, least()));
    }
    return replicas >= least();
  }

  private int roundUp(int replicas) {
    return (replicas + shares() - 1) / shares() * shares();
  }
}
