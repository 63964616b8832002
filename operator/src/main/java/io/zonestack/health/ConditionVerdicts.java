package io.zonestack.health;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.zonestack.api.RuleStatus;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneStack;
import io.zonestack.health.Verdict.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges custom resources by their conditions: ours, and others' that follow the convention. */
final class ConditionVerdicts {
  private ConditionVerdicts() {}

  static Verdict of(ZoneStack stack) {
    var status = stack.getStatus();
    return status == null
        ? ours(stack, null, null)
        : ours(stack, status.observedGeneration(), status.conditions());
  }

  static Verdict of(ZoneAutoscaler autoscaler) {
    var status = autoscaler.getStatus();
    return status == null
        ? ours(autoscaler, null, null)
        : ours(autoscaler, status.observedGeneration(), status.conditions());
  }

  static Verdict ofRule(CustomResource<?, RuleStatus> rule) {
    var status = rule.getStatus();
    return status == null
        ? ours(rule, null, null)
        : ours(rule, status.observedGeneration(), status.conditions());
  }

  private static Verdict ours(
      HasMetadata object, @Nullable Long observed, @Nullable List<Condition> reported) {
    Long generation = object.getMetadata().getGeneration();
    if (Verdict.isStale(object, observed)) {
      return Verdict.waiting(
          Verdict.STALE, "the operator has not yet seen generation " + generation);
    }
    List<Condition> conditions = requireNonNullElse(reported, List.of());
    return when(conditions, "Degraded", "True", Outcome.FAILED)
        .or(() -> when(conditions, "Progressing", "True", Outcome.WAITING))
        .or(() -> readiness(conditions, "Ready"))
        .orElse(Verdict.waiting("Unknown", "the operator has reported no Ready condition"));
  }

  static Verdict of(GenericKubernetesResource object) {
    Map<?, ?> status =
        object.getAdditionalProperties().get("status") instanceof Map<?, ?> map ? map : Map.of();
    List<Condition> conditions =
        status.get("conditions") instanceof List<?> list
            ? list.stream().map(ConditionVerdicts::condition).toList()
            : List.of();
    if ("CustomResourceDefinition".equals(object.getKind())) {
      return readiness(conditions, "Established")
          .orElse(Verdict.waiting("Pending", "it is not established yet"));
    }
    // The generation that was seen may be in the status, in the Ready condition, or in both.
    Stream<Long> ofReady =
        conditions.stream()
            .filter(c -> "Ready".equals(c.getType()))
            .map(Condition::getObservedGeneration);
    if (Stream.concat(Stream.ofNullable(generation(status)), ofReady)
        .anyMatch(seen -> seen != null && Verdict.isStale(object, seen))) {
      return Verdict.stale(object);
    }
    return when(conditions, "Stalled", "True", Outcome.FAILED)
        .or(() -> readiness(conditions, "Ready"))
        .orElse(Verdicts.EXISTS);
  }

  private static Condition condition(@Nullable Object entry) {
    Map<?, ?> fields = entry instanceof Map<?, ?> map ? map : Map.of();
    return new ConditionBuilder()
        .withType(Objects.toString(fields.get("type"), null))
        .withStatus(Objects.toString(fields.get("status"), null))
        .withReason(Objects.toString(fields.get("reason"), null))
        .withMessage(Objects.toString(fields.get("message"), null))
        .withObservedGeneration(generation(fields))
        .build();
  }

  private static @Nullable Long generation(Map<?, ?> fields) {
    return fields.get("observedGeneration") instanceof Number seen ? seen.longValue() : null;
  }

  private static Optional<Verdict> readiness(List<Condition> conditions, String type) {
    return when(conditions, type, "True", Outcome.SUCCEEDED)
        .or(() -> when(conditions, type, "False", Outcome.WAITING))
        .or(() -> when(conditions, type, "Unknown", Outcome.WAITING));
  }

  private static Optional<Verdict> when(
      List<Condition> conditions, String type, String status, Outcome outcome) {
    for (Condition condition : conditions) {
      if (type.equals(condition.getType()) && status.equals(condition.getStatus())) {
        String reason = requireNonNullElse(condition.getReason(), type);
        String message = requireNonNullElse(condition.getMessage(), type + " is " + status);
        return Optional.of(new Verdict(outcome, reason, message));
      }
    }
    return Optional.empty();
  }
}
