package io.zonestack.guard.downscale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.ZoneStackSpec.ManagementState;
import io.zonestack.guard.budget.BudgetController;
import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupMonitor;
import io.zonestack.guard.ledger.GroupReporter;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.policy.DownscaleHistory;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.guard.policy.Resizes;
import io.zonestack.guard.policy.Resizes.Resize;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.loki.LokiClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the replica changes that {@link Resizes} plans, and completes every admitted downscale. It
 * reserves and prepares pods itself, so it is safe without the webhook.
 */
public final class DownscaleController implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(DownscaleController.class);

  /** How often a hold is checked again, since no watch reports an edit of the zone tracker. */
  private static final Duration RECHECK = Duration.ofSeconds(30);

  private static final JsonNode UNMANAGED = Json.MAPPER.valueToTree(ManagementState.UNMANAGED);

  private final OperatorContext context;
  private final GroupCache groups;
  private final GroupReporter reporter;
  private final LedgerStore ledgers;
  private final BudgetController budgets;
  private final DownscaleHistoryReader histories;
  private final PodPreparer preparer;
  private final DownscaleCompleter completer;
  private final WorkQueue<GroupId> queue;

  /** Whether our own writes pass the downscale webhook, which then counts them. */
  private final boolean hasWebhook;

  private final Map<GroupId, DownscaleBackoff> backoffs = new ConcurrentHashMap<>();

  public DownscaleController(
      OperatorContext context,
      GroupCache groups,
      GroupReporter reporter,
      BudgetController budgets,
      ZoneTracker tracker,
      LokiClient loki,
      boolean hasWebhook) {
    this.hasWebhook = hasWebhook;
    this.context = context;
    this.groups = groups;
    this.reporter = reporter;
    this.budgets = budgets;
    this.ledgers = groups.leaderLedgers();
    this.histories = new DownscaleHistoryReader(context.rest(), tracker);
    this.preparer = new PodPreparer(context, ledgers, loki);
    this.completer = new DownscaleCompleter(ledgers, preparer, groups.rings(), tracker);
    this.queue = context.leaderQueue("downscale", 4, groups.caches(), this::reconcile);
  }

  @Override
  public void start() {
    groups.onChange(queue::add);
    context
        .stacks()
        .onChange((key, before, after) -> queue.add(GroupId.stack(key.namespace(), key.name())));
  }

  private void reconcile(GroupId id) {
    Ledger stored = groups.ledger(id);
    if (!DownscaleCompleter.hasWork(stored)
        && stored.downscaleHold() == null
        && groups.group(id).map(Resizes::atGoal).orElse(true)) {
      backoffs.remove(id);
      reporter.downscaleFailed(id, null);
      return;
    }
    DownscaleBackoff backoff = backoffs.computeIfAbsent(id, unused -> new DownscaleBackoff());
    Optional<Hold> hold = Optional.empty();
    if (DownscaleCompleter.hasWork(stored)) {
      hold = orUnknown(() -> completer.complete(id));
      queue.addAfter(id, backoff.nextPoll(hold.isPresent(), context.clock().instant()));
    }
    GroupState seen = groups.state(id).orElse(null);
    if (seen == null) {
      return;
    }
    seen.nextDeadline().ifPresent(deadline -> wake(id, deadline));
    Optional<Hold> held = orUnknown(() -> resize(seen, backoff));
    if (held.isPresent()) {
      boolean error = held.get().reason() == Hold.Reason.UNKNOWN;
      queue.addAfter(id, error ? DownscaleBackoff.PAUSE : RECHECK);
      held.map(Hold::until).ifPresent(until -> wake(id, until));
    }
    Hold note = hold.or(() -> held).orElse(null);
    reporter.downscaleFailed(id, groups.ledger(id).equals(Ledger.EMPTY) ? note : null);
    if (backoff.shouldNote(seen.ledger().downscaleHold(), note, seen.now())) {
      ledgers.amend(id, ledger -> ledger.withDownscaleHold(note));
    }
  }

  /** Takes the next step, if the caches show one that is likely to be allowed. */
  private Optional<Hold> resize(GroupState seen, DownscaleBackoff backoff) {
    GroupId id = seen.group().id();
    Optional<Resize> likely = Resizes.next(seen, DownscaleHistory.NONE);
    if (likely.isPresent() && isUnmanaged(id)) {
      String next = "its ingesters stay until it is Managed again";
      return Optional.of(new Hold(Hold.Reason.PAUSED, "spec.managementState is Unmanaged", next));
    }
    Optional<Hold> failure = backoff.recentFailure(seen.now());
    if (likely.isPresent() && failure.isPresent()) {
      wake(id, backoff.retryAt());
      return failure;
    }
    if (likely.isEmpty() || likely.get().decision() instanceof Hold) {
      return likely.map(step -> (Hold) step.decision());
    }
    // The zone tracker may hold this step for hours, and the budgets must not open for it
    // meanwhile.
    Decision expected =
        likely.get().lowers()
            ? Resizes.next(seen, histories.of(seen))
                .map(Resize::decision)
                .orElse(likely.get().decision())
            : likely.get().decision();
    var chosen = new ArrayList<Resize>();
    LedgerStore.Ruling ruling;
    try {
      ruling = budgets.decide(seen, expected, state -> choose(state, chosen));
    } catch (UnknownStateException | KubernetesClientException e) {
      if (e instanceof KubernetesClientException refusal && !Rest.isRefusal(refusal)) {
        throw e;
      }
      return Optional.of(failed(id, Hold.unknown(Rest.messageOf(e)), backoff));
    }
    if (ruling.decision() instanceof Allow allow && !chosen.isEmpty()) {
      return carryOut(ruling.state(), chosen.get(0), allow).map(hold -> failed(id, hold, backoff));
    }
    return ruling.decision() instanceof Hold hold ? Optional.of(hold) : Optional.empty();
  }

  /** Whether the stack is Unmanaged. Its sets' annotations may still ask for fewer replicas. */
  private boolean isUnmanaged(GroupId id) {
    Key key = new Key(id.namespace(), id.name());
    return id.isStack()
        && context.rest().bounded().get(Kind.STACK, key).stream()
            .anyMatch(stack -> stack.at("/spec/managementState").equals(UNMANAGED));
  }

  /** Decides on live state, and leaves the chosen step in {@code chosen}. */
  private Decision choose(GroupState state, List<Resize> chosen) {
    Optional<Resize> next = Resizes.next(state, DownscaleHistory.NONE);
    if (next.isPresent() && next.get().lowers()) {
      next = Resizes.next(state, histories.of(state));
    }
    chosen.clear();
    next.ifPresent(chosen::add);
    return next.map(Resize::decision).orElse(new Allow(state.ledger(), List.of()));
  }

  private Optional<Hold> carryOut(GroupState state, Resize step, Allow allow) {
    GuardedSet set = step.set();
    if (preparer.prepare(state.group(), set, allow) instanceof Hold hold) {
      GroupMonitor.count(context, "downscale", hold);
      context.events().warning(GroupCache.subject(set), hold.reason().word(), hold.message());
      return Optional.of(hold);
    }
    // The reservation allows a write to this resource version of the set only.
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", set.resourceVersion());
    patch.putObject("spec").put("replicas", step.replicas());
    try {
      context.leaderRest().patch(Kind.STATEFUL_SET.path(GroupCache.key(set)), patch);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 409) {
        throw e;
      }
      String problem = set.name() + " could not be scaled: " + Rest.messageOf(e);
      return Optional.of(new Hold(Hold.Reason.UNKNOWN, problem, "it is tried again"));
    }
    if (step.lowers() && !hasWebhook) {
      GroupMonitor.count(context, "downscale", allow);
    }
    String message =
        "Scaled %s from %s to %s replicas"
            .formatted(set.name(), set.ordinals().replicas(), step.replicas());
    LOG.info("{} in {}", message, set.group());
    String reason = step.lowers() ? "ScaledDown" : "ScaledUp";
    context.events().normal(GroupCache.subject(set), reason, message);
    return Optional.empty();
  }

  private Hold failed(GroupId id, Hold hold, DownscaleBackoff backoff) {
    LOG.warn("The downscale of {} failed: {}", id, hold.message());
    queue.addAfter(id, DownscaleBackoff.PAUSE);
    return backoff.failed(hold, context.clock().instant());
  }

  private void wake(GroupId id, Instant time) {
    queue.addAfter(id, Duration.between(context.clock().instant(), time));
  }

  private static Optional<Hold> orUnknown(Supplier<Optional<Hold>> work) {
    try {
      return work.get();
    } catch (UnknownStateException e) {
      return Optional.of(Hold.unknown(e));
    }
  }
}
