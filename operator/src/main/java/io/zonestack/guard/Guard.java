package io.zonestack.guard;

import io.zonestack.admission.Webhooks;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.budget.BudgetController;
import io.zonestack.guard.budget.Budgets;
import io.zonestack.guard.downscale.DownscaleController;
import io.zonestack.guard.downscale.DownscaleWebhook;
import io.zonestack.guard.downscale.NoDownscaleWebhook;
import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.eviction.EvictionGraceWebhook;
import io.zonestack.guard.eviction.EvictionWebhook;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupMonitor;
import io.zonestack.guard.ledger.GroupReader;
import io.zonestack.guard.ledger.GroupReporter;
import io.zonestack.guard.ledger.LedgerController;
import io.zonestack.guard.ledger.RingMonitor;
import io.zonestack.guard.ledger.RingReader;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Loss;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.policy.DisruptionPolicyReader;
import io.zonestack.guard.policy.Faults;
import io.zonestack.guard.policy.GroupReports;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.guard.policy.LostVolumes;
import io.zonestack.guard.recovery.RecoveryController;
import io.zonestack.guard.rollout.RolloutController;
import io.zonestack.kube.Key;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.loki.LokiClient;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the rest of the operator may ask of the rollout, eviction and downscale guards. */
public final class Guard implements Controller {
  /** The zone tracker that is used when none is named. */
  public static final String DEFAULT_TRACKER = ZoneTracker.DEFAULT_URL;

  /**
   * The annotation on a stack's ingester budget while the guard, and not the spec, sets its room.
   */
  public static final String OPEN_ZONE = Budgets.OPEN_ZONE;

  /** What the name of the guard's own budget has after the name of that one. */
  public static final String OPEN_ZONE_SUFFIX = Budgets.SUFFIX;

  private final OperatorContext context;
  private final Webhooks webhooks;

  private final GroupCache groups;
  private final GroupReporter reporter;
  private final ZoneTracker tracker;
  private final LokiClient loki;
  private final List<Controller> controllers;

  /**
   * Opens the guards' caches.
   *
   * @throws IllegalArgumentException if the zone tracker's URL is not valid
   */
  public Guard(OperatorContext context, Webhooks webhooks, LokiClient loki, String trackerUrl) {
    this.loki = loki;
    tracker = ZoneTracker.open(trackerUrl, context.client());
    this.context = context;
    this.webhooks = webhooks;
    groups = new GroupCache(context, loki);
    reporter = new GroupReporter(groups);
    var budgets = new BudgetController(context, groups);
    controllers =
        List.of(
            new LedgerController(context, groups),
            new GroupMonitor(context, groups, reporter),
            new RingMonitor(context, groups),
            new RecoveryController(context, groups, loki),
            budgets,
            new RolloutController(context, groups, reporter, budgets),
            new DownscaleController(
                context, groups, reporter, budgets, tracker, loki, webhooks.isEnabled()));
  }

  /**
   * Checks a zone tracker's URL. It needs no client and makes no network call.
   *
   * @throws IllegalArgumentException with a message for the user, if the URL is not valid
   */
  public static void checkTrackerUrl(String url) {
    ZoneTracker.check(url);
  }

  @Override
  public void start() {
    controllers.forEach(Controller::start);
    if (webhooks.isEnabled()) {
      new EvictionWebhook(context, groups).addTo(webhooks);
      new EvictionGraceWebhook(context, groups).addTo(webhooks);
      new DownscaleWebhook(context, groups, tracker, loki).addTo(webhooks);
      new NoDownscaleWebhook(context, groups).addTo(webhooks);
      groups.onMembershipChange(webhooks::changed);
    }
  }

  @Override
  public void lead() {
    controllers.forEach(Controller::lead);
  }

  @Override
  public void follow() {
    controllers.forEach(Controller::follow);
  }

  /** The caches that must have synced before the answers here mean anything. */
  public List<Cache<?>> caches() {
    return groups.caches();
  }

  /** Calls the listener with each stack whose ingesters or ledger change. It must not block. */
  public void onStackChange(Consumer<Key> listener) {
    groups.onChange(group -> listener.accept(new Key(group.namespace(), group.name())));
  }

  /**
   * What the guards see of a stack beyond its pods' readiness.
   *
   * @param ringRead null while no ingester is ready to be asked
   * @param stillRunning the ingesters that have a heartbeat in the ring, but no pod on a living
   *     node
   * @param unsynced why a query may miss lines that a removed ingester held, if it may
   */
  public record StackView(
      List<Fault> faults,
      @Nullable Boolean ringRead,
      List<String> stillRunning,
      @Nullable Transition transition,
      @Nullable String unsynced) {}

  /**
   * Empty until this replica has looked at the stack's ring, as just after it has begun to lead.
   */
  public Optional<StackView> viewOf(Key stack) {
    GroupId id = GroupId.stack(stack.namespace(), stack.name());
    Optional<RingReader.Reading> reading = groups.rings().latest(id);
    return groups
        .state(id)
        .filter(state -> groups.rings().hasTried(id))
        .map(
            state ->
                new StackView(
                    state.group().faults(),
                    reading.map(last -> last.ring() != null).orElse(null),
                    reading
                        .map(RingReader.Reading::ring)
                        .map(ring -> Faults.stillRunning(state.group(), context::isNodeLost, ring))
                        .orElse(List.of()),
                    GroupReports.of(state).transition(),
                    GroupReports.unsynced(state).orElse(null)));
  }

  /** Where each of a stack's ingesters last ran, by pod name, from the cached ledger. */
  public Map<String, String> lastZones(Key stack) {
    return groups.ledger(GroupId.stack(stack.namespace(), stack.name())).zones();
  }

  /** Reads a stack's ledger. It is empty if it is missing or damaged. */
  public static Ledger readLedger(Rest rest, Key stack) {
    return new GroupReader(rest).ledger(GroupId.stack(stack.namespace(), stack.name()));
  }

  /** A stack's ingesters and its ledger, as the guards would decide on them now. */
  public record Ingesters(
      Group group, List<OrdinalState> ordinals, Ledger ledger, @Nullable Transition transition) {}

  public static Ingesters readIngesters(Rest rest, Key stack, Instant now) {
    GroupState state =
        new GroupReader(rest).state(GroupId.stack(stack.namespace(), stack.name()), now);
    return new Ingesters(
        state.group(), state.ordinals(), state.ledger(), GroupReports.of(state).transition());
  }

  /**
   * Records that these volumes are about to be deleted, so that the operator flushes the others.
   */
  public static void declareLost(Rest rest, Key stack, List<Loss> losses) {
    new GroupReader(rest)
        .ledgers()
        .decide(
            GroupId.stack(stack.namespace(), stack.name()),
            state -> new Allow(LostVolumes.declare(state.ledger(), losses), List.of()));
  }

  /** The group that a StatefulSet's labels put it in. Only a stack's needs no namespace opt-in. */
  public static Optional<GroupId> groupOf(Key set, Map<String, String> labels) {
    return DisruptionPolicyReader.groupOf(set.namespace(), set.name(), labels);
  }

  /** Reads what is rolling and what is held in a group, as {@link GroupReader#report} does. */
  public static GroupReport readReport(Rest rest, GroupId group, Instant now) {
    return new GroupReader(rest).report(group, now);
  }

  /** What holds up a stack's rollout, or else its downscale. */
  public Optional<Hold> holdOf(Key stack) {
    return reporter
        .report(GroupId.stack(stack.namespace(), stack.name()))
        .map(group -> group.rolloutHold() != null ? group.rolloutHold() : group.downscaleHold());
  }
}
