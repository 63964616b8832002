package io.zonestack.guard.budget;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupReader;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.guard.policy.Opening;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes each stack's {@link Budgets} through the steps that {@link Opening} chooses. The operator's
 * own rollouts and downscales decide through it, because a budget hears of a deleted pod too late
 * to stop an eviction in another zone at the same moment.
 */
public final class BudgetController implements Controller {
  private static final Duration DELAY = Duration.ofMillis(250);

  /** How long all zones stay closed, so that the evictions which were let through can land. */
  private static final Duration CLOSED_FOR = Duration.ofMillis(500);

  private final OperatorContext context;
  private final GroupCache groups;
  private final LedgerStore ledgers;
  private final Cache<ObjectNode> cache;
  private final WorkQueue<GroupId> queue;

  /** Keeps a zone from being closed between its opening and the reservation that keeps it open. */
  private final Map<GroupId, Object> locks = new ConcurrentHashMap<>();

  public BudgetController(OperatorContext context, GroupCache groups) {
    this.context = context;
    this.groups = groups;
    this.ledgers = groups.leaderLedgers();
    this.cache =
        context
            .watches()
            .open(ListSelector.of(Kind.PDB).labelled(GroupReader.INGESTERS), Trim::metadata);
    List<Cache<?>> needs = Stream.concat(groups.caches().stream(), Stream.of(cache)).toList();
    this.queue = context.leaderQueue("budget", 2, needs, this::reconcile);
  }

  @Override
  public void start() {
    groups.onChange(
        id -> {
          if (id.isStack()) {
            queue.addAfter(id, DELAY);
          }
        });
    cache.onChange(
        (key, before, after) -> {
          String stack =
              Trim.labels(requireNonNullElse(after, before)).getOrDefault(Keys.INSTANCE, "");
          queue.addAfter(GroupId.stack(key.namespace(), stack), DELAY);
        });
  }

  /**
   * Decides as {@link LedgerStore#decide} does, but first closes the budgets to all other zones.
   *
   * @param likely the decision on the cached state, which names the zone to open
   */
  public LedgerStore.Ruling decide(
      GroupState seen, Decision likely, Function<GroupState, Decision> rule) {
    GroupId id = seen.group().id();
    if (!id.isStack()) {
      return ledgers.decide(id, rule);
    }
    synchronized (locks.computeIfAbsent(id, unused -> new Object())) {
      Predicate<String> isClear =
          settle(id, Opening.zoneTakenBy(seen, likely).orElse(null), Set.of());
      return ledgers.decide(
          id,
          state -> {
            Decision decision = rule.apply(state);
            return Opening.zoneTakenBy(state, decision)
                .filter(isClear.negate())
                .<Decision>map(
                    zone ->
                        Hold.unknown(
                            "the PodDisruptionBudgets are not yet closed to other zones than "
                                + zone))
                .orElse(decision);
          });
    }
  }

  private void reconcile(GroupId id) {
    Budgets budgets = Budgets.read(id, cache::get).orElse(null);
    GroupState seen = groups.state(id).orElse(null);
    if (budgets == null || seen == null) {
      locks.remove(id);
      return;
    }
    seen.nextDeadline().ifPresent(time -> queue.addAfter(id, Duration.between(seen.now(), time)));
    if (!budgets.stand(budgets.opening().next(seen, budgets.evicted(), null))) {
      synchronized (locks.computeIfAbsent(id, unused -> new Object())) {
        settle(id, null, Set.of());
      }
    }
  }

  /**
   * Moves the budgets by the live state. Returns which zones they now leave to the operator.
   *
   * @param earlier the evictions that a budget had granted when it was closed a moment ago
   */
  private Predicate<String> settle(GroupId id, @Nullable String wanted, Set<String> earlier) {
    // Read the budgets first. An eviction that the pods do not show yet has then changed a budget.
    Budgets budgets = Budgets.read(id, key -> context.rest().get(Kind.PDB, key)).orElse(null);
    if (budgets == null) {
      return zone -> true;
    }
    Set<String> evicted = new HashSet<>(budgets.evicted());
    evicted.addAll(earlier);
    GroupState state = ledgers.read(id);
    Opening next = budgets.opening().next(state, evicted, wanted);
    try {
      budgets.move(context.leaderRest(), next);
    } catch (KubernetesClientException e) {
      if (!Rest.isRefusal(e)) {
        throw e;
      }
      // A policy against such budgets must not stop every rollout. The webhook still guards.
      String message =
          "the PodDisruptionBudgets cannot follow the zones, so only the webhook keeps evictions to one: "
              + Rest.messageOf(e);
      state.group().sets().stream()
          .limit(1)
          .forEach(
              set -> context.events().warning(GroupCache.subject(set), "BudgetRefused", message));
      return zone -> true;
    }
    if (budgets.opening().mode() == Opening.Mode.OPEN && next.equals(Opening.CLOSED)) {
      Threads.pause(CLOSED_FOR);
      return settle(id, wanted, evicted);
    }
    return zone -> next.isOpen(zone) || (next.equals(Opening.CLOSED) && evicted.isEmpty());
  }
}
