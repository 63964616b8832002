package io.zonestack.health;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetStatus;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.zonestack.api.Keys;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.topology.PodName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges StatefulSets, DaemonSets and Jobs. Only a pod of the current template can fail one. */
final class WorkloadVerdicts {
  private WorkloadVerdicts() {}

  static Verdict of(StatefulSet set, RelatedObjects related) {
    StatefulSetStatus status = requireNonNullElse(set.getStatus(), new StatefulSetStatus());
    if (Verdict.isStale(set, status.getObservedGeneration())) {
      return Verdict.stale(set);
    }
    int desired = replicas(set.getSpec().getReplicas());
    int ready = count(status.getReadyReplicas());
    int updated = count(status.getUpdatedReplicas());
    String counts = counts(ready, updated, desired);
    Optional<Verdict> cause = cause(podsOf(set, related), pod -> isUpdated(pod, set), related);
    if (cause.isPresent()) {
      return cause.get().about(counts);
    }
    var strategy = set.getSpec().getUpdateStrategy();
    int partition =
        strategy == null || strategy.getRollingUpdate() == null
            ? 0
            : count(strategy.getRollingUpdate().getPartition());
    boolean outdated = updated < desired - partition;
    if (outdated && "true".equals(set.getMetadata().getAnnotations().get(Keys.PAUSED))) {
      return Verdict.waiting("Paused", counts + ": the rollout is paused");
    }
    if (outdated || ready != desired || count(status.getReplicas()) != desired) {
      return Verdict.waiting(Verdict.PROGRESSING, counts);
    }
    int target = number(set, Keys.DESIRED_REPLICAS, desired);
    return target < desired
        ? Verdict.waiting("Downscaling", counts + ": it is to shrink to " + target)
        : Verdict.succeeded("Ready", counts);
  }

  static Verdict of(DaemonSet set, RelatedObjects related) {
    DaemonSetStatus status = requireNonNullElse(set.getStatus(), new DaemonSetStatus());
    if (Verdict.isStale(set, status.getObservedGeneration())) {
      return Verdict.stale(set);
    }
    int desired = count(status.getDesiredNumberScheduled());
    int available = count(status.getNumberAvailable());
    int updated = count(status.getUpdatedNumberScheduled());
    String counts = counts(available, updated, desired);
    if (available == desired && updated == desired) {
      return Verdict.succeeded("Ready", counts);
    }
    String template =
        set.getMetadata().getAnnotations().get("deprecated.daemonset.template.generation");
    Predicate<Pod> current = pod -> hasLabel(pod, "pod-template-generation", template);
    return explain(
        counts, cause(related.podsOf(set, set.getSpec().getSelector()), current, related));
  }

  static Verdict of(Job job, RelatedObjects related) {
    for (var condition : requireNonNullElse(job.getStatus(), new JobStatus()).getConditions()) {
      if ("True".equals(condition.getStatus()) && "Complete".equals(condition.getType())) {
        return Verdict.succeeded("Completed", "it ran to its end");
      }
      if ("True".equals(condition.getStatus()) && "Failed".equals(condition.getType())) {
        return Verdict.failed(
            requireNonNullElse(condition.getReason(), "Failed"),
            requireNonNullElse(condition.getMessage(), "it has failed"));
      }
    }
    // A Job retries pods that ran and failed, but never gives up on one that cannot start.
    Predicate<Pod> neverRan =
        pod -> pod.getStatus() != null && "Pending".equals(pod.getStatus().getPhase());
    List<Pod> pods = related.podsOf(job, job.getSpec().getSelector());
    return explain("it has not finished", cause(pods, neverRan, related));
  }

  /**
   * The verdict on the worst pod, unless all have succeeded. The failure of a pod that is not
   * {@code decisive}, such as an outdated one, counts only as waiting.
   */
  static Optional<Verdict> cause(List<Pod> pods, Predicate<Pod> decisive, RelatedObjects related) {
    List<Verdict> verdicts = new ArrayList<>();
    for (Pod pod : pods) {
      Verdict own = Verdicts.of(pod, related).about("pod " + pod.getMetadata().getName());
      boolean excused = own.outcome() == Outcome.FAILED && !decisive.test(pod);
      verdicts.add(excused ? Verdict.waiting(own.status(), own.message()) : own);
    }
    return Verdict.worst(verdicts).filter(worst -> !worst.hasSucceeded());
  }

  static Verdict explain(String counts, Optional<Verdict> cause) {
    return cause.map(c -> c.about(counts)).orElse(Verdict.waiting(Verdict.PROGRESSING, counts));
  }

  /** The set's pods. Sets may share a selector, so the pod's name must match too. */
  static List<Pod> podsOf(StatefulSet set, RelatedObjects related) {
    Optional<String> name = Optional.of(set.getMetadata().getName());
    return related.podsOf(set, set.getSpec().getSelector()).stream()
        .filter(pod -> PodName.parse(pod.getMetadata().getName()).map(PodName::set).equals(name))
        .toList();
  }

  static boolean isUpdated(Pod pod, StatefulSet set) {
    return set.getStatus() != null
        && hasLabel(pod, "controller-revision-hash", set.getStatus().getUpdateRevision());
  }

  static boolean hasLabel(Pod pod, String key, @Nullable String value) {
    return value != null && value.equals(pod.getMetadata().getLabels().get(key));
  }

  static int number(HasMetadata object, String annotation, int fallback) {
    String text = object.getMetadata().getAnnotations().getOrDefault(annotation, "");
    return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : fallback;
  }

  static String counts(int ready, int updated, int desired) {
    return ready + "/" + desired + " ready, " + updated + "/" + desired + " updated";
  }

  static int replicas(@Nullable Integer inSpec) {
    return inSpec == null ? 1 : inSpec;
  }

  static int count(@Nullable Integer inStatus) {
    return inStatus == null ? 0 : inStatus;
  }
}
