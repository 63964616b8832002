package io.zonestack.devcluster;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Computes the status that a kubelet would report. It equals the pod's own if nothing has changed.
 */
final class PodStatuses {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\(([^)]+)\\)");
  private static final Pattern KEYED_FIELD =
      Pattern.compile("metadata\\.(annotations|labels)\\['(.+)']");

  /** What becomes of a pod whose images and settings are in order. */
  enum Fate {
    CREATING,
    UNREADY,
    READY
  }

  private PodStatuses() {}

  static PodStatus of(Pod pod, Fate fate, String address, String now) {
    PodStatus before = pod.getStatus();
    List<ContainerStatus> containers =
        pod.getSpec().getContainers().stream().map(c -> status(pod, c, fate, now)).toList();
    boolean ready = containers.stream().allMatch(ContainerStatus::getReady);
    boolean started = containers.stream().allMatch(c -> c.getStarted() || c.getRestartCount() > 0);
    String since = Objects.requireNonNullElse(before.getStartTime(), now);
    var conditions =
        Stream.concat(
            Stream.of(
                condition(pod, "PodScheduled", true, now),
                condition(pod, "Initialized", true, now),
                condition(pod, "ContainersReady", ready, now),
                condition(pod, "Ready", ready, now)),
            before.getConditions().stream()
                .filter(c -> !c.getType().matches("PodScheduled|Initialized|(Containers)?Ready")));
    return new PodStatusBuilder(before)
        .withPhase(started ? "Running" : "Pending")
        .withStartTime(since)
        .withPodIP(address)
        .withPodIPs(new PodIP(address))
        .withConditions(conditions.toList())
        .withContainerStatuses(containers)
        .withInitContainerStatuses(
            pod.getSpec().getInitContainers().stream().map(c -> initStatus(c, since)).toList())
        .build();
  }

  private static ContainerStatus status(Pod pod, Container container, Fate fate, String now) {
    Optional<ContainerStatus> before =
        pod.getStatus().getContainerStatuses().stream()
            .filter(s -> s.getName().equals(container.getName()))
            .findFirst();
    Optional<ContainerState> running =
        before.map(ContainerStatus::getState).filter(state -> state.getRunning() != null);
    var status = blank(container).withRestartCount(0);
    before.ifPresent(
        b -> status.withRestartCount(b.getRestartCount()).withLastState(b.getLastState()));
    String image = container.getImage();
    Optional<String> missing =
        running.isPresent() ? Optional.empty() : unsetVariable(pod, container);
    if (fate == Fate.CREATING) {
      return waiting(status, new ContainerStateWaiting(null, "ContainerCreating"));
    }
    if (image.contains("missing")) {
      String message = "failed to pull and unpack image \"" + image + "\": not found";
      return waiting(status, new ContainerStateWaiting(message, "ErrImagePull"));
    }
    if (missing.isPresent()) {
      String message = "missing value for " + missing.get();
      return waiting(status, new ContainerStateWaiting(message, "CreateContainerConfigError"));
    }
    if (image.contains("crashloop")) {
      String message = "back-off 10s restarting failed container=" + container.getName();
      ContainerState crash = terminated(1, "Error");
      crash.getTerminated().setMessage("cannot run " + image);
      status.withRestartCount(1).withLastState(crash);
      return waiting(status, new ContainerStateWaiting(message, "CrashLoopBackOff"));
    }
    return status
        .withState(running.orElseGet(() -> running(now)))
        .withStarted(true)
        .withReady(fate == Fate.READY)
        .build();
  }

  private static ContainerStatus initStatus(Container container, String since) {
    boolean sidecar = "Always".equals(container.getRestartPolicy());
    return blank(container)
        .withRestartCount(0)
        .withState(sidecar ? running(since) : terminated(0, "Completed"))
        .withStarted(sidecar)
        .withReady(true)
        .build();
  }

  private static ContainerStatusBuilder blank(Container container) {
    return new ContainerStatusBuilder()
        .withName(container.getName())
        .withImage(container.getImage())
        .withImageID("")
        .withLastState(new ContainerState());
  }

  private static ContainerStatus waiting(ContainerStatusBuilder status, ContainerStateWaiting why) {
    return status
        .withState(new ContainerStateBuilder().withWaiting(why).build())
        .withStarted(false)
        .withReady(false)
        .build();
  }

  private static ContainerState running(String since) {
    return new ContainerStateBuilder().withNewRunning(since).build();
  }

  private static ContainerState terminated(int exitCode, String reason) {
    return new ContainerStateBuilder()
        .withNewTerminated()
        .withExitCode(exitCode)
        .withReason(reason)
        .endTerminated()
        .build();
  }

  private static PodCondition condition(Pod pod, String type, boolean holds, String now) {
    String status = holds ? "True" : "False";
    return pod.getStatus().getConditions().stream()
        .filter(c -> c.getType().equals(type) && c.getStatus().equals(status))
        .findFirst()
        .orElseGet(
            () ->
                new PodConditionBuilder()
                    .withType(type)
                    .withStatus(status)
                    .withReason(holds ? null : "ContainersNotReady")
                    .withLastTransitionTime(now)
                    .build());
  }

  /** The first variable of a {@code subPathExpr} that has no value, which holds the container. */
  private static Optional<String> unsetVariable(Pod pod, Container container) {
    return container.getVolumeMounts().stream()
        .map(VolumeMount::getSubPathExpr)
        .filter(Objects::nonNull)
        .flatMap(expression -> VARIABLE.matcher(expression).results())
        .map(match -> match.group(1))
        .filter(
            name ->
                container.getEnv().stream()
                    .noneMatch(env -> env.getName().equals(name) && hasValue(pod, env)))
        .findFirst();
  }

  private static boolean hasValue(Pod pod, EnvVar env) {
    if (env.getValueFrom() == null) {
      return env.getValue() != null && !env.getValue().isEmpty();
    }
    var reference = env.getValueFrom().getFieldRef();
    var field = KEYED_FIELD.matcher(reference == null ? "" : reference.getFieldPath());
    if (!field.matches()) {
      return true;
    }
    Map<String, String> values =
        field.group(1).equals("labels")
            ? pod.getMetadata().getLabels()
            : pod.getMetadata().getAnnotations();
    return !values.getOrDefault(field.group(2), "").isEmpty();
  }
}
