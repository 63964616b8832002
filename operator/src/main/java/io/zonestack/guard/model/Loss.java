package io.zonestack.guard.model;

import io.zonestack.component.FlushTimes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An ingester's volume that is gone, or that {@code recover} is about to delete. Lines that had two
 * copies are left with one, which a query may skip until it has been flushed and indexed.
 *
 * @param claim the UID of the volume's claim; empty if only a ring entry was left of it
 * @param flushed when the other ingesters had flushed what they held at {@code since}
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

  public Loss flushedAt(Instant time) {
    return new Loss(pod, zone, claim, since, time, hurried);
  }
}
