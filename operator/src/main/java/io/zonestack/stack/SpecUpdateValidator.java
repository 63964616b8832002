package io.zonestack.stack;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Applied;
import io.zonestack.drift.ManagedFields;
import io.zonestack.kube.Json;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Transitions;
import io.zonestack.topology.NodeFit;
import io.zonestack.topology.Zones;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a spec may follow the one that is in force. */
final class SpecUpdateValidator {
  private SpecUpdateValidator() {}

  /**
   * Refuses what would strand data. A key or a zone that no node has may be corrected, as long as
   * none of its ingesters has run.
   *
   * @param live reads the stack's objects afresh, which an exception to the rule needs
   * @param nodes reads the labels of every node
   */
  static void check(
      Stack stack,
      Plan plan,
      ObservedState inventory,
      Supplier<ObservedState> live,
      Supplier<Map<String, Map<String, String>>> nodes,
      Instant now)
      throws Blocked {
    Applied before = inForce(stack, inventory);
    if (refusals(before, plan, inventory, now).isEmpty()) {
      return;
    }
    ObservedState latest = live.get();
    List<String> refused =
        refusals(
            before == null ? null : whatRan(before, plan, latest, nodes.get()), plan, latest, now);
    if (!refused.isEmpty()) {
      throw new Blocked(Cause.of("ChangeRefused", refused));
    }
  }

  /** The nodes that the plan's ingesters may run on. */
  static Optional<NodeFit> fit(
      Plan plan, List<String> keys, List<String> values, Map<String, Map<String, String>> nodes) {
    Map<String, String> selector = plan.component(Component.INGESTER).pod().nodeSelector();
    Map<String, Map<String, String>> eligible = new HashMap<>(nodes);
    eligible.values().removeIf(labels -> !labels.entrySet().containsAll(selector.entrySet()));
    return NodeFit.check(keys, values, plan.factor(), eligible);
  }

  /** A restore from a backup drops the status, so the ingester sets carry a copy. */
  private static @Nullable Applied inForce(Stack stack, ObservedState inventory) {
    if (stack.status().applied() != null) {
      return stack.status().applied();
    }
    try {
      String copy =
          inventory.ingesterSets().stream()
              .map(set -> set.getMetadata().getAnnotations().get(ManagedFields.IN_FORCE))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse("null");
      return Json.MAPPER.readValue(copy, Applied.class);
    } catch (JsonProcessingException edited) {
      return null;
    }
  }

  private static @Nullable Applied whatRan(
      Applied before, Plan plan, ObservedState inventory, Map<String, Map<String, String>> nodes) {
    List<String> keys = requireNonNullElse(before.topologyKeys(), List.of());
    List<String> values = requireNonNullElse(before.zoneValues(), List.of());
    if (inventory.ingesterSetsThatRan().isEmpty() && fit(plan, keys, values, nodes).isPresent()) {
      return null;
    }
    Predicate<String> real =
        value ->
            inventory.hasRun(plan.nameOf(Component.INGESTER) + "-" + value)
                || nodes.values().stream()
                    .anyMatch(labels -> keys.stream().map(labels::get).anyMatch(value::equals));
    return new Applied(
        before.layout(),
        keys,
        values.stream().filter(real).toList(),
        before.schemas(),
        before.storageType());
  }

  /** Sets that were made by hand have no record, so their names and keys are compared too. */
  private static List<String> refusals(
      @Nullable Applied before, Plan plan, ObservedState inventory, Instant now) {
    List<Problem> problems = Transitions.check(before, plan, now);
    if (!problems.isEmpty()) {
      return problems.stream().map(Problem::toString).toList();
    }
    List<String> planned =
        plan.workloads(Component.INGESTER).stream().map(Plan.Workload::name).toList();
    return inventory.ingesterSetsThatRan().stream()
        .filter(
            set ->
                !planned.contains(set.getMetadata().getName())
                    || !keysOf(set).equals(plan.topologyKeys()))
        .map(
            set ->
                "spec.replication.zones: StatefulSet %s holds ingesters by the keys %s, and the layout and keys of a live stack cannot change; restore them, or make a new stack"
                    .formatted(set.getMetadata().getName(), keysOf(set)))
        .limit(1)
        .toList();
  }

  private static List<String> keysOf(StatefulSet set) {
    return Zones.keys(
        set.getSpec().getTemplate().getMetadata().getAnnotations().get(Keys.ZONE_LABELS));
  }
}
