package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupState;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.UnknownStateException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Makes decisions binding. Each one reads the ledger, then the sets and pods, all from the API
 * server, and stores its reservations only if the ledger has not changed meanwhile. So of two
 * decisions on any two replicas, the later sees the earlier: as a reservation, or as its effect.
 */
public final class LedgerStore {
  private static final Duration CALL = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MAX_WAITING = 16;

  private final Rest rest;
  private final GroupReader reader;
  private final Clock clock;

  /** These only spare one replica's threads from spoiling each other's writes. */
  private final Map<GroupId, ReentrantLock> turns;

  LedgerStore(Rest rest, Clock clock, Map<GroupId, ReentrantLock> turns) {
    this.rest = rest.within(CALL);
    this.reader = new GroupReader(this.rest);
    this.clock = clock;
    this.turns = turns;
  }

  /** A decision, and the state that it was made in. */
  public record Ruling(GroupState state, Decision decision) {}

  /**
   * Decides, and stores the ledger if the answer is yes. The rule may be asked more than once.
   *
   * @throws UnknownStateException when the ledger is damaged, or too busy
   */
  public Ruling decide(GroupId id, Function<GroupState, Decision> rule) {
    return inTurn(id, () -> attempt(id, rule, true));
  }

  /** The answer that {@link #decide} would give, with nothing stored. */
  public Ruling preview(GroupId id, Function<GroupState, Decision> rule) {
    return inTurn(id, () -> attempt(id, rule, false));
  }

  /** Stores the settled ledger, and gives the state that it was settled in. */
  public GroupState settle(GroupId id) {
    return decide(id, state -> new Allow(state.ledger(), List.of())).state();
  }

  /** Changes an existing ledger in a way that needs no look at the sets and pods. */
  public void amend(GroupId id, UnaryOperator<Ledger> change) {
    tryAmend(id, ledger -> Optional.of(change.apply(ledger)));
  }

  /** As {@link #amend}; false when there is no ledger or the change does not apply to it. */
  public boolean tryAmend(GroupId id, Function<Ledger, Optional<Ledger>> change) {
    return inTurn(
        id,
        () -> {
          ObjectNode object = rest.get(Kind.CONFIG_MAP, StoredLedger.key(id)).orElse(null);
          if (object == null) {
            return Optional.of(false);
          }
          Ledger before = StoredLedger.of(id, object).orThrow();
          Ledger after = change.apply(before).orElse(null);
          boolean over =
              after == null
                  || after.equals(before)
                  || replace(StoredLedger.write(object, id, after));
          return over ? Optional.of(after != null) : Optional.empty();
        });
  }

  /** Lets a damaged ledger go once someone has asked for its deletion. */
  void abandon(GroupId id) {
    rest.get(Kind.CONFIG_MAP, StoredLedger.key(id))
        .filter(
            object ->
                StoredLedger.of(id, object).deleting()
                    && StoredLedger.of(id, object).damage() != null)
        .ifPresent(
            object -> rest.update(Kind.CONFIG_MAP, StoredLedger.write(object, id, Ledger.EMPTY)));
  }

  /** Empty when another writer came first. */
  private Optional<Ruling> attempt(GroupId id, Function<GroupState, Decision> rule, boolean store) {
    ObjectNode object = rest.get(Kind.CONFIG_MAP, StoredLedger.key(id)).orElse(null);
    Ledger before = object == null ? Ledger.EMPTY : StoredLedger.of(id, object).orThrow();
    GroupState state = GroupState.of(reader.read(id, before), before, clock.instant());
    var ruling = new Ruling(state, rule.apply(state));
    List<GuardedSet> sets = state.group().sets();
    if (!store || !(ruling.decision() instanceof Allow allow) || allow.ledger().equals(before)) {
      return Optional.of(ruling);
    }
    if (object != null) {
      return replace(StoredLedger.own(StoredLedger.write(object, id, allow.ledger()), sets))
          ? Optional.of(ruling)
          : Optional.empty();
    }
    if (sets.isEmpty()) {
      return Optional.of(ruling);
    }
    // Creating proves only that there is no ledger now, not that there was none since the read.
    ObjectNode empty =
        StoredLedger.write(Kind.CONFIG_MAP.skeleton(StoredLedger.key(id)), id, Ledger.EMPTY);
    won(() -> rest.create(Kind.CONFIG_MAP, StoredLedger.own(empty, sets)));
    return Optional.empty();
  }

  private boolean replace(ObjectNode object) {
    return won(() -> rest.update(Kind.CONFIG_MAP, object));
  }

  private static boolean won(Runnable write) {
    try {
      write.run();
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == 409 || e.getCode() == 404) {
        return false;
      }
      throw e;
    }
  }

  private <T> T inTurn(GroupId id, Supplier<Optional<T>> attempt) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    ReentrantLock turn = turns.computeIfAbsent(id, unused -> new ReentrantLock(true));
    try {
      if (turn.getQueueLength() < MAX_WAITING
          && turn.tryLock(PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
        try {
          for (int tries = 0; tries < 3 || System.nanoTime() - deadline < 0; tries++) {
            Optional<T> result = attempt.get();
            if (result.isPresent()) {
              return result.get();
            }
          }
        } finally {
          turn.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new UnknownStateException("too many changes to " + id + " are being decided at once");
  }
}
