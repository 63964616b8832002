package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.policy.ExpiredReservations;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's upkeep of ledgers: it records which ordinals have run and where, clears reservations
 * that have ended, and fences expired ones (see {@link ExpiredReservations}).
 */
public final class LedgerController implements Controller {
  /** The annotation that is set to change an object's resource version. */
  private static final String FENCE = "zonestack.io/fenced-at";

  private static final Logger LOG = LoggerFactory.getLogger(LedgerController.class);

  /** How long clearing may wait. It is not urgent, since each decision resolves the ledger anew. */
  private static final Duration SETTLE_DELAY = Duration.ofSeconds(2);

  private final OperatorContext context;
  private final GroupCache groups;
  private final LedgerStore ledgers;
  private final WorkQueue<GroupId> toRemember;
  private final WorkQueue<GroupId> toSettle;

  /** The groups that this replica has watched without a gap since it began to lead. */
  private final Set<GroupId> watched = ConcurrentHashMap.newKeySet();

  public LedgerController(OperatorContext context, GroupCache groups) {
    this.context = context;
    this.groups = groups;
    this.ledgers = groups.leaderLedgers();
    this.toRemember = context.leaderQueue("ledger-memory", 1, groups.caches(), this::remember);
    this.toSettle = context.leaderQueue("ledger", 1, groups.caches(), this::settle);
  }

  @Override
  public void start() {
    groups.onChange(
        id -> {
          toRemember.add(id);
          toSettle.addAfter(id, SETTLE_DELAY);
        });
  }

  @Override
  public void lead() {
    watched.clear();
    groups.all().forEach(toRemember::add);
  }

  /** Records started pods without delay, since one may be deleted before the next pass. */
  private void remember(GroupId id) {
    Group seen = groups.group(id).orElse(null);
    Optional<StoredLedger> stored = groups.stored(id);
    if (seen == null || stored.map(StoredLedger::damage).isPresent()) {
      return;
    }
    Ledger known = groups.ledger(id);
    boolean gap = !watched.contains(id);
    UnaryOperator<Ledger> update =
        ledger -> (gap ? ledger.afterWatchGap(seen) : ledger).remember(seen);
    if (!update.apply(known).equals(known)) {
      if (stored.isEmpty()) {
        ledgers.settle(id);
      }
      ledgers.amend(id, update);
    }
    watched.add(id);
  }

  private void settle(GroupId id) {
    StoredLedger stored = groups.stored(id).orElse(null);
    if (stored == null) {
      groups.forget(id);
      watched.remove(id);
      return;
    }
    if (stored.damage() != null) {
      ledgers.abandon(id);
      return;
    }
    GroupState state = groups.state(id).filter(seen -> isQuiet(seen, stored.ledger())).orElse(null);
    if (state == null && isRolling(stored.ledger())) {
      toSettle.addAfter(id, SETTLE_DELAY);
      return;
    }
    if (state == null) {
      state = ledgers.settle(id);
      fence(state);
    }
    if (state.ledger().inUse()) {
      // Poll, because no watch reports on the pods of a group that is no longer guarded.
      toSettle.addAfter(id, Reservation.DOWNSCALE_LIFE);
    }
    Instant now = state.now();
    state.nextDeadline().ifPresent(time -> toSettle.addAfter(id, Duration.between(now, time)));
  }

  /**
   * Whether a rollout has just reserved a pod. It stores the ledger at each step anyway, and a
   * write from here would only delay it.
   */
  private boolean isRolling(Ledger stored) {
    Instant now = context.clock().instant();
    return stored.reservations().stream().noneMatch(reserved -> reserved.expired(now))
        && stored.reservations(Reservation.Purpose.ROLLOUT).stream()
            .anyMatch(reserved -> now.isBefore(reserved.since().plus(SETTLE_DELAY)));
  }

  /** Whether the caches show nothing to store and nothing to fence. */
  private static boolean isQuiet(GroupState state, Ledger stored) {
    return state.ledger().equals(stored)
        && ExpiredReservations.podsToFence(state).isEmpty()
        && ExpiredReservations.setsToFence(state).isEmpty();
  }

  private void fence(GroupState state) {
    String namespace = state.group().id().namespace();
    for (PodSnapshot pod : ExpiredReservations.podsToFence(state)) {
      fence(Kind.POD, new Key(namespace, pod.name()), pod.resourceVersion(), "rollout");
    }
    for (GuardedSet set : ExpiredReservations.setsToFence(state)) {
      fence(Kind.STATEFUL_SET, GroupCache.key(set), set.resourceVersion(), "downscale");
    }
  }

  private void fence(Kind kind, Key key, String version, String action) {
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata").put("resourceVersion", version);
    metadata.putObject("annotations").put(FENCE, context.clock().instant().toString());
    context.leaderRest().patch(kind.path(key), patch);
    context.metrics().counter("zonestack.reservations.lapsed", "action", action).increment();
    LOG.info("The {} reserved for {} {} never happened, and has lapsed", action, kind.kind(), key);
  }
}
