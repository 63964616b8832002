package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Marks a pod as down in the ledger before anything is done to it, so that other zones wait.
 *
 * @param uid the UID of the pod that had this name when the reservation was made
 * @param resourceVersion the resource version that the allowed write is conditional on: the pod's
 *     for a rollout, the set's for a downscale. Once the object has another, that write cannot
 *     commit.
 * @param since when the first attempt was made
 * @param until when the latest attempt is given up
 * @param repeated whether an eviction could still hit this pod's replacement
 */
public record Reservation(
    PodName pod,
    String uid,
    String zone,
    Purpose purpose,
    String resourceVersion,
    Instant since,
    Instant until,
    boolean repeated) {

  /** How long a rollout has to delete a pod. */
  private static final Duration ROLLOUT_LIFE = Duration.ofSeconds(10);

  /** How long after its admission an eviction is assumed able to commit. */
  public static final Duration EVICTION_LIFE = Duration.ofSeconds(15);

  /** How long a downscale has to prepare its pods and commit. */
  public static final Duration DOWNSCALE_LIFE = Duration.ofSeconds(20);

  /** How long one replica has to undo a downscale before another may try. */
  public static final Duration UNDO_LIFE = Duration.ofSeconds(10);

  private static final Duration RENEWABLE = Duration.ofSeconds(30);
  private static final Duration REST = Duration.ofSeconds(10);

  /**
   * What a pod is reserved for. The ledger stores these by name, and 0.1.0 takes a name that it
   * does not know for damage: see {@code LedgerFormat} before adding one.
   */
  public enum Purpose {
    ROLLOUT,
    EVICTION,
    /** A downscale is telling the pod that it will be removed. */
    PREPARING,
    /** The pod has been told, and the set may be scaled down. */
    PREPARED,
    /** The set was scaled down, and the pod is not yet gone and out of the ring. */
    LEAVING,
    /** The downscale can no longer commit, and the pod has yet to be told that it stays. */
    UNDOING,
    /** Stands for any purpose that a later release stored. Its pod counts as down. */
    UNRECOGNIZED;

    public boolean isDownscale() {
      return this != ROLLOUT && this != EVICTION && this != UNRECOGNIZED;
    }

    /** The action as messages name it, such as {@code rollout} or {@code downscale}. */
    public String action() {
      return switch (this) {
        case ROLLOUT -> "rollout";
        case EVICTION -> "eviction";
        case PREPARING, PREPARED, LEAVING, UNDOING -> "downscale";
        case UNRECOGNIZED -> "action of a later release";
      };
    }
  }

  /** Reserves a pod for a delete that is conditional on its present resource version. */
  public static Reservation ofRollout(PodSnapshot pod, String zone, Instant now) {
    Instant until = now.plus(ROLLOUT_LIFE);
    return new Reservation(
        pod.id(), pod.uid(), zone, Purpose.ROLLOUT, pod.resourceVersion(), now, until, false);
  }

  /** Whether the pod counts as down. Only an eviction stops counting by the clock alone. */
  public boolean holds(Instant now) {
    return purpose == Purpose.EVICTION ? !expired(now) : purpose != Purpose.UNDOING;
  }

  public boolean expired(Instant now) {
    return !now.isBefore(until);
  }

  public boolean isFor(@Nullable PodSnapshot candidate) {
    return candidate != null && candidate.uid().equals(uid);
  }

  /** Whether retries have renewed this reservation for as long as they may. */
  public boolean retriesExhausted(Instant now) {
    return !now.isBefore(since.plus(RENEWABLE));
  }

  /** When a zone whose evictions were retried for too long may try again. */
  public Instant cooldownEnd() {
    return since.plus(RENEWABLE).plus(EVICTION_LIFE).plus(REST);
  }

  public Reservation at(Purpose stage, Instant deadline) {
    return new Reservation(pod, uid, zone, stage, resourceVersion, since, deadline, repeated);
  }

  /** This reservation as UNDOING. Until its new deadline, no other replica tries to undo it. */
  public Reservation undoing(Instant now) {
    return at(Purpose.UNDOING, now.plus(UNDO_LIFE));
  }

  public boolean isSamePodAndAction(Reservation other) {
    return pod.equals(other.pod) && purpose.action().equals(other.purpose.action());
  }
}
