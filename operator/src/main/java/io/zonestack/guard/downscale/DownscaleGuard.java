package io.zonestack.guard.downscale;

import io.zonestack.admission.Hook;
import io.zonestack.admission.Webhooks;
import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.loki.LokiClient;

/** Starts the downscale controller, and the two downscale webhooks if webhooks are enabled. */
public final class DownscaleGuard implements Controller {
  private final OperatorContext context;
  private final GroupCache groups;
  private final Webhooks webhooks;
  private final ZoneTracker tracker;

  public DownscaleGuard(
      OperatorContext context, GroupCache groups, Webhooks webhooks, ZoneTracker tracker) {
    this.context = context;
    this.groups = groups;
    this.webhooks = webhooks;
    this.tracker = tracker;
  }

  @Override
  public void start() {
    var loki = new LokiClient();
    new DownscaleController(context, groups, tracker, loki, webhooks.isEnabled()).start();
    if (!webhooks.isEnabled()) {
      return;
    }
    var sets = new DownscaleWebhook(context, groups, tracker, loki);
    webhooks.add(
        Hook.guard(
            DownscaleWebhook.NAME, DownscaleWebhook.TIMEOUT_SECONDS, sets::match, sets::admit),
        groups.caches());
    var others = new NoDownscaleWebhook(context, groups);
    webhooks.add(
        Hook.guard(
            NoDownscaleWebhook.NAME,
            NoDownscaleWebhook.TIMEOUT_SECONDS,
            others::match,
            others::admit),
        others.caches());
    groups.onMembershipChange(webhooks::changed);
    others.onChange(webhooks::changed);
  }
}
