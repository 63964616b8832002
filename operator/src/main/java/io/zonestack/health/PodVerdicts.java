package io.zonestack.health;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.zonestack.api.Keys;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a pod by its phase, its containers and the scheduler's message. */
final class PodVerdicts {
  /** How registries say that an image does not exist. Other pull errors may be temporary. */
  private static final Pattern NO_SUCH_IMAGE =
      Pattern.compile("not found|manifest unknown|name unknown|does not exist");

  /** Reasons for a Failed phase that are not the pod's fault. Its owner creates another. */
  private static final Set<String> DISPLACED =
      Set.of("Evicted", "Preempting", "Terminated", "NodeShutdown", "NodeLost");

  private static final String ZONE_FIELD = "'" + Keys.ZONE + "'";

  private PodVerdicts() {}

  static Verdict of(Pod pod, RelatedObjects related) {
    PodStatus status = status(pod);
    boolean owned = !pod.getMetadata().getOwnerReferences().isEmpty();
    if ("Succeeded".equals(status.getPhase())) {
      return Verdict.succeeded("Completed", "it ran to its end");
    }
    if ("Failed".equals(status.getPhase())) {
      String reason = requireNonNullElse(status.getReason(), "Failed");
      String message = requireNonNullElse(status.getMessage(), exits(status));
      boolean displaced = DISPLACED.contains(reason) || holds(pod, "DisruptionTarget");
      return owned && displaced
          ? Verdict.waiting(reason, message)
          : Verdict.failed(reason, message);
    }
    // Kubelets before Kubernetes 1.34 do not say which generation they have seen.
    Long seen = status.getObservedGeneration();
    if (seen != null && pod.getSpec().getNodeName() != null && Verdict.isStale(pod, seen)) {
      return Verdict.stale(pod);
    }
    if (PodReadiness.isServing(pod)) {
      String restarts = requireNonNullElse(pod.getSpec().getRestartPolicy(), "Always");
      return owned || restarts.equals("Always")
          ? Verdict.succeeded("Ready", "it is running and ready")
          : Verdict.waiting(Verdict.PROGRESSING, "it has not run to its end yet");
    }
    List<Verdict> containers =
        PodReadiness.containers(status).flatMap(c -> container(c, pod, related).stream()).toList();
    return Verdict.worst(containers).orElseGet(() -> unready(pod, related));
  }

  private static Verdict unready(Pod pod, RelatedObjects related) {
    String node = pod.getSpec().getNodeName();
    if (node == null) {
      return condition(pod, "PodScheduled")
          .filter(c -> "False".equals(c.getStatus()))
          .map(c -> unscheduled(pod, requireNonNullElse(c.getMessage(), "no node fits"), related))
          .orElse(Verdict.waiting("Pending", "it has not been scheduled yet"));
    }
    if (related.nodeLabels() != null && related.labelsOf(node).isEmpty()) {
      return Verdict.waiting("NodeNotFound", "its node " + node + " does not exist");
    }
    if (!"Running".equals(status(pod).getPhase())) {
      return Verdict.waiting("Starting", "it is starting on node " + node);
    }
    String why = condition(pod, "Ready").map(PodCondition::getMessage).orElse(null);
    return Verdict.waiting(
        "NotReady", "it is running on node " + node + " but not ready" + after(why));
  }

  private static Verdict unscheduled(Pod pod, String schedulerSays, RelatedObjects related) {
    // Cut the scheduler's explanation of why preemption would not help.
    String why = schedulerSays.replaceFirst("(?s)\\.? (no new claims to|preemption:) .*", "");
    return ClaimVerdicts.holding(pod, why, related).orElse(Verdict.waiting("Unschedulable", why));
  }

  private static Optional<Verdict> container(
      ContainerStatus status, Pod pod, RelatedObjects related) {
    ContainerState state = requireNonNullElse(status.getState(), new ContainerState());
    String name = "container " + status.getName();
    ContainerStateTerminated last =
        status.getLastState() == null ? null : status.getLastState().getTerminated();
    if (last != null
        && "ContainerCannotRun".equals(last.getReason())
        && state.getRunning() == null
        && WorkloadVerdicts.count(last.getExitCode()) != 128) {
      return Optional.of(Verdict.failed(last.getReason(), name + after(last.getMessage())));
    }
    // Between two back-offs a crashing container shows as terminated, not as waiting.
    ContainerStateTerminated ended = state.getTerminated();
    if (ended != null && hasFailed(ended) && last != null && hasFailed(last)) {
      return Optional.of(crashing(name, ended));
    }
    ContainerStateWaiting waiting = state.getWaiting();
    if (waiting == null) {
      return Optional.empty();
    }
    String reason = requireNonNullElse(waiting.getReason(), "ContainerCreating");
    String says = requireNonNullElse(waiting.getMessage(), "");
    String message = name + after(says);
    String noImage = name + " cannot get the image " + status.getImage() + after(says);
    return Optional.ofNullable(
        switch (reason) {
          case "ContainerCreating", "PodInitializing" -> null;
          case "CrashLoopBackOff" -> crashing(name, last);
          case "InvalidImageName", "ErrImageNeverPull" -> Verdict.failed(reason, noImage);
          case "ErrImagePull", "ImagePullBackOff" ->
              NO_SUCH_IMAGE.matcher(says).find()
                  ? Verdict.failed("ImageNotFound", noImage)
                  : Verdict.waiting("ImagePullBackOff", noImage);
          case "CreateContainerConfigError" -> {
            if (isZoneGate(pod, says)) {
              yield Verdict.waiting(
                  "ZoneGate", "it waits for its zone: " + PodZones.whyNone(pod, related));
            }
            yield says.contains("failed to sync")
                ? Verdict.waiting(reason, message)
                : Verdict.failed(reason, message);
          }
          default -> Verdict.waiting(reason, message);
        });
  }

  /** Whether the kubelet is waiting for a variable that is filled from the zone annotation. */
  private static boolean isZoneGate(Pod pod, String kubeletSays) {
    Stream<String> zoneVariables =
        Stream.of(pod.getSpec().getInitContainers(), pod.getSpec().getContainers())
            .flatMap(List::stream)
            .flatMap(container -> container.getEnv().stream())
            .filter(env -> env.getValueFrom() != null && env.getValueFrom().getFieldRef() != null)
            .filter(env -> env.getValueFrom().getFieldRef().getFieldPath().contains(ZONE_FIELD))
            .map(env -> env.getName());
    return Stream.concat(Stream.of(Keys.ZONE_ENV), zoneVariables)
        .anyMatch(variable -> kubeletSays.contains("missing value for " + variable));
  }

  private static Verdict crashing(String name, @Nullable ContainerStateTerminated last) {
    String how = last == null ? "" : ", last with " + exit(last);
    return Verdict.failed("CrashLoopBackOff", name + " keeps crashing" + how);
  }

  private static String exits(PodStatus status) {
    return PodReadiness.containers(status)
        .filter(c -> c.getState() != null && c.getState().getTerminated() != null)
        .filter(c -> hasFailed(c.getState().getTerminated()))
        .map(c -> "container " + c.getName() + " ended with " + exit(c.getState().getTerminated()))
        .findFirst()
        .orElse("it has failed");
  }

  private static String exit(ContainerStateTerminated ended) {
    String reason = ended.getReason() == null ? "" : " (" + ended.getReason() + ")";
    return "exit code " + ended.getExitCode() + reason;
  }

  private static boolean hasFailed(ContainerStateTerminated ended) {
    return WorkloadVerdicts.count(ended.getExitCode()) != 0;
  }

  private static boolean holds(Pod pod, String type) {
    return condition(pod, type).filter(c -> "True".equals(c.getStatus())).isPresent();
  }

  private static Optional<PodCondition> condition(Pod pod, String type) {
    return status(pod).getConditions().stream().filter(c -> type.equals(c.getType())).findFirst();
  }

  private static PodStatus status(Pod pod) {
    return requireNonNullElse(pod.getStatus(), new PodStatus());
  }

  private static String after(@Nullable String detail) {
    return detail == null || detail.isBlank() ? "" : ": " + detail;
  }
}
