package io.zonestack.guard;

import io.zonestack.admission.Webhooks;
import io.zonestack.guard.downscale.DownscaleGuard;
import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.downscale.tracker.ZoneTrackers;
import io.zonestack.guard.eviction.EvictionWebhook;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupMonitor;
import io.zonestack.guard.ledger.LedgerKeeper;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.rollout.RolloutController;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What the rest of the operator may ask of the rollout, eviction and downscale guards. */
public final class Guard implements Controller {
  /** The zone tracker that is used when none is named. */
  public static final String DEFAULT_TRACKER = ZoneTrackers.DEFAULT;

  private final GroupCache groups;
  private final List<Controller> controllers;

  /**
   * Opens the guards' caches.
   *
   * @throws IllegalArgumentException if the zone tracker's URL is not valid
   */
  public Guard(OperatorContext context, Webhooks webhooks, String trackerUrl) {
    ZoneTracker tracker = ZoneTrackers.open(trackerUrl, context.client());
    groups = new GroupCache(context);
    controllers =
        List.of(
            new LedgerKeeper(context, groups),
            new GroupMonitor(context, groups),
            new RolloutController(context, groups),
            new EvictionWebhook(context, groups, webhooks),
            new DownscaleGuard(context, groups, webhooks, tracker));
  }

  @Override
  public void start() {
    controllers.forEach(Controller::start);
  }

  @Override
  public void lead() {
    controllers.forEach(Controller::lead);
  }

  @Override
  public void follow() {
    controllers.forEach(Controller::follow);
  }

  @Override
  public void close() {
    controllers.forEach(Controller::close);
  }

  /** The caches that must have synced before the answers here mean anything. */
  public List<Cache<?>> caches() {
    return groups.caches();
  }

  /** Calls the listener with each stack whose ingesters or ledger change. It must not block. */
  public void onStackChange(Consumer<Key> listener) {
    groups.onChange(group -> listener.accept(new Key(group.namespace(), group.name())));
  }

  /** What holds up a stack's rollout, or else its downscale. */
  public Optional<Hold> holdOf(Key stack) {
    return groups
        .report(GroupId.stack(stack.namespace(), stack.name()))
        .map(group -> group.rolloutHold() != null ? group.rolloutHold() : group.downscaleHold());
  }
}
