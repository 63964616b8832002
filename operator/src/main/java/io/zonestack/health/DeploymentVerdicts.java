package io.zonestack.health;

import static io.zonestack.health.WorkloadVerdicts.count;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentCondition;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.zonestack.health.Verdict.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Judges a Deployment. It fails only when every pod of its newest ReplicaSet has. */
final class DeploymentVerdicts {
  private static final String REVISION = "deployment.kubernetes.io/revision";
  private static final Pattern NAMED_SET = Pattern.compile("(?i)replica ?set \"([^\"]+)\"");

  private DeploymentVerdicts() {}

  static Verdict of(Deployment deployment, RelatedObjects related) {
    DeploymentStatus status = requireNonNullElse(deployment.getStatus(), new DeploymentStatus());
    if (Verdict.isStale(deployment, status.getObservedGeneration())) {
      return Verdict.stale(deployment);
    }
    int desired = WorkloadVerdicts.replicas(deployment.getSpec().getReplicas());
    int available = count(status.getAvailableReplicas());
    int updated = count(status.getUpdatedReplicas());
    String counts = WorkloadVerdicts.counts(available, updated, desired);
    // The available count includes old pods, so also check that none of those is left.
    if (available == desired && updated == desired && count(status.getReplicas()) == desired) {
      return Verdict.succeeded("Ready", counts);
    }
    List<Pod> newest = newestPods(deployment, status, related);
    boolean allFailed =
        newest.stream().allMatch(pod -> Verdicts.of(pod, related).outcome() == Outcome.FAILED);
    Verdict verdict =
        WorkloadVerdicts.explain(counts, WorkloadVerdicts.cause(newest, pod -> allFailed, related));
    if (verdict.outcome() == Outcome.FAILED) {
      return verdict;
    }
    if (Boolean.TRUE.equals(deployment.getSpec().getPaused())) {
      return Verdict.waiting("Paused", counts + ": the rollout is paused");
    }
    for (DeploymentCondition condition : status.getConditions()) {
      if ("ReplicaFailure".equals(condition.getType()) && "True".equals(condition.getStatus())) {
        verdict = Verdict.waiting("ReplicaFailure", counts + ": " + condition.getMessage());
      }
    }
    return progressing(status).anyMatch(c -> Verdict.DEADLINE_EXCEEDED.equals(c.getReason()))
        ? Verdict.waiting(Verdict.DEADLINE_EXCEEDED, verdict.message())
        : verdict;
  }

  private static List<Pod> newestPods(
      Deployment deployment, DeploymentStatus status, RelatedObjects related) {
    String revision = deployment.getMetadata().getAnnotations().get(REVISION);
    Stream<String> owned =
        related
            .all(ReplicaSet.class)
            .filter(set -> set.hasOwnerReferenceFor(deployment))
            .map(ReplicaSet::getMetadata)
            .filter(set -> revision != null && revision.equals(set.getAnnotations().get(REVISION)))
            .map(ObjectMeta::getName);
    // Without the ReplicaSets, take the name of the newest from the Progressing message.
    Stream<String> mentioned =
        progressing(status)
            .flatMap(c -> NAMED_SET.matcher(requireNonNullElse(c.getMessage(), "")).results())
            .map(match -> match.group(1));
    Optional<String> newest = Stream.concat(owned, mentioned).findFirst();
    String hash = newest.map(name -> name.substring(name.lastIndexOf('-') + 1)).orElse(null);
    return related.podsOf(deployment, deployment.getSpec().getSelector()).stream()
        .filter(pod -> WorkloadVerdicts.hasLabel(pod, "pod-template-hash", hash))
        .filter(pod -> !pod.isMarkedForDeletion())
        .toList();
  }

  private static Stream<DeploymentCondition> progressing(DeploymentStatus status) {
    return status.getConditions().stream().filter(c -> "Progressing".equals(c.getType()));
  }
}
