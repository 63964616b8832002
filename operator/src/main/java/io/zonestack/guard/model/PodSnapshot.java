package io.zonestack.guard.model;

import io.zonestack.loki.PodAddress;
import io.zonestack.loki.PodTls;
import io.zonestack.topology.PodName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the guards need to know of a pod.
 *
 * @param zone its zone annotation
 * @param started whether a container of this pod has ever run
 * @param since when it last turned ready or unready, or else when it was created
 */
public record PodSnapshot(
    PodName id,
    String uid,
    String resourceVersion,
    Instant created,
    @Nullable String zone,
    @Nullable String revision,
    @Nullable String ip,
    @Nullable PodTls tls,
    boolean started,
    boolean ready,
    boolean terminating,
    @Nullable String node,
    Instant since,
    Trouble trouble) {
  /** The evidence in a pod's status that it will not turn ready by itself. */
  public enum Trouble {
    NONE,
    /** It is unschedulable, or its image or a reference is missing. That may yet be mended. */
    CANNOT_START,
    CRASH_LOOP
  }

  public String name() {
    return id.toString();
  }

  public PodAddress address() {
    return new PodAddress(name(), ip, tls);
  }

  public boolean serving() {
    return ready && !terminating;
  }
}
