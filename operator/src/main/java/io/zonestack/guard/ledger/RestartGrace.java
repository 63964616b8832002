package io.zonestack.guard.ledger;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.zonestack.api.Keys;
import java.util.Optional;

/**
 * The shorter grace period of an ingester that is coming back. With internal TLS, Loki never exits,
 * and the pod's own period is made for the flush of a downscale. Only the first delete of a pod can
 * shorten it, because the kubelet keeps the period that it started with.
 */
public final class RestartGrace {
  private RestartGrace() {}

  /** The seconds that a pod or a pod template names, if any. */
  public static Optional<Long> of(ObjectMeta pod) {
    return Optional.ofNullable(pod.getAnnotations().get(Keys.RESTART_GRACE))
        .filter(text -> text.matches("[1-9][0-9]{0,5}"))
        .map(Long::valueOf);
  }
}
