package io.zonestack.guard.downscale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupMonitor;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupState;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.History;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Resizes;
import io.zonestack.guard.model.Resizes.Resize;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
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

/** Brings stacks' sets and followers to their replicas. It needs no webhook to be safe. */
final class DownscaleController {
  private static final Logger LOG = LoggerFactory.getLogger(DownscaleController.class);

  /** Someone may edit the zone tracker, and no event tells of that. */
  private static final Duration RECHECK = Duration.ofSeconds(30);

  private final OperatorContext context;
  private final GroupCache groups;
  private final LedgerStore ledgers;
  private final DownscaleHistoryReader histories;
  private final Preparer preparer;
  private final Finisher finisher;
  private final WorkQueue<GroupId> queue;

  /** Whether our own writes pass the downscale webhook, which then counts them. */
  private final boolean hasWebhook;

  private final Map<GroupId, Pacing> pacings = new ConcurrentHashMap<>();

  DownscaleController(
      OperatorContext context,
      GroupCache groups,
      ZoneTracker tracker,
      PodCalls calls,
      boolean hasWebhook) {
    this.hasWebhook = hasWebhook;
    this.context = context;
    this.groups = groups;
    this.ledgers = groups.leaderLedgers();
    this.histories = new DownscaleHistoryReader(context.rest(), tracker);
    this.preparer = new Preparer(context, ledgers, calls);
    this.finisher = new Finisher(ledgers, preparer, new Ring(calls), tracker);
    this.queue = context.leaderQueue("downscale", 4, groups.caches(), this::reconcile);
  }

  void start() {
    groups.onChange(queue::add);
    context
        .stacks()
        .onChange((key, before, after) -> queue.add(GroupId.stack(key.namespace(), key.name())));
  }

  private void reconcile(GroupId id) {
    Ledger stored = groups.ledger(id);
    if (!Finisher.hasWork(stored)
        && stored.downscaleHold() == null
        && groups.group(id).map(Resizes::atGoal).orElse(true)) {
      pacings.remove(id);
      return;
    }
    Pacing pacing = pacings.computeIfAbsent(id, unused -> new Pacing());
    Optional<Hold> hold = Optional.empty();
    if (Finisher.hasWork(stored)) {
      hold = orUnknown(() -> finisher.finish(id));
      queue.addAfter(id, pacing.nextPoll(hold.isPresent(), context.clock().instant()));
    }
    GroupState seen = groups.state(id).orElse(null);
    if (seen == null) {
      return;
    }
    seen.nextDeadline().ifPresent(deadline -> wake(id, deadline));
    Optional<Hold> held = orUnknown(() -> resize(seen, pacing));
    held.ifPresent(
        why -> queue.addAfter(id, why.reason() == Hold.Reason.UNKNOWN ? Pacing.PAUSE : RECHECK));
    held.map(Hold::until).ifPresent(until -> wake(id, until));
    Hold note = hold.or(() -> held).orElse(null);
    if (pacing.shouldNote(seen.ledger().downscaleHold(), note, seen.now())) {
      ledgers.amend(id, ledger -> ledger.withDownscaleHold(note));
    }
  }

  private Optional<Hold> resize(GroupState seen, Pacing pacing) {
    GroupId id = seen.group().id();
    Optional<Resize> likely = Resizes.next(seen, History.NONE);
    if (likely.isPresent() && isUnmanaged(id)) {
      return Optional.of(
          new Hold(
              Hold.Reason.PAUSED,
              "spec.managementState is Unmanaged",
              "its ingesters stay until it is Managed again"));
    }
    Optional<Hold> failure = pacing.recentFailure(seen.now());
    if (likely.isPresent() && failure.isPresent()) {
      wake(id, pacing.retryAt());
      return failure;
    }
    if (likely.isEmpty() || likely.get().decision() instanceof Hold) {
      return likely.map(step -> (Hold) step.decision());
    }
    var chosen = new ArrayList<Resize>();
    LedgerStore.Ruling ruling;
    try {
      ruling = ledgers.decide(id, state -> choose(state, chosen));
    } catch (UnknownStateException e) {
      return Optional.of(failed(id, Hold.unknown(String.valueOf(e.getMessage())), pacing));
    }
    if (ruling.decision() instanceof Allow allow && !chosen.isEmpty()) {
      return carryOut(ruling.state(), chosen.get(0), allow).map(hold -> failed(id, hold, pacing));
    }
    return ruling.decision() instanceof Hold hold ? Optional.of(hold) : Optional.empty();
  }

  /** Its sets still carry the replicas that the spec last asked for. */
  private boolean isUnmanaged(GroupId id) {
    return id.kind() == GroupId.Kind.STACK
        && context
            .rest()
            .bounded()
            .get(Kind.STACK, new Key(id.namespace(), id.name()))
            .filter(stack -> stack.at("/spec/managementState").asText().equals("Unmanaged"))
            .isPresent();
  }

  private Decision choose(GroupState state, List<Resize> chosen) {
    Optional<Resize> next =
        Resizes.next(state, History.NONE)
            .flatMap(
                step ->
                    step.lowers()
                        ? Resizes.next(state, histories.of(state, Resizes.shrinking(state)))
                        : Optional.of(step));
    chosen.clear();
    next.ifPresent(chosen::add);
    return next.map(Resize::decision).orElse(new Allow(state.ledger(), List.of()));
  }

  private Optional<Hold> carryOut(GroupState state, Resize step, Allow allow) {
    GroupId id = state.group().id();
    GuardedSet set = step.set();
    if (preparer.prepare(state, set, allow) instanceof Hold hold) {
      GroupMonitor.count(context, "downscale", hold);
      context.events().warning(GroupCache.subject(id, set), hold.reason().word(), hold.message());
      return Optional.of(hold);
    }
    // The reservation covers a write to this version of the set, and to no other.
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", set.version());
    patch.putObject("spec").put("replicas", step.replicas());
    try {
      context
          .leaderRest()
          .patch(Kind.STATEFUL_SET.path(new Key(id.namespace(), set.name())), patch);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 409) {
        throw e;
      }
      return Optional.of(
          new Hold(
              Hold.Reason.UNKNOWN,
              set.name() + " could not be scaled: " + Rest.messageOf(e),
              "it is tried again"));
    }
    if (step.lowers() && !hasWebhook) {
      GroupMonitor.count(context, "downscale", allow);
    }
    String message =
        "Scaled "
            + set.name()
            + " from "
            + set.ordinals().replicas()
            + " to "
            + step.replicas()
            + " replicas";
    LOG.info("{} in {}", message, id);
    context
        .events()
        .normal(GroupCache.subject(id, set), step.lowers() ? "ScaledDown" : "ScaledUp", message);
    return Optional.empty();
  }

  private Hold failed(GroupId id, Hold hold, Pacing pacing) {
    LOG.warn("The downscale of {} failed: {}", id, hold.message());
    queue.addAfter(id, Pacing.PAUSE);
    return pacing.failed(hold, context.clock().instant());
  }

  private void wake(GroupId id, Instant time) {
    queue.addAfter(id, Duration.between(context.clock().instant(), time));
  }

  private static Optional<Hold> orUnknown(Supplier<Optional<Hold>> work) {
    try {
      return work.get();
    } catch (UnknownStateException e) {
      return Optional.of(Hold.unknown(String.valueOf(e.getMessage())));
    }
  }
}
