package io.zonestack.stack.transition;

import io.zonestack.guard.model.Ledger;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.topology.PodName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Follows the ingester sets that an edit of the zones has left out of the spec. */
public final class LeavingSets {
  private LeavingSets() {}

  /**
   * The ingester sets that must stay rendered even if the spec lacks them: those that have run,
   * until the guard has emptied them and seen their ingesters out of the ring.
   *
   * @param ledger reads the guard's ledger afresh, so that it is no older than the sets
   */
  public static List<String> toKeep(ObservedState observed, Supplier<Ledger> ledger) {
    // A set that was deleted without its pods is made again, or they could never leave.
    Stream<String> ofPods =
        observed.pods().stream()
            .filter(
                pod ->
                    ObservedState.isIngester(pod)
                        && pod.getSpec().getNodeName() != null
                        && !pod.isMarkedForDeletion())
            .flatMap(pod -> PodName.parse(pod.getMetadata().getName()).stream())
            .map(PodName::set);
    Stream<String> sets =
        observed.ingesterSets().stream()
            .filter(
                set ->
                    observed.isEmptied(set)
                        ? ledger.get().isDownscaling(set.getMetadata().getName())
                        : ObservedState.isLeaving(set)
                            || observed.hasRun(set.getMetadata().getName()))
            .map(set -> set.getMetadata().getName());
    return Stream.concat(sets, ofPods).distinct().sorted().toList();
  }

  /** The steps that the plan's change of zones has left, for {@code diff}. */
  public static List<String> steps(Plan plan, ObservedState observed) {
    List<String> steps = new ArrayList<>();
    if (plan.leavingWorkloads().isEmpty()) {
      return steps;
    }
    for (Plan.Workload set : plan.workloads(Component.INGESTER)) {
      if (!observed.hasRun(set.name())) {
        steps.add(set.name() + " comes up and joins the ring");
      }
    }
    for (Plan.Workload set : plan.leavingWorkloads()) {
      steps.add(
          "the ingesters of %s flush and leave the ring%s, %s or more after another zone's last downscale"
              .formatted(
                  set.name(),
                  set.pinnedTo() == null ? " one at a time" : "",
                  plan.rollout().minTimeBetweenZoneDownscales()));
      steps.add(set.name() + " is deleted, and its claims stay");
    }
    return steps;
  }
}
