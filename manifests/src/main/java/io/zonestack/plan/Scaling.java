package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Autoscaling;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.validation.Findings;
import io.zonestack.validation.KubernetesChecks;
import org.jspecify.annotations.Nullable;

/** Works out a component's replicas or autoscaling range. */
final class Scaling {
  private final Component component;
  private final Placement placement;
  private final ZonePlan zones;
  private final Findings findings;

  /** The number of workloads that share the replicas. */
  private final int shares;

  /** The fewest replicas that the component may have. */
  private final int least;

  Scaling(ComponentDefinition definition, ZonePlan zones, Findings findings) {
    this.component = definition.component;
    this.placement = definition.traits.placement();
    this.zones = zones;
    this.findings = findings;
    boolean perZone = placement == Placement.COPY_PER_ZONE;
    this.shares = perZone ? Math.max(1, zones.values().size()) : 1;
    this.least = perZone ? zones.leastIngesters() : 1;
  }

  int replicas(@Nullable Integer given, int preset) {
    if (given == null || given == 0) {
      return roundUp(Math.max(preset, least));
    }
    String path = component.path() + ".replicas";
    if (placement == Placement.SINGLE_POD && given > 1) {
      findings.problem(path, "must be 1: only one " + component.id() + " may work on a store");
    } else if (enough(given, path) && given % shares != 0) {
      findings.warning(
          path,
          "%d does not divide among %d zones, so the smaller zones carry more load per pod; use %d"
              .formatted(given, shares, roundUp(given)));
    }
    return given;
  }

  /**
   * Whether to keep the replicas that a removed autoscaler left. They stay until the spec names a
   * count, since falling back to the size's default would shed pods that the load may still need.
   */
  boolean keepsWhatWasLeft(@Nullable Integer given) {
    boolean keeps = requireNonNullElse(given, 0) == 0;
    if (keeps) {
      findings.warning(
          component.path() + ".replicas",
          "is not set, so the pods that autoscaling left are kept; set it to the count that you want");
    }
    return keeps;
  }

  Autoscaling range(ComponentTemplate template, Autoscaling given, int preset, PodPlan pod) {
    String path = component.path() + ".autoscaling";
    boolean perZone = placement == Placement.COPY_PER_ZONE;
    if (template.replicas() != null && perZone) {
      findings.problem(component.path() + ".replicas", "excludes autoscaling; remove one of them");
    } else if (template.replicas() != null) {
      findings.warning(component.path() + ".replicas", "is ignored while autoscaling is set");
    }
    int max = requireNonNullElse(given.maxReplicas(), Integer.MAX_VALUE);
    int min = requireNonNullElse(given.minReplicas(), Math.max(least, Math.min(preset, max)));
    int evenMin = roundUp(min);
    int evenMax = max / shares * shares;
    if (enough(min, path + ".minReplicas") && evenMax < evenMin) {
      findings.problem(
          path + ".maxReplicas",
          "is %d, but must be at least %d, %s"
              .formatted(
                  max,
                  evenMin,
                  evenMin == min
                      ? "the minimum"
                      : "to give each zone an equal share of the minimum"));
    } else if (given.maxReplicas() != null
        && (evenMax != max || (given.minReplicas() != null && evenMin != min))) {
      findings.warning(
          path,
          "the %d zones get equal shares, so the range is %d to %d"
              .formatted(shares, evenMin, evenMax));
    }
    if (given.metrics() != null) {
      KubernetesChecks.metrics(given.metrics(), path + ".metrics", findings);
    }
    if (given.behavior() != null) {
      KubernetesChecks.behavior(given.behavior(), path + ".behavior", findings);
    }
    if ((given.metrics() == null || given.metrics().isEmpty())
        && !pod.resources().path("requests").has("cpu")
        && !pod.resources().path("limits").has("cpu")) {
      findings.warning(
          path, "scales on CPU, but the pods request none; set resources.requests.cpu or metrics");
    }
    if (perZone && zones.values().isEmpty()) {
      findings.problem(
          path,
          "needs a StatefulSet for each zone; list the zones in spec.replication.zones[].values");
    }
    return copy(given, evenMin, evenMax);
  }

  /** Copies the metrics and the behavior into a new range, and leaves out empty ones. */
  static Autoscaling copy(Autoscaling range, @Nullable Integer min, @Nullable Integer max) {
    return new Autoscaling(
        min,
        max,
        range.metrics() == null || range.metrics().isEmpty() ? null : range.metrics().deepCopy(),
        range.behavior() == null || range.behavior().isEmpty()
            ? null
            : range.behavior().deepCopy());
  }

  private boolean enough(int replicas, String path) {
    if (replicas < least) {
      findings.problem(
          path,
          "is %d, fewer than %s (%d); raise it"
              .formatted(
                  replicas,
                  least == zones.factor() ? "the replication factor" : "the number of zones",
                  least));
    }
    return replicas >= least;
  }

  private int roundUp(int replicas) {
    return (replicas + shares - 1) / shares * shares;
  }
}
