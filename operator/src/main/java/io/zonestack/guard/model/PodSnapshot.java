package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the guards need to know of a pod.
 *
 * @param zone its zone annotation
 * @param started whether a container of this pod has ever run
 */
public record PodSnapshot(
    PodName id,
    String uid,
    String resourceVersion,
    Instant created,
    @Nullable String zone,
    @Nullable String revision,
    @Nullable String ip,
    boolean started,
    boolean ready,
    boolean terminating) {
  public String name() {
    return id.toString();
  }

  public boolean serving() {
    return ready && !terminating;
  }
}
