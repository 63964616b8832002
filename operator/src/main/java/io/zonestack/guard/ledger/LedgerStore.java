package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.policy.GroupState;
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
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes decisions binding across replicas. Each decision reads the ledger, then the sets and pods,
 * all from the API server, and stores its reservations only if the ledger has not changed
 * meanwhile. So of any two decisions, the later sees the earlier: as a reservation, or as its
 * effect.
 */
public final class LedgerStore {
  private static final Duration CALL = Duration.ofSeconds(5);
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(5);
  private static final int MAX_WAITING = 16;

  private final Rest rest;
  private final GroupReader reader;
  private final Clock clock;

  /**
   * Adds what the nodes, the ring, the claims and the budgets say to a group that was just read.
   */
  private final BiFunction<Group, Ledger, Group> observe;

  /**
   * A lock for each group, which avoids conflicts within one process. Safety does not rest on it,
   * but on the ConfigMap's resource version.
   */
  private final Map<GroupId, ReentrantLock> locks;

  LedgerStore(
      Rest rest,
      Clock clock,
      Map<GroupId, ReentrantLock> locks,
      BiFunction<Group, Ledger, Group> observe) {
    this.observe = observe;
    this.rest = rest.within(CALL);
    this.reader = new GroupReader(this.rest);
    this.clock = clock;
    this.locks = locks;
  }

  /** A decision, and the state that it was made in. */
  public record Ruling(GroupState state, Decision decision) {}

  /**
   * Decides, and stores the ledger if the answer is yes. The rule may be asked more than once.
   *
   * @throws UnknownStateException when the ledger is damaged, or too busy
   */
  public Ruling decide(GroupId id, Function<GroupState, Decision> rule) {
    return decide(
        id,
        state -> new Ruling(state, rule.apply(state)),
        ruling -> ruling.decision() instanceof Allow allow ? allow.ledger() : null);
  }

  /** The same for an answer of any type. {@code toStore} gives its ledger, or null for none. */
  public <T> T decide(
      GroupId id, Function<GroupState, T> rule, Function<T, @Nullable Ledger> toStore) {
    return underLock(id, () -> attempt(id, rule, toStore));
  }

  /** The answer that {@link #decide} would give, with nothing stored. */
  public Ruling preview(GroupId id, Function<GroupState, Decision> rule) {
    return decide(id, state -> new Ruling(state, rule.apply(state)), ruling -> null);
  }

  /** Reads the state that a decision would be made in, and stores nothing. */
  public GroupState read(GroupId id) {
    return decide(id, state -> state, state -> null);
  }

  /** Brings the stored ledger up to date, and returns the state that was read for it. */
  public GroupState settle(GroupId id) {
    return decide(id, state -> state, GroupState::ledger);
  }

  /** Changes an existing ledger in a way that needs no look at the sets and pods. */
  public void amend(GroupId id, UnaryOperator<Ledger> change) {
    tryAmend(id, ledger -> Optional.of(change.apply(ledger)));
  }

  /** As {@link #amend}; false when there is no ledger or the change does not apply to it. */
  public boolean tryAmend(GroupId id, Function<Ledger, Optional<Ledger>> change) {
    return underLock(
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

  /** Removes the finalizer of a damaged ledger once someone has asked for its deletion. */
  void abandon(GroupId id) {
    rest.get(Kind.CONFIG_MAP, StoredLedger.key(id))
        .filter(object -> StoredLedger.of(id, object).deleting())
        .filter(object -> StoredLedger.of(id, object).damage() != null)
        .ifPresent(
            object -> rest.update(Kind.CONFIG_MAP, StoredLedger.write(object, id, Ledger.EMPTY)));
  }

  /** Makes one attempt. Empty if another writer came first, so that it must be repeated. */
  private <T> Optional<T> attempt(
      GroupId id, Function<GroupState, T> rule, Function<T, @Nullable Ledger> toStore) {
    ObjectNode object = rest.get(Kind.CONFIG_MAP, StoredLedger.key(id)).orElse(null);
    Ledger before = object == null ? Ledger.EMPTY : StoredLedger.of(id, object).orThrow();
    GroupState state =
        GroupState.of(observe.apply(reader.read(id, before), before), before, clock.instant());
    T ruling = rule.apply(state);
    Ledger after = toStore.apply(ruling);
    List<GuardedSet> sets = state.group().sets();
    if (after == null || after.equals(before)) {
      return Optional.of(ruling);
    }
    if (object != null) {
      return replace(StoredLedger.own(StoredLedger.write(object, id, after), sets))
          ? Optional.of(ruling)
          : Optional.empty();
    }
    if (sets.isEmpty()) {
      return Optional.of(ruling);
    }
    // A successful create would not prove that no ledger came and went since our read. So
    // create an empty one, and decide again with a resource version to compare.
    ObjectNode empty =
        StoredLedger.write(Kind.CONFIG_MAP.skeleton(StoredLedger.key(id)), id, Ledger.EMPTY);
    succeeds(() -> rest.create(Kind.CONFIG_MAP, StoredLedger.own(empty, sets)));
    return Optional.empty();
  }

  private boolean replace(ObjectNode object) {
    return succeeds(() -> rest.update(Kind.CONFIG_MAP, object));
  }

  private static boolean succeeds(Runnable write) {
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

  /** Repeats an attempt under the group's lock until it has a result or time runs out. */
  private <T> T underLock(GroupId id, Supplier<Optional<T>> attempt) {
    long deadline = System.nanoTime() + LOCK_TIMEOUT.toNanos();
    ReentrantLock lock = locks.computeIfAbsent(id, unused -> new ReentrantLock(true));
    try {
      if (lock.getQueueLength() < MAX_WAITING
          && lock.tryLock(LOCK_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
        try {
          for (int tries = 0; tries < 3 || System.nanoTime() - deadline < 0; tries++) {
            Optional<T> result = attempt.get();
            if (result.isPresent()) {
              return result.get();
            }
          }
        } finally {
          lock.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new UnknownStateException("too many changes to " + id + " are being decided at once");
  }
}
