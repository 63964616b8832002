package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.validation.Durations;
import io.zonestack.validation.Field;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a component's pods stop. Kubernetes signals a pod at the moment that it takes it out of the
 * Services, so requests still arrive for a while. Loki's shutdown delay keeps it serving them. A
 * preStop sleep would do the same, but a cluster older than 1.34 can have that switched off.
 */
record Shutdown(Plan plan, ComponentDefinition definition) {
  /** Loki's name for the delay in its configuration, where it holds for every component. */
  private static final String SETTING = "shutdown_delay";

  /** Kubernetes' default grace period, which a pod keeps for stopping after its delay. */
  private static final long STOP_SECONDS = 30;

  void check(Field grace) {
    Integer given = givenGrace();
    if (given != null && given <= delaySeconds()) {
      grace.problem(
          "is %d, so the pods would be killed during their shutdown delay of %d s; use %d or more"
              .formatted(given, delaySeconds(), delaySeconds() + STOP_SECONDS));
    }
  }

  /** Adds the delay, and a grace period that covers it, over the one that the component set. */
  void addTo(LokiPod pod) {
    long delay = delaySeconds();
    if (delay > 0 && !plan.config().hasNonNull(SETTING)) {
      pod.container.addToArgs("-shutdown-delay=" + delay + "s");
    }
    Integer given = givenGrace();
    if (given != null) {
      pod.spec.withTerminationGracePeriodSeconds(given.longValue());
    } else if (delay > 0 && plan.templateRevision().atLeast(TemplateRevision.V2)) {
      Long own = pod.spec.getTerminationGracePeriodSeconds();
      pod.spec.withTerminationGracePeriodSeconds(delay + (own == null ? STOP_SECONDS : own));
    }
  }

  private @Nullable Integer givenGrace() {
    return plan.component(definition.component).pod().graceSeconds();
  }

  private long delaySeconds() {
    JsonNode configured = plan.config().get(SETTING);
    if (configured != null && !configured.isNull()) {
      return Durations.parse(configured.asText()).orElse(Duration.ZERO).toSeconds();
    }
    return plan.templateRevision().atLeast(TemplateRevision.V2)
        ? definition.shutdownDelaySeconds()
        : 0;
  }
}
