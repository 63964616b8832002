package io.zonestack.zonelabel;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.zonestack.kube.Events;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.topology.AllowedLabels;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Annotates the bound pods that the webhook missed, and reports those that it cannot. */
final class PodLabeller {
  private static final Logger LOG = LoggerFactory.getLogger(PodLabeller.class);

  private final OperatorContext context;
  private final Cache<ZonePod> pods;
  private final Cache<Map<String, String>> nodes;
  private final AllowedLabels allowed;
  private final Counter labelled;
  private final WorkQueue<Key> queue;

  /** Pods as they stood when they were patched, so that a lagging cache causes no second patch. */
  private final Map<Key, ZonePod> patched = new ConcurrentHashMap<>();

  PodLabeller(
      OperatorContext context, Cache<ZonePod> pods, AllowedLabels allowed, Counter labelled) {
    this.context = context;
    this.pods = pods;
    this.nodes = context.nodes();
    this.allowed = allowed;
    this.labelled = labelled;
    this.queue = context.leaderQueue("zonelabel", 4, List.of(pods), this::reconcile);
  }

  void start() {
    pods.onChange(
        (key, before, after) -> {
          if (after == null || !after.zone().isEmpty()) {
            patched.remove(key);
          }
          consider(key, after);
        });
    var unused = nodes.synced().thenRun(this::followNodes);
  }

  /** How many pods there are for which the decision is one of these. */
  long count(Predicate<Labelling> decided) {
    return pods.list().stream().map(this::decide).filter(decided).count();
  }

  /** Nodes are followed only once listed, or each of them would cost a pass over the pods. */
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
    } else if (!(decide(pod) instanceof Labelling.Leave)) {
      queue.add(key);
    }
  }

  private Labelling decide(ZonePod pod) {
    return Labelling.afterBinding(pod, nodes.get("", pod.node()).orElse(null), allowed);
  }

  private void reconcile(Key key) {
    ZonePod pod = pods.get(key).orElse(null);
    if (pod == null) {
      return;
    }
    Events.Subject subject = Events.Subject.of(Kind.POD, key, pod.uid());
    Labelling labelling = Labelling.afterBinding(pod, labelsOfItsNode(pod), allowed);
    if (labelling instanceof Labelling.Annotate annotate) {
      annotate(key, pod, annotate.zone());
    } else if (labelling instanceof Labelling.Explain explain) {
      context
          .events()
          .warning(subject, explain.why().reason().word(), "No zone: " + explain.why().message());
    } else if (labelling instanceof Labelling.Mismatch mismatch) {
      context.events().warning(subject, "ZoneMismatch", mismatch.message());
    }
  }

  /** Listing a large cluster's nodes takes seconds, which a waiting pod need not sit out. */
  private @Nullable Map<String, String> labelsOfItsNode(ZonePod pod) {
    Key node = new Key("", pod.node());
    return nodes.isSynced() || !pod.isBound()
        ? nodes.get(node).orElse(null)
        : context.rest().get(Kind.NODE, node).map(Trim::labels).orElse(null);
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

  private void patch(Key key, ZonePod pod, String zone) {
    // These tests stand in for a resource version, which the kubelet's writes would keep moving.
    ArrayNode patch = Json.MAPPER.createArrayNode();
    patch.addObject().put("op", "test").put("path", "/metadata/uid").put("value", pod.uid());
    ObjectNode noZone = patch.addObject().put("op", "test").put("path", ZonePod.ZONE_POINTER);
    noZone.put("value", pod.blanked() ? "" : null);
    patch.addObject().put("op", "add").put("path", ZonePod.ZONE_POINTER).put("value", zone);
    try {
      context.leaderRest().patch(Kind.POD.path(key), patch);
      labelled.increment();
      LOG.debug("Pod {} on {} is in zone {}", key, pod.node(), zone);
    } catch (KubernetesClientException e) {
      // If the pod is gone or changed, the cache is about to say so.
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
