package io.zonestack.rules;

import static java.util.stream.Collectors.joining;

import io.zonestack.api.RuleStatus;
import io.zonestack.health.ConditionHistory;
import io.zonestack.rules.Outcome.State;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;

/** Makes a rule's status from its outcome in each stack that selects it. */
final class RuleStatuses {
  private static final String NOT_SELECTED =
      "no stack selects it; check the stack's spec.rules, and that a stack in another namespace is"
          + " in the operator's --token-review-namespaces";

  private RuleStatuses() {}

  static RuleStatus of(
      SortedMap<String, Outcome> byStack, long generation, RuleStatus before, Instant now) {
    Outcome worst =
        byStack.values().stream().max(Comparator.comparing(Outcome::state)).orElse(null);
    String reason = worst == null ? "NotSelected" : worst.reason();
    State state = worst == null ? State.PENDING : worst.state();
    String message =
        worst == null
            ? NOT_SELECTED
            : byStack.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().state() != state))
                .limit(10)
                .map(entry -> "stack " + entry.getKey() + ": " + entry.getValue().message())
                .collect(joining("; "));
    boolean invalid = state == State.INVALID;
    var history = new ConditionHistory(before.conditions(), generation, now);
    return new RuleStatus(
        generation,
        reason,
        List.of(
            history.next(RuleStatus.READY, state == State.DELIVERED, reason, message),
            history.next(RuleStatus.DEGRADED, invalid, reason, invalid ? message : "")));
  }
}
