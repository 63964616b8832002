package io.zonestack.health;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a resource's next conditions, keeping each lastTransitionTime until its status changes. */
public record ConditionHistory(
    @Nullable List<Condition> before, @Nullable Long generation, Instant now) {
  public Condition next(String type, boolean holds, String reason, String message) {
    String status = holds ? "True" : "False";
    String since =
        requireNonNullElse(before, List.<Condition>of()).stream()
            .filter(old -> type.equals(old.getType()) && status.equals(old.getStatus()))
            .map(Condition::getLastTransitionTime)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
    return new Condition(since, message, generation, reason, status, type);
  }
}
