package io.zonestack.cli.inspect;

import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.health.Findings;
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
              ours
                  ? "restore capacity in that zone; if it is gone for good, run `zonestack recover`"
                  : "restore capacity in that zone; deleting the claim and the pod instead loses the volume's data";
          case "Lost" -> ours ? "run `zonestack recover`" : null;
          case "NoStorageClass", "AmbiguousStorageClass" ->
              "name a storage class that exists, or make exactly one the default";
          case "Paused" ->
              ours ? "set spec.rollout.paused to false" : "run `kubectl rollout resume`";
          case Fault.NODE_LOST, "NodeNotFound" ->
              "bring that node back; if it is off for good, delete the Node so that the pod is replaced"
                  + (ours ? ", and run `zonestack recover` if it has a claim" : "");
          case Fault.NOT_IN_RING, Fault.UNHEALTHY_IN_RING ->
              "check that the pod reaches the others on the gossip port, 7946";
          case Fault.STALE_RING_ENTRY ->
              "bring that ingester back, or forget it on Loki's /ring page";
          case "CanaryFailed" ->
              "fix or revert the last change; the annotation "
                  + Keys.SKIP_CANARY
                  + "=true on the stack applies it regardless";
          case Findings.STORE_FAILING ->
              "mend the bucket or its credentials, and remove no ingester or volume until then";
          case "TooFewZones" -> "add nodes and ingesters in another zone";
          case "NotReady" -> "if this lasts, read that pod's log and Events";
          default -> null;
        });
  }
}
