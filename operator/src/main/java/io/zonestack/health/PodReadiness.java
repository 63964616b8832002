package io.zonestack.health;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateRunning;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says whether a pod is ready, for the guards, the verdicts and the commands alike. */
public final class PodReadiness {
  /** The kubelet forgets a crash after this long too. */
  private static final Duration CRASH_MEMORY = Duration.ofMinutes(10);

  private PodReadiness() {}

  /** Whether the pod is ready and is not being deleted. */
  public static boolean isServing(Pod pod) {
    return !pod.isMarkedForDeletion() && pod.getStatus() != null && isReady(pod.getStatus());
  }

  /**
   * Whether the Ready condition and every container agree that the pod is ready. Both count: a lost
   * node clears only the condition, and a kubelet may report a failed container first.
   */
  public static boolean isReady(PodStatus status) {
    return "Running".equals(status.getPhase())
        && status.getContainerStatuses().stream().allMatch(c -> Boolean.TRUE.equals(c.getReady()))
        && status.getConditions().stream()
            .anyMatch(c -> "Ready".equals(c.getType()) && "True".equals(c.getStatus()));
  }

  /** As {@link #isServing}, for a pod of a stack, by {@link #isLokiUp}. */
  public static boolean isLokiServing(Pod pod) {
    return !pod.isMarkedForDeletion() && pod.getStatus() != null && isLokiUp(pod.getStatus());
  }

  /**
   * Whether a stack's pod is ready, or has been and now only a sidecar is not. An ingester's
   * callers follow the ring and not readiness, so it then still holds and takes its copy of the
   * lines.
   */
  public static boolean isLokiUp(PodStatus status) {
    return isReady(status) || lacksOnlyASidecar(status);
  }

  private static boolean lacksOnlyASidecar(PodStatus status) {
    Instant unreadySince = since(status).orElse(Instant.MIN);
    return "Running".equals(status.getPhase())
        && status.getInitContainerStatuses().stream()
            .anyMatch(c -> !Boolean.TRUE.equals(c.getReady()))
        && status.getContainerStatuses().stream().allMatch(c -> isUpSince(c, unreadySince));
  }

  private static boolean isUpSince(ContainerStatus container, Instant time) {
    return Boolean.TRUE.equals(container.getReady())
        && Optional.ofNullable(container.getState())
            .map(ContainerState::getRunning)
            .map(ContainerStateRunning::getStartedAt)
            .filter(start -> Instant.parse(start).isBefore(time))
            .isPresent();
  }

  /** Whether a container of the pod has ever run. */
  public static boolean hasStarted(PodStatus status) {
    return (status.getPhase() != null && !status.getPhase().equals("Pending"))
        || status.getContainerStatuses().stream().anyMatch(PodReadiness::hasStarted);
  }

  private static boolean hasStarted(ContainerStatus container) {
    ContainerState state = container.getState();
    return WorkloadVerdicts.count(container.getRestartCount()) > 0
        || (state != null && (state.getRunning() != null || state.getTerminated() != null));
  }

  /** Whether the pod keeps crashing, or has never run and cannot start. */
  public static boolean isDead(Pod pod) {
    PodStatus status = pod.getStatus();
    return status != null
        && (isCrashLooping(status) || (cannotStart(status) && !hasStarted(status)));
  }

  /** Whether a container keeps crashing. Between two back-offs it shows as terminated. */
  public static boolean isCrashLooping(PodStatus status) {
    return containers(status)
        .anyMatch(
            container ->
                waitingReason(container).equals("CrashLoopBackOff")
                    || hasJustFailedTwice(container));
  }

  /** Whether the scheduler or the kubelet says that the pod cannot start as it is. */
  public static boolean cannotStart(PodStatus status) {
    return status.getConditions().stream().anyMatch(c -> "Unschedulable".equals(c.getReason()))
        || containers(status)
            .map(PodReadiness::waitingReason)
            .anyMatch(
                reason -> !List.of("", "ContainerCreating", "PodInitializing").contains(reason));
  }

  /** When the Ready condition last changed. */
  public static Optional<Instant> since(PodStatus status) {
    return status.getConditions().stream()
        .filter(c -> "Ready".equals(c.getType()) && c.getLastTransitionTime() != null)
        .map(c -> Instant.parse(c.getLastTransitionTime()))
        .findFirst();
  }

  static Stream<ContainerStatus> containers(PodStatus status) {
    return Stream.concat(
        status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream());
  }

  private static String waitingReason(ContainerStatus container) {
    return Optional.ofNullable(container.getState())
        .map(ContainerState::getWaiting)
        .map(ContainerStateWaiting::getReason)
        .orElse("");
  }

  private static boolean hasJustFailedTwice(ContainerStatus container) {
    return failedAt(container.getState())
        .flatMap(
            now ->
                failedAt(container.getLastState())
                    .filter(before -> before.plus(CRASH_MEMORY).isAfter(now)))
        .isPresent();
  }

  private static Optional<Instant> failedAt(@Nullable ContainerState state) {
    return Optional.ofNullable(state)
        .map(ContainerState::getTerminated)
        .filter(ended -> WorkloadVerdicts.count(ended.getExitCode()) != 0)
        .map(ContainerStateTerminated::getFinishedAt)
        .map(Instant::parse);
  }
}
