package io.zonestack.stack.transition;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Applied;
import io.zonestack.plan.Component;
import io.zonestack.plan.Layout;
import io.zonestack.plan.Plan;
import io.zonestack.plan.PodPlan;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Transitions;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.topology.NodeFit;
import io.zonestack.topology.Zones;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses the edits of a live stack that would strand data. {@link Transitions} words them. */
public final class SpecUpdateValidator {
  private SpecUpdateValidator() {}

  /**
   * Checks a plan against what was applied before. As exceptions, a topology key that no node has
   * may be corrected while no ingester has run, and a move to pinned sets may be taken back while
   * none of those has.
   *
   * @param live reads the stack's objects afresh, since a stale cache must not grant the exception
   * @param nodes the labels of each node, by name
   */
  public static void check(
      @Nullable Applied before,
      Plan plan,
      ObservedState observed,
      Supplier<ObservedState> live,
      Map<String, Map<String, String>> nodes,
      Instant now)
      throws StackRefusedException {
    if (refusals(before, plan, observed, now).isEmpty()) {
      return;
    }
    ObservedState latest = live.get();
    List<Problem> refused =
        refusals(
            before == null ? null : withoutTypos(before, plan, latest, nodes), plan, latest, now);
    if (!refused.isEmpty()) {
      throw new StackRefusedException(ConditionDetail.listing("ChangeRefused", refused));
    }
  }

  /** Says why the nodes cannot give the plan's ingesters their zones, if they cannot. */
  public static Optional<ConditionDetail> nodeMisfit(
      Plan plan, Map<String, Map<String, String>> nodes) {
    return nodeMisfit(plan, plan.topologyKeys(), plan.zoneValues(), nodes)
        .map(misfit -> new ConditionDetail(misfit.reason(), misfit.message()));
  }

  private static Optional<NodeFit> nodeMisfit(
      Plan plan, List<String> keys, List<String> values, Map<String, Map<String, String>> nodes) {
    PodPlan pod = plan.component(Component.INGESTER).pod();
    Map<String, Map<String, String>> eligible = new HashMap<>(nodes);
    eligible.entrySet().removeIf(node -> !pod.mayRunOn(node.getKey(), node.getValue()));
    return NodeFit.check(keys, values, plan.factor(), eligible);
  }

  /**
   * Leaves out what has had no effect yet. Returns null, as for a new stack, if no ingester has run
   * at all and the old settings do not fit the nodes.
   */
  private static @Nullable Applied withoutTypos(
      Applied before, Plan plan, ObservedState observed, Map<String, Map<String, String>> nodes) {
    List<String> keys = requireNonNullElse(before.topologyKeys(), List.of());
    List<String> values = requireNonNullElse(before.zoneValues(), List.of());
    if (observed.ingesterSetsThatRan().isEmpty()
        && nodeMisfit(plan, keys, values, nodes).isPresent()) {
      return null;
    }
    List<String> ran =
        observed.ingesterSetsThatRan().stream().map(set -> set.getMetadata().getName()).toList();
    return ran.equals(List.of(plan.nameOf(Component.INGESTER)))
        ? new Applied(Layout.SPREAD.id(), keys, List.of(), before.schemas(), before.storageType())
        : before;
  }

  /** StatefulSets that were made by hand have no record, so each that has run is checked too. */
  private static List<Problem> refusals(
      @Nullable Applied before, Plan plan, ObservedState observed, Instant now) {
    return Stream.concat(
            Stream.ofNullable(before),
            observed.ingesterSetsThatRan().stream().map(set -> layoutOf(set, plan)))
        .map(applied -> Transitions.check(applied, plan, now))
        .filter(problems -> !problems.isEmpty())
        .findFirst()
        .orElseGet(() -> movedValues(plan, observed));
  }

  /** A set that has run stays pinned by the label that it was made for, also while it leaves. */
  private static List<Problem> movedValues(Plan plan, ObservedState observed) {
    String key = plan.zones().pinnedKey();
    return observed.ingesterSetsThatRan().stream()
        .filter(
            set -> {
              String value = set.getMetadata().getAnnotations().get(Keys.PINNED_TO);
              Map<String, String> selector =
                  set.getSpec().getTemplate().getSpec().getNodeSelector();
              return key != null
                  && value != null
                  && !value.equals(selector.get(key))
                  && plan.topologyKeys().stream().map(selector::get).anyMatch(value::equals);
            })
        .limit(1)
        .map(
            set ->
                new Problem(
                    "spec.replication.zones",
                    "the values of a live stack cannot move to the key %s, as %s is pinned by another; undo the edit, or create a new stack"
                        .formatted(key, set.getMetadata().getName())))
        .toList();
  }

  /** By its name, {@code logs-ingester} is spread, and {@code logs-ingester-a} is pinned to a. */
  private static Applied layoutOf(StatefulSet set, Plan plan) {
    String name = set.getMetadata().getName();
    String spreadName = plan.nameOf(Component.INGESTER);
    List<String> keys =
        Zones.keys(
            set.getSpec().getTemplate().getMetadata().getAnnotations().get(Keys.ZONE_LABELS));
    if (name.equals(spreadName)) {
      return new Applied(Layout.SPREAD.id(), keys, List.of(), null, null);
    }
    String zone = name.replaceFirst(Pattern.quote(spreadName + "-"), "");
    return new Applied(Layout.PINNED.id(), keys, List.of(zone), null, null);
  }
}
