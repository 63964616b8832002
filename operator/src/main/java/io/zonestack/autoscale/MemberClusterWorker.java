package io.zonestack.autoscale;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes one ZoneAutoscaler's calls to one cluster, one job at a time. For another cluster the jobs
 * run in the background, so a cluster that hangs holds up no reconcile: the reconciler gets the
 * latest snapshots at once, and is run again when a job ends.
 */
final class MemberClusterWorker {
  private static final Logger LOG = LoggerFactory.getLogger(MemberClusterWorker.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
  private static final int MAX_DOUBLINGS = 9;

  private final OperatorContext operator;
  private final Rest rest;
  private final @Nullable Executor executor;
  private final Runnable reconcile;

  private @Nullable MemberList lastMembers;
  private Map<Member, MemberObservation> observations = Map.of();
  private Map<Member, Verdict> rejections = Map.of();
  private Instant lastReadAt = Instant.EPOCH;
  private Instant pausedUntil = Instant.EPOCH;
  private boolean busy;
  private boolean writePending;
  private int writesInARow;

  /** Without an executor, jobs run on the caller's thread, and a failed read is thrown to it. */
  MemberClusterWorker(
      OperatorContext operator, Rest rest, @Nullable Executor executor, Runnable reconcile) {
    this.operator = operator;
    this.rest = rest;
    this.executor = executor;
    this.reconcile = reconcile;
  }

  /** Returns the latest snapshots, and reads again if they are older than {@code maxAge}. */
  synchronized Map<Member, MemberSnapshot> read(MemberList members, Duration maxAge) {
    boolean expired = !operator.clock().instant().isBefore(lastReadAt.plus(maxAge));
    if (executor == null) {
      store(members, MemberReader.read(rest, members));
    } else if (!busy && (expired || writePending || !members.equals(lastMembers))) {
      start(() -> store(members, readOrUnreachable(members)));
    }
    boolean sameMembers = members.equals(lastMembers);
    return members.mapEach(
        member -> {
          MemberObservation last = observations.getOrDefault(member, new Pending());
          // A change of members voids what was read, except that the cluster is down.
          boolean valid =
              sameMembers
                  || (last instanceof Unreachable down && down.why().outcome() == Outcome.WAITING);
          return new MemberSnapshot(
              valid ? last : new Pending(), writePending, rejections.get(member));
        });
  }

  /**
   * Sends the writes, or drops them if it is too soon; another reconcile follows either way. When
   * one reconcile after another has writes, the pause between them doubles. That slows down both
   * the retries of a rejected write and a fight with another controller.
   */
  synchronized void send(Map<Member, List<MemberWrite>> writes) {
    Instant now = operator.clock().instant();
    if (busy || writePending) {
      return;
    }
    if (writes.isEmpty()) {
      resetBackoff();
    } else if (now.isBefore(pausedUntil)) {
      var unused = Threads.after(Duration.between(now, pausedUntil), reconcile);
    } else {
      pausedUntil = now.plus(FIRST_PAUSE.multipliedBy(1L << writesInARow));
      writesInARow = Math.min(writesInARow + 1, MAX_DOUBLINGS);
      writePending = true;
      start(() -> sendNow(writes));
    }
  }

  /** Forgets failed writes, since a new spec may have cured them. */
  synchronized void resetBackoff() {
    rejections = Map.of();
    writesInARow = 0;
    pausedUntil = Instant.EPOCH;
  }

  private void start(Runnable job) {
    busy = true;
    Executor runner = executor == null ? Runnable::run : executor;
    runner.execute(
        () -> {
          try {
            job.run();
          } finally {
            synchronized (this) {
              busy = false;
            }
            reconcile.run();
          }
        });
  }

  private synchronized void store(MemberList members, Map<Member, MemberObservation> found) {
    lastMembers = members;
    observations = found;
    lastReadAt = operator.clock().instant();
    writePending = false;
  }

  private Map<Member, MemberObservation> readOrUnreachable(MemberList members) {
    try {
      return MemberReader.read(rest, members);
    } catch (KubernetesClientException e) {
      return members.mapEach(member -> new Unreachable(MemberReader.failure(e), false));
    } catch (RuntimeException e) {
      LOG.warn("A member cluster of {} gave an answer that cannot be read", members.owner(), e);
      Verdict why =
          Verdict.waiting("Unreachable", "its cluster gave an answer that cannot be read");
      return members.mapEach(member -> new Unreachable(why, false));
    }
  }

  private void sendNow(Map<Member, List<MemberWrite>> writes) {
    Map<Member, Verdict> failed = new HashMap<>();
    for (Map.Entry<Member, List<MemberWrite>> own : writes.entrySet()) {
      try {
        own.getValue().stream()
            .takeWhile(write -> operator.leadership().isLeader())
            .forEach(write -> write.send(rest));
      } catch (KubernetesClientException e) {
        // If the cluster does not answer, the next read reports that for all of its members.
        if (e.getCode() <= 0) {
          break;
        }
        if (e.getCode() != 409) {
          failed.put(own.getKey(), rejection(e));
        }
      }
    }
    synchronized (this) {
      rejections = failed;
    }
  }

  /** An invalid object stays invalid. Other refusals, such as a webhook's, may pass. */
  private static Verdict rejection(KubernetesClientException e) {
    return e.getCode() == 422
        ? Verdict.failed("Invalid", Rest.messageOf(e))
        : Verdict.waiting("WriteRefused", Rest.messageOf(e));
  }
}
