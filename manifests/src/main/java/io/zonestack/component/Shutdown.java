package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.validation.Durations;
import io.zonestack.validation.Field;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a component's pods stop. Kubernetes signals a pod at the moment that it takes it out of the
 * Services, so requests still arrive for a while. Loki's shutdown delay keeps it serving them. A
 * preStop sleep would do the same, but a cluster older than 1.34 can have that switched off.
 *
 * <p>With internal TLS, Loki stops its work but never exits, because its two HTTP servers wait for
 * each other. Such a pod takes its whole grace period, so that is kept short.
 */
record Shutdown(Plan plan, ComponentDefinition definition) {
  /** Loki's name for the delay in its configuration, where it holds for every component. */
  private static final String SETTING = "shutdown_delay";

  /** Kubernetes' default grace period, which a pod keeps for stopping after its delay. */
  private static final long STOP_SECONDS = 30;

  /** For a pod that stops its work at once. Until it is killed, a request to it hangs. */
  private static final long TLS_STOP_SECONDS = 5;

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
      pod.spec.withTerminationGracePeriodSeconds(delay + (own == null ? stopSeconds() : own));
    }
  }

  /** The grace period of a pod that is coming back, where that is less than the pod's own. */
  Optional<Long> restartSeconds(PodSpec pod) {
    return definition
        .restartSeconds(plan)
        .map(seconds -> delaySeconds() + seconds)
        .filter(seconds -> seconds < pod.getTerminationGracePeriodSeconds());
  }

  private long stopSeconds() {
    return plan.internalTls() && definition.stopsAtOnce() ? TLS_STOP_SECONDS : STOP_SECONDS;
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
