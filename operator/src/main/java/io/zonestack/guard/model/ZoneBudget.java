package io.zonestack.guard.model;

import io.zonestack.validation.MaxUnavailable;
import java.util.Map;

/**
 * One of rollout-operator's ZoneAwarePodDisruptionBudgets.
 *
 * @param budget an amount of zero forbids evictions
 * @param byPartition whether it counts by partition, a mode that the guards do not have
 */
public record ZoneBudget(
    String name, Map<String, String> selector, MaxUnavailable budget, boolean byPartition) {
  public boolean selects(GuardedSet set) {
    return set.templateLabels().entrySet().containsAll(selector.entrySet());
  }

  int limit(GuardedSet set) {
    return budget.amount() <= 0 ? 0 : budget.of(set.ordinals().replicas());
  }
}
