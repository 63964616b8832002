package io.zonestack.cli.inspect;

import io.zonestack.health.Verdict;
import java.util.Optional;

/** Suggests the next step for a verdict whose message does not give one. */
final class Advice {
  private Advice() {}

  /** The advice, if there is any. {@code ours} is whether the operator controls the object. */
  static Optional<String> on(Verdict verdict, boolean ours) {
    if (verdict.hasSucceeded()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (verdict.status()) {
          case Verdict.STALE ->
              ours
                  ? "if this lasts, check that the operator runs and watches this namespace"
                  : null;
          case "NotFound" -> "apply it, or check the namespace and the context";
          case "CrashLoopBackOff" ->
              "read `kubectl logs --previous` of that pod, then fix or revert the last change";
          case "ImageNotFound", "InvalidImageName" -> "correct the image's name and tag";
          case "ImagePullBackOff" -> "check that nodes reach the registry and have its pull secret";
          case "CreateContainerConfigError" ->
              "create what the container refers to, or correct the reference";
          case "Unschedulable" -> "add nodes that fit, or lower the pod's requests";
          case "VolumeZoneUnavailable" ->
              "restore capacity in that zone; deleting the claim and the pod instead loses the volume's data";
          case "NoStorageClass", "AmbiguousStorageClass" ->
              "name a storage class that exists, or make exactly one the default";
          case "Paused" ->
              ours ? "set spec.rollout.paused to false" : "run `kubectl rollout resume`";
          case "NotReady" -> "if this lasts, read that pod's log and Events";
          default -> null;
        });
  }
}
