package io.zonestack.health;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;

/** Says whether a pod is ready, for the guards, the verdicts and the commands alike. */
public final class PodReadiness {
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
}
