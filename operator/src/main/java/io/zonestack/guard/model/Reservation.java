package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A claim on one pod, written to the ledger before anything is done to it.
 *
 * @param uid the pod that had this name when the claim was made
 * @param version the resource version that the awaited write is conditional on: the pod's for a
 *     rollout, the set's for a downscale. Once the object has another, that write cannot commit.
 * @param since when the first attempt was made
 * @param until when the latest attempt is given up
 * @param repeated whether an eviction may outlive this pod and meet its successor
 */
public record Reservation(
    PodName pod,
    String uid,
    String zone,
    Purpose purpose,
    String version,
    Instant since,
    Instant until,
    boolean repeated) {

  /** How long a rollout has to delete a pod. */
  public static final Duration ROLLOUT_LIFE = Duration.ofSeconds(10);

  /** How long an admitted eviction is assumed able to commit. */
  public static final Duration EVICTION_LIFE = Duration.ofSeconds(15);

  /** How long a downscale has to prepare its pods and commit. */
  public static final Duration DOWNSCALE_LIFE = Duration.ofSeconds(20);

  /** How long one try at undoing a downscale has to itself. */
  public static final Duration UNDO_LIFE = Duration.ofSeconds(10);

  private static final Duration RENEWABLE = Duration.ofSeconds(30);
  private static final Duration REST = Duration.ofSeconds(10);

  /** What a pod is reserved for. The last four are the stages of a downscale. */
  public enum Purpose {
    ROLLOUT,
    EVICTION,
    /** The pod is being told that it will leave. */
    PREPARING,
    /** It has been told, and the set may be lowered. */
    PREPARED,
    /** The set was lowered; the pod is not yet gone and out of the ring. */
    LEAVING,
    /** The set was not lowered and no longer can be; the pod has yet to hear that. */
    UNDOING;

    public boolean isDownscale() {
      return this != ROLLOUT && this != EVICTION;
    }

    /** {@code rollout}, {@code eviction} or {@code downscale}. */
    public String action() {
      return isDownscale() ? "downscale" : name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether the pod counts as down. Only an eviction's claim ends by the clock alone. */
  public boolean holds(Instant now) {
    return purpose == Purpose.EVICTION ? !expired(now) : purpose != Purpose.UNDOING;
  }

  public boolean expired(Instant now) {
    return !now.isBefore(until);
  }

  public boolean isFor(@Nullable PodSnapshot member) {
    return member != null && member.uid().equals(uid);
  }

  /** Whether retries have kept the zone for as long as they may. */
  boolean exhausted(Instant now) {
    return !now.isBefore(since.plus(RENEWABLE));
  }

  /** When an eviction that kept being retried has left the zone to others for long enough. */
  Instant rested() {
    return since.plus(RENEWABLE).plus(EVICTION_LIFE).plus(REST);
  }

  Reservation at(Purpose stage, Instant deadline) {
    return new Reservation(pod, uid, zone, stage, version, since, deadline, repeated);
  }

  boolean sameSlot(Reservation other) {
    return pod.equals(other.pod) && purpose.action().equals(other.purpose.action());
  }
}
