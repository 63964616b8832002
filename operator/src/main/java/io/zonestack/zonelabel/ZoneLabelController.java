package io.zonestack.zonelabel;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.zonestack.admission.Hook;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.Keys;
import io.zonestack.kube.Events;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.topology.AllowedLabels;
import io.zonestack.zonelabel.LabelDecision.Annotate;
import io.zonestack.zonelabel.LabelDecision.Mismatch;
import io.zonestack.zonelabel.LabelDecision.NoZone;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Annotates the bound pods that the {@link BindingWebhook} missed, and raises Events for those that
 * it cannot.
 */
public final class ZoneLabelController implements Controller {
  /** The name of the binding webhook for the namespaces that it lists. */
  private static final String BINDING = "binding.zonestack.io";

  /** The name of the binding webhook for the namespaces that opt in by label. */
  private static final String BINDING_OPT_IN = "binding-opt-in.zonestack.io";

  /** The name of the webhook on the creation of pods. */
  private static final String CREATION = "creation.zonestack.io";

  private static final Logger LOG = LoggerFactory.getLogger(ZoneLabelController.class);

  private final OperatorContext context;
  private final Webhooks webhooks;
  private final Cache<ZonePod> pods;
  private final Cache<Map<String, String>> nodes;
  private final AllowedLabels allowed;
  private final Counter labelled;
  private final WorkQueue<Key> queue;

  /** Each pod as it was before its patch, so that a lagging cache causes no second patch. */
  private final Map<Key, ZonePod> patched = new ConcurrentHashMap<>();

  public ZoneLabelController(OperatorContext context, Webhooks webhooks, AllowedLabels allowed) {
    this.context = context;
    this.webhooks = webhooks;
    this.pods =
        context.watches().open(ListSelector.of(Kind.POD).labelled(Keys.ZONE_AWARE), ZonePod::of);
    this.nodes = context.nodes();
    this.allowed = allowed;
    this.labelled = labelled("controller");
    this.queue = context.leaderQueue("zonelabel", 4, List.of(pods), this::reconcile);
  }

  @Override
  public void start() {
    pods.onChange(
        (key, before, after) -> {
          if (after == null || !after.zone().isEmpty()) {
            patched.remove(key);
          }
          consider(key, after);
        });
    var unused = nodes.synced().thenRun(this::followNodes);
    gauge(
        "zonestack.pods.without.zone",
        "Bound zone-aware pods that have no zone",
        next -> next instanceof Annotate || next instanceof NoZone);
    gauge(
        "zonestack.pods.zone.mismatch",
        "Pods whose zone is not what their node's labels now say",
        Mismatch.class::isInstance);
    var webhook = new BindingWebhook(context, pods, allowed, labelled("binding"));
    if (webhooks.isEnabled()) {
      var namespaces = new BindingNamespaces(context, pods);
      namespaces.onChange(webhooks::changed);
      webhooks.add(
          Hook.mutating(BINDING, 2, namespaces::byName, webhook::admit), namespaces.reads());
      webhooks.add(
          Hook.mutating(BINDING_OPT_IN, 2, namespaces::byLabel, webhook::admit), List.of());
      webhooks.add(new CreationWebhook(context, allowed).hook(CREATION), List.of());
    }
  }

  /**
   * Whether the webhooks that a new pod needs are registered for a namespace, or are turned off.
   */
  public static boolean isRegisteredFor(
      String namespace, Webhooks webhooks, OperatorContext context) {
    Map<String, String> labels = context.namespaces().get("", namespace).orElse(Map.of());
    boolean optsIn = Keys.ENABLED.equals(labels.get(Keys.NAMESPACE_ZONE_AWARE));
    boolean bound =
        webhooks
                .registered(BINDING)
                .filter(hook -> hook.namespaces().contains(namespace))
                .isPresent()
            || (optsIn && webhooks.registered(BINDING_OPT_IN).isPresent());
    return !webhooks.isEnabled() || (bound && webhooks.registered(CREATION).isPresent());
  }

  private Counter labelled(String layer) {
    return Counter.builder("zonestack.pods.labelled")
        .description("Pods that were given their zone")
        .tag("layer", layer)
        .register(context.metrics());
  }

  private void gauge(String name, String description, Predicate<LabelDecision> counted) {
    Gauge.builder(name, () -> pods.list().stream().map(this::decide).filter(counted).count())
        .description(description)
        .register(context.metrics());
  }

  /**
   * Reconsiders a node's pods whenever its labels change. The nodes of the first list are skipped,
   * because each would cost a pass over all pods; one pass at the end covers them.
   */
  private void followNodes() {
    AtomicBoolean replaying = new AtomicBoolean(true);
    nodes.onChange(
        (node, before, after) -> {
          if (!replaying.get()) {
            pods.forEach(
                (key, pod) -> {
                  if (pod.node().equals(node.name())) {
                    consider(key, pod);
                  }
                });
          }
        });
    replaying.set(false);
    pods.forEach(this::consider);
  }

  private void consider(Key key, @Nullable ZonePod pod) {
    if (pod == null) {
      queue.forget(key);
    } else if (!(decide(pod) instanceof LabelDecision.NoChange)) {
      queue.add(key);
    }
  }

  private LabelDecision decide(ZonePod pod) {
    return LabelDecision.afterBinding(pod, nodes.get("", pod.node()).orElse(null), allowed);
  }

  private void reconcile(Key key) {
    ZonePod pod = pods.get(key).orElse(null);
    if (pod == null) {
      return;
    }
    Events.Subject subject = Events.Subject.of(Kind.POD, key, pod.uid());
    LabelDecision decision = LabelDecision.afterBinding(pod, labelsOfItsNode(pod), allowed);
    if (decision instanceof Annotate annotate) {
      annotate(key, pod, annotate.zone());
    } else if (decision instanceof NoZone noZone) {
      String message = "No zone: " + noZone.why().message();
      context.events().warning(subject, noZone.why().reason().word(), message);
    } else if (decision instanceof Mismatch mismatch) {
      context.events().warning(subject, "ZoneMismatch", mismatch.message());
    }
  }

  /** Reads the node live until the cache has synced, which takes seconds in a large cluster. */
  private @Nullable Map<String, String> labelsOfItsNode(ZonePod pod) {
    if (nodes.isSynced() || !pod.isBound()) {
      return nodes.get("", pod.node()).orElse(null);
    }
    return context.rest().get(Kind.NODE, new Key("", pod.node())).map(Trim::labels).orElse(null);
  }

  private void annotate(Key key, ZonePod pod, String zone) {
    if (pod.equals(patched.put(key, pod))) {
      return;
    }
    try {
      patch(key, pod, zone);
    } catch (RuntimeException e) {
      patched.remove(key);
      throw e;
    }
    if (!pods.get(key).equals(Optional.of(pod))) {
      patched.remove(key);
    }
  }

  /** Uses no typed call, because loading the Pod model would delay the first pod's zone. */
  private void patch(Key key, ZonePod pod, String zone) {
    // The patch requires the same UID and no zone. A resourceVersion would keep conflicting with
    // the kubelet's writes.
    ArrayNode patch = Json.MAPPER.createArrayNode();
    patch.addObject().put("op", "test").put("path", "/metadata/uid").put("value", pod.uid());
    ObjectNode noZone = patch.addObject().put("op", "test").put("path", ZonePod.ZONE_POINTER);
    noZone.put("value", pod.zoneIsBlank() ? "" : null);
    patch.addObject().put("op", "add").put("path", ZonePod.ZONE_POINTER).put("value", zone);
    try {
      context.leaderRest().patch(Kind.POD.path(key), patch);
      labelled.increment();
      LOG.debug("Pod {} on {} is in zone {}", key, pod.node(), zone);
    } catch (KubernetesClientException e) {
      // A pod that is gone or has changed needs no retry, as its watch event is on the way.
      boolean overtaken =
          e.getCode() == 404
              || (e.getCode() == 422
                  && !context.rest().get(Kind.POD, key).map(ZonePod::of).equals(Optional.of(pod)));
      if (!overtaken) {
        throw e;
      }
    }
  }
}
