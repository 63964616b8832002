package io.zonestack.guard.recovery;

import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.ledger.RingReader;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Loss;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.guard.policy.LostVolumes;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.loki.FlushQueue;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.PodAddress;
import io.zonestack.loki.PodEndpoint;
import io.zonestack.loki.Ring;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out what {@link LostVolumes} decides: it flushes ingesters, and forgets ring entries. */
public final class RecoveryController implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(RecoveryController.class);
  private static final Duration CALL_LIMIT = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofSeconds(3);

  /** Each flush cuts the open chunks short, so a failing one is not repeated at once. */
  private static final Duration REPEAT_AFTER = Duration.ofMinutes(1);

  /**
   * A flush for some losses. A new leader starts over, which only flushes some chunks early.
   *
   * @param claims those of the losses
   * @param asked the last request to each Loki process
   * @param drained the names of the pods whose queue was then seen empty
   */
  private record Flush(Set<String> claims, Map<String, Request> asked, Set<String> drained) {}

  /** When an ingester was told to flush, and how many of its flushes had failed before. */
  private record Request(Instant time, double failures) {}

  private final OperatorContext context;
  private final GroupCache groups;
  private final LedgerStore ledgers;
  private final LokiClient loki;
  private final WorkQueue<GroupId> queue;
  private final Map<GroupId, Flush> flushes = new ConcurrentHashMap<>();

  public RecoveryController(OperatorContext context, GroupCache groups, LokiClient loki) {
    this.context = context;
    this.groups = groups;
    this.ledgers = groups.leaderLedgers();
    this.loki = loki;
    this.queue = context.leaderQueue("recovery", 1, groups.caches(), this::reconcile);
  }

  @Override
  public void start() {
    groups.onChange(
        id -> {
          if (id.isStack()) {
            queue.addAfter(id, Duration.ofMillis(500));
          }
        });
  }

  private void reconcile(GroupId id) {
    GroupState seen =
        groups.state(id).filter(state -> !state.ledger().losses().isEmpty()).orElse(null);
    if (seen == null) {
      flushes.remove(id);
      return;
    }
    queue.addAfter(id, POLL);
    if (!hasWork(seen)) {
      return;
    }
    GroupState state = ledgers.settle(id);
    PodEndpoint http =
        state.group().sets().stream().findFirst().map(set -> set.policy().prepare()).orElse(null);
    if (http == null) {
      return;
    }
    flush(state, http.port());
    ring(id)
        .ifPresent(
            ring ->
                LostVolumes.toForget(state, ring)
                    .forEach(entry -> forget(state, http.port(), entry)));
    List<Loss> finished = LostVolumes.finished(state, ring(id).orElse(null));
    if (!finished.isEmpty()) {
      ledgers.amend(
          id,
          ledger ->
              ledger.withLosses(
                  ledger.losses().stream().filter(loss -> !finished.contains(loss)).toList()));
    }
  }

  /** Whether the caches show a step that is worth a live read. */
  private boolean hasWork(GroupState seen) {
    Optional<Ring> ring = ring(seen.group().id());
    return !seen.ledger().losses().equals(groups.ledger(seen.group().id()).losses())
        || (ring.isPresent()
            && !(LostVolumes.toFlush(seen).isEmpty()
                && LostVolumes.toForget(seen, ring.get()).isEmpty()))
        || !LostVolumes.finished(seen, ring.orElse(null)).isEmpty();
  }

  private Optional<Ring> ring(GroupId id) {
    return groups.rings().latest(id).map(RingReader.Reading::ring);
  }

  private void flush(GroupState state, int port) {
    GroupId id = state.group().id();
    List<Loss> losses = LostVolumes.toFlush(state);
    if (losses.isEmpty()) {
      flushes.remove(id);
      return;
    }
    Set<String> claims =
        losses.stream().map(loss -> loss.pod() + loss.claim()).collect(Collectors.toSet());
    Flush flush =
        flushes.compute(
            id,
            (unused, known) ->
                known != null && known.claims().containsAll(claims)
                    ? known
                    : new Flush(claims, new HashMap<>(), new HashSet<>()));
    List<OrdinalState> survivors = LostVolumes.survivors(state);
    for (OrdinalState survivor : survivors) {
      PodSnapshot pod = survivor.pod();
      if (pod != null && survivor.serving() && !flush.drained().contains(pod.name())) {
        advance(id, flush, pod, port);
      }
    }
    if (survivors.stream().map(OrdinalState::name).allMatch(flush.drained()::contains)) {
      ledgers.amend(id, ledger -> LostVolumes.flushed(ledger, losses, context.clock().instant()));
    }
  }

  /** Loki's flush only fills a queue, so a later pass looks whether that has emptied. */
  private void advance(GroupId id, Flush flush, PodSnapshot pod, int port) {
    PodAddress address = pod.address();
    // A container that restarts forgets its queue, and its pod turns ready anew.
    String process = pod.uid() + pod.since();
    try {
      Instant now = context.clock().instant();
      Request last = flush.asked().get(process);
      FlushQueue queue =
          last == null ? FlushQueue.UNUSED : loki.flushQueue(address, port, CALL_LIMIT);
      if (last != null && last.failures() == queue.failures() && queue.length() == 0) {
        flush.drained().add(pod.name());
      } else if (last == null
          || (last.failures() != queue.failures() && now.isAfter(last.time().plus(REPEAT_AFTER)))) {
        loki.flush(address, port, CALL_LIMIT);
        flush.asked().put(process, new Request(now, queue.failures()));
        if (last != null) {
          // While the store refuses it, Loki's own flushes fail too.
          ledgers.amend(
              id,
              ledger ->
                  ledger.withLosses(
                      ledger.losses().stream().map(loss -> loss.postponed(now)).toList()));
        }
      }
    } catch (IOException e) {
      LOG.warn("An ingester could not be flushed, and is asked again: {}", e.getMessage());
    }
  }

  private void forget(GroupState state, int port, String entry) {
    for (OrdinalState ingester : state.ordinals()) {
      PodSnapshot pod = ingester.pod();
      if (pod != null && ingester.serving()) {
        try {
          loki.forget(pod.address(), port, entry, CALL_LIMIT);
          context
              .events()
              .normal(
                  GroupCache.subject(ingester.set()),
                  "ForgotRingEntry",
                  "Forgot " + entry + " in Loki's ring, as its volume is gone");
          return;
        } catch (IOException e) {
          LOG.warn("The ring entry {} could not be forgotten: {}", entry, e.getMessage());
        }
      }
    }
  }
}
