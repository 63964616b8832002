package io.zonestack.health;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.zonestack.api.AlertingRule;
import io.zonestack.api.RecordingRule;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackStatus.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Judges one object as succeeded, failed or still waiting. */
public final class Verdicts {
  /** The verdict on an object that is absent: it may yet be created. */
  public static final Verdict NOT_FOUND = Verdict.waiting("NotFound", "it does not exist");

  /** The verdict on an object of a kind that has nothing to wait for. */
  static final Verdict EXISTS = Verdict.succeeded("Exists", "it exists");

  /** How the objects of one model class are judged. */
  private record Rule<T extends HasMetadata>(
      Class<T> type, BiFunction<T, RelatedObjects, Verdict> judge) {
    Verdict apply(HasMetadata object, RelatedObjects related) {
      return judge.apply(type.cast(object), related);
    }
  }

  private static final List<Rule<?>> RULES =
      List.of(
          new Rule<>(Pod.class, PodVerdicts::of),
          new Rule<>(Deployment.class, DeploymentVerdicts::of),
          new Rule<>(StatefulSet.class, WorkloadVerdicts::of),
          new Rule<>(DaemonSet.class, WorkloadVerdicts::of),
          new Rule<>(Job.class, WorkloadVerdicts::of),
          new Rule<>(PersistentVolumeClaim.class, ClaimVerdicts::verdict),
          new Rule<>(Service.class, Verdicts::service),
          new Rule<>(PodDisruptionBudget.class, (budget, unused) -> budget(budget)),
          new Rule<>(HorizontalPodAutoscaler.class, (hpa, unused) -> AutoscalerVerdicts.of(hpa)),
          new Rule<>(ZoneStack.class, (stack, unused) -> ConditionVerdicts.of(stack)),
          new Rule<>(ZoneAutoscaler.class, (scaler, unused) -> ConditionVerdicts.of(scaler)),
          new Rule<>(AlertingRule.class, (rule, unused) -> ConditionVerdicts.ofRule(rule)),
          new Rule<>(RecordingRule.class, (rule, unused) -> ConditionVerdicts.ofRule(rule)),
          new Rule<>(GenericKubernetesResource.class, (any, unused) -> ConditionVerdicts.of(any)));

  private Verdicts() {}

  /** Judges an object. The message does not name it: {@link Verdict#about} does. */
  public static Verdict of(HasMetadata object, RelatedObjects related) {
    // This comes first, because a pod on a lost node never stops terminating, and its status is
    // old.
    Optional<Fault> fault =
        object instanceof Pod pod ? related.findings().of(pod) : Optional.empty();
    if (fault.isPresent()) {
      return Verdict.waiting(fault.get().reason(), fault.get().message());
    }
    if (object.isMarkedForDeletion()) {
      return Verdict.waiting("Terminating", "it is being deleted");
    }
    return RULES.stream()
        .filter(rule -> rule.type().isInstance(object))
        .findFirst()
        .map(rule -> rule.apply(object, related))
        .orElse(EXISTS);
  }

  /** The class to read an object of this kind as, so that {@link #of} can judge it. */
  public static Class<? extends HasMetadata> typeOf(String apiVersion, String kind) {
    return RULES.stream()
        .<Class<? extends HasMetadata>>map(Rule::type)
        .filter(type -> kind.equals(HasMetadata.getKind(type)))
        .filter(type -> apiVersion.equals(HasMetadata.getApiVersion(type)))
        .findFirst()
        .orElse(GenericKubernetesResource.class);
  }

  /** How long an object of this kind may keep a deploy waiting. */
  public static Duration timeout(String kind) {
    return switch (kind) {
      // A rule may have to wait for the stack that is applied with it.
      case "ZoneStack", "AlertingRule", "RecordingRule" -> Duration.ofMinutes(30);
      case "StatefulSet", "DaemonSet", "Job", "Pod" -> Duration.ofMinutes(10);
      case "Deployment", "Service" -> Duration.ofMinutes(7);
      case "HorizontalPodAutoscaler", "ZoneAutoscaler" -> Duration.ofMinutes(3);
      case "ConfigMap", "Secret", "PodDisruptionBudget" -> Duration.ofSeconds(30);
      default -> Duration.ofMinutes(5);
    };
  }

  private static Verdict budget(PodDisruptionBudget budget) {
    var status = budget.getStatus();
    return status == null || Verdict.isStale(budget, status.getObservedGeneration())
        ? Verdict.stale(budget)
        : Verdict.succeeded("Available", "it is in force");
  }

  private static Verdict service(Service service, RelatedObjects related) {
    ServiceSpec spec = service.getSpec();
    if ("LoadBalancer".equals(spec.getType())
        && (service.getStatus() == null
            || service.getStatus().getLoadBalancer() == null
            || service.getStatus().getLoadBalancer().getIngress().isEmpty())) {
      return Verdict.waiting("NoAddress", "its load balancer has no address yet");
    }
    if ("ExternalName".equals(spec.getType()) || spec.getSelector().isEmpty()) {
      return Verdict.succeeded("Available", "it needs no pods");
    }
    if (!related.podsOf(service, new LabelSelector(List.of(), spec.getSelector())).isEmpty()) {
      return Verdict.succeeded("Available", "it selects at least one pod");
    }
    List<Integer> behind = related.replicasBehind(service);
    if (!behind.isEmpty() && behind.stream().allMatch(replicas -> replicas == 0)) {
      return Verdict.succeeded("Available", "its workload is scaled to zero");
    }
    return Verdict.waiting(
        "NoPods", "no pod has the labels " + spec.getSelector() + ": check spec.selector");
  }
}
