package io.zonestack.health;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerCondition;
import java.util.Optional;

/**
 * Judges a HorizontalPodAutoscaler by its conditions alone, since its controller sets no
 * observedGeneration. Conditions are never cleared, so some may be stale.
 */
final class AutoscalerVerdicts {
  private AutoscalerVerdicts() {}

  static Verdict of(HorizontalPodAutoscaler autoscaler) {
    var able = condition(autoscaler, "AbleToScale");
    var unable = able.filter(c -> "False".equals(c.getStatus()));
    // ScalingActive keeps its last value after the target is deleted.
    if (unable.isPresent() && reason(unable.get()).equals("FailedGetScale")) {
      return Verdict.waiting("FailedGetScale", message(unable.get()));
    }
    var active = condition(autoscaler, "ScalingActive");
    if (active.isEmpty()) {
      return able.map(c -> Verdict.waiting(reason(c), message(c)))
          .orElse(Verdict.waiting("Unknown", "its controller has not reported on it yet"));
    }
    String reason = reason(active.get());
    String message =
        message(active.get())
            + unable.map(c -> "; unable to scale (" + reason(c) + "): " + message(c)).orElse("");
    String status = active.get().getStatus();
    if ("True".equals(status)) {
      return Verdict.succeeded("Configured", message);
    }
    if (reason.equals("ScalingDisabled")) {
      return Verdict.succeeded(reason, message);
    }
    return "False".equals(status) && !reason.startsWith("FailedGet")
        ? Verdict.failed(reason, message)
        : Verdict.waiting(reason, message);
  }

  private static Optional<HorizontalPodAutoscalerCondition> condition(
      HorizontalPodAutoscaler autoscaler, String type) {
    return Optional.ofNullable(autoscaler.getStatus()).stream()
        .flatMap(status -> status.getConditions().stream())
        .filter(c -> type.equals(c.getType()))
        .findFirst();
  }

  private static String reason(HorizontalPodAutoscalerCondition condition) {
    return requireNonNullElse(condition.getReason(), "Unknown");
  }

  private static String message(HorizontalPodAutoscalerCondition condition) {
    return requireNonNullElse(condition.getMessage(), reason(condition));
  }
}
