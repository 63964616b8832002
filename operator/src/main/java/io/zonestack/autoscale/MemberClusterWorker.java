package io.zonestack.autoscale;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.kube.Rest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One ZoneAutoscaler's traffic with one cluster, a job at a time. With another cluster the jobs run
 * on a worker of their own: callers get the latest views at once, and are woken for newer ones.
 */
final class MemberClusterWorker {
  private static final Logger LOG = LoggerFactory.getLogger(MemberClusterWorker.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
  private static final int MOST_DOUBLINGS = 9;

  private final @Nullable Executor worker;
  private final Clock clock;
  private final BooleanSupplier mayWrite;
  private final Consumer<Duration> wakeAfter;

  private @Nullable MemberList surveyed;
  private Map<Member, MemberObservation> sightings = Map.of();
  private Map<Member, Verdict> rejections = Map.of();
  private Instant surveyedAt = Instant.EPOCH;
  private Instant pausedUntil = Instant.EPOCH;
  private boolean busy;
  private boolean writing;
  private int writesInARow;

  /** Without a worker, jobs run on the caller's thread and a failed look is thrown to it. */
  MemberClusterWorker(
      @Nullable Executor worker,
      Clock clock,
      BooleanSupplier mayWrite,
      Consumer<Duration> wakeAfter) {
    this.worker = worker;
    this.clock = clock;
    this.mayWrite = mayWrite;
    this.wakeAfter = wakeAfter;
  }

  /** The members' views. A new look starts if the last is outdated or older than {@code maxAge}. */
  synchronized Map<Member, View> look(Rest rest, MemberList roster, Duration maxAge) {
    boolean sameRoster = roster.equals(surveyed);
    if (worker == null) {
      store(roster, Survey.of(rest, roster));
    } else if (!busy
        && (writing || !sameRoster || !clock.instant().isBefore(surveyedAt.plus(maxAge)))) {
      start(() -> store(roster, surveyOrBlind(rest, roster)));
    }
    Map<Member, View> views = new HashMap<>();
    for (Member member : roster.all()) {
      MemberObservation sighting = sightings.getOrDefault(member, new Pending());
      // What was seen depends on the roster, but that a cluster is down does not.
      boolean valid =
          roster.equals(surveyed)
              || (sighting instanceof Unreachable blind
                  && blind.why().outcome() == Outcome.WAITING);
      views.put(
          member, new View(valid ? sighting : new Pending(), writing, rejections.get(member)));
    }
    return views;
  }

  /**
   * Makes the changes, unless a job is running; its end brings a new round. Rounds that all write
   * are spaced ever wider, which tames both a rejected write and a fight with another controller.
   */
  synchronized void send(Rest rest, Map<Member, List<Change>> changes) {
    Instant now = clock.instant();
    if (busy || writing) {
      return;
    }
    if (changes.isEmpty()) {
      forgive();
    } else if (now.isBefore(pausedUntil)) {
      wakeAfter.accept(Duration.between(now, pausedUntil));
    } else {
      pausedUntil = now.plus(FIRST_PAUSE.multipliedBy(1L << writesInARow));
      writesInARow = Math.min(writesInARow + 1, MOST_DOUBLINGS);
      writing = true;
      start(() -> make(rest, changes));
    }
  }

  /** Forgets failed writes, as a new spec or new credentials may have cured them. */
  synchronized void forgive() {
    rejections = Map.of();
    writesInARow = 0;
    pausedUntil = Instant.EPOCH;
  }

  private void start(Runnable job) {
    busy = true;
    Executor executor = worker == null ? Runnable::run : worker;
    executor.execute(
        () -> {
          try {
            job.run();
          } finally {
            synchronized (this) {
              busy = false;
            }
            wakeAfter.accept(Duration.ZERO);
          }
        });
  }

  private synchronized void store(MemberList roster, Map<Member, MemberObservation> found) {
    surveyed = roster;
    sightings = found;
    surveyedAt = clock.instant();
    writing = false;
  }

  private static Map<Member, MemberObservation> surveyOrBlind(Rest rest, MemberList roster) {
    Verdict why;
    try {
      return Survey.of(rest, roster);
    } catch (KubernetesClientException e) {
      why = Survey.failure(e);
    } catch (RuntimeException e) {
      LOG.warn("A member cluster of {} gave an answer that cannot be read", roster.owner(), e);
      why = Verdict.waiting("Unreachable", "its cluster gave an answer that cannot be read");
    }
    Map<Member, MemberObservation> blind = new HashMap<>();
    for (Member member : roster.all()) {
      blind.put(member, new Unreachable(why, false));
    }
    return blind;
  }

  private void make(Rest rest, Map<Member, List<Change>> changes) {
    Map<Member, Verdict> failed = new HashMap<>();
    for (Map.Entry<Member, List<Change>> own : changes.entrySet()) {
      try {
        own.getValue().stream()
            .takeWhile(change -> mayWrite.getAsBoolean())
            .forEach(change -> change.make(rest));
      } catch (KubernetesClientException e) {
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

  /** An invalid object stays so. Any other refusal, such as a guard's, may pass with time. */
  private static Verdict rejection(KubernetesClientException e) {
    return e.getCode() == 422
        ? Verdict.failed("Invalid", Rest.messageOf(e))
        : Verdict.waiting("WriteRefused", Rest.messageOf(e));
  }
}
