package io.zonestack.zonelabel;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.zonestack.admission.Hook;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.Keys;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.topology.AllowedLabels;
import java.util.List;

/** Starts zone labelling: the {@link BindingWebhook}, and the {@link PodLabeller} as its backup. */
public final class ZoneLabelController implements Controller {
  /** The name of the binding webhook for the namespaces that it lists. */
  public static final String BINDING = "binding.zonestack.io";

  /** The name of the binding webhook for the namespaces that opt in by label. */
  public static final String BINDING_OPT_IN = "binding-opt-in.zonestack.io";

  private final OperatorContext context;
  private final Webhooks webhooks;
  private final AllowedLabels allowed;

  public ZoneLabelController(OperatorContext context, Webhooks webhooks, AllowedLabels allowed) {
    this.context = context;
    this.webhooks = webhooks;
    this.allowed = allowed;
  }

  @Override
  public void start() {
    Cache<ZonePod> pods =
        context.watches().open(ListSelector.of(Kind.POD).labelled(Keys.ZONE_AWARE), ZonePod::of);
    PodLabeller labeller = new PodLabeller(context, pods, allowed, labelled("controller"));
    labeller.start();
    Gauge.builder(
            "zonestack.pods.without.zone",
            () ->
                labeller.count(
                    next ->
                        next instanceof LabelDecision.Annotate
                            || next instanceof LabelDecision.NoZone))
        .description("Bound zone-aware pods that have no zone")
        .register(context.metrics());
    Gauge.builder(
            "zonestack.pods.zone.mismatch",
            () -> labeller.count(LabelDecision.Mismatch.class::isInstance))
        .description("Pods whose zone is not what their node's labels now say")
        .register(context.metrics());

    BindingWebhook webhook = new BindingWebhook(context, pods, allowed, labelled("binding"));
    if (webhooks.isEnabled()) {
      BindingNamespaces namespaces = new BindingNamespaces(context, pods);
      namespaces.onChange(webhooks::changed);
      webhooks.add(
          Hook.mutating(BINDING, 2, namespaces::byName, webhook::admit), namespaces.reads());
      webhooks.add(
          Hook.mutating(BINDING_OPT_IN, 2, namespaces::byLabel, webhook::admit), List.of());
    }
  }

  private Counter labelled(String layer) {
    return Counter.builder("zonestack.pods.labelled")
        .description("Pods that were given their zone")
        .tag("layer", layer)
        .register(context.metrics());
  }
}
