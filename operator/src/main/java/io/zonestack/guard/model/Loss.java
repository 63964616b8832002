package io.zonestack.guard.model;

import io.zonestack.component.FlushTimes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An ingester's volume that is gone, or that {@code recover} is about to delete. Lines that had two
 * copies are left with one, which a query may skip until it has been flushed and indexed.
 *
 * @param claim the UID of the volume's claim; empty if only a ring entry was left of it
 * @param since when it was noticed, or when another ingester was last seen unable to flush
 * @param flushed when the other ingesters had flushed all that they shared with it
 * @param hurried whether its ring entry goes without waiting for that to be queryable
 */
public record Loss(
    String pod,
    String zone,
    String claim,
    Instant since,
    @Nullable Instant flushed,
    boolean hurried) {
  /** When queries find every line again. If no flush succeeds, Loki flushes by itself in time. */
  public Instant wholeAt(FlushTimes times) {
    Instant unasked = since.plus(times.unflushedFor());
    return times.queryableAt(flushed == null || flushed.isAfter(unasked) ? unasked : flushed);
  }

  public boolean isOf(String name, @Nullable String claimUid) {
    return pod.equals(name) && claim.equals(claimUid);
  }

  /** Starts the wait for Loki's own flush anew. It moves once a minute at most, to spare writes. */
  public Loss postponed(Instant now) {
    return flushed != null || now.isBefore(since.plusSeconds(60))
        ? this
        : new Loss(pod, zone, claim, now, null, hurried);
  }

  public Loss flushedAt(Instant time) {
    return new Loss(pod, zone, claim, since, time, hurried);
  }
}
