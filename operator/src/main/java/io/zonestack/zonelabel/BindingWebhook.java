package io.zonestack.zonelabel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.micrometer.core.instrument.Counter;
import io.zonestack.admission.Answer;
import io.zonestack.admission.Review;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Scope;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.topology.AllowedLabels;
import io.zonestack.topology.Resolution;
import io.zonestack.topology.Zones;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Annotates a Binding with the pod's zone. The API server copies the annotation onto the pod in the
 * write that sets its node. This webhook never refuses a binding.
 */
final class BindingWebhook {
  /** Two reads of this length fit in the two seconds that the API server waits. */
  private static final Duration LIVE_READ = Duration.ofMillis(900);

  private final Rest rest;
  private final Scope scope;
  private final Cache<ZonePod> pods;
  private final Cache<Map<String, String>> nodes;
  private final AllowedLabels allowed;
  private final Counter labelled;

  BindingWebhook(
      OperatorContext context, Cache<ZonePod> pods, AllowedLabels allowed, Counter labelled) {
    this.rest = context.rest().within(LIVE_READ);
    this.scope = context.scope();
    this.pods = pods;
    this.nodes = context.nodes();
    this.allowed = allowed;
    this.labelled = labelled;
  }

  Answer admit(Review review) {
    JsonNode binding = review.object();
    String node = binding.at("/target/name").asText("");
    Key key = review.key();
    // The legacy bindings resource names its pod in the body alone.
    if (key.name().isEmpty()) {
      key = new Key(key.namespace(), binding.at("/metadata/name").asText(""));
    }
    if (node.isEmpty() || !scope.covers(key.namespace())) {
      return Answer.allow();
    }
    ZonePod pod = find(key, binding.at("/metadata/uid").asText("")).orElse(null);
    if (pod == null
        || !(LabelDecision.atBinding(pod, node, labelsOf(node, pod), allowed)
            instanceof LabelDecision.Annotate annotate)) {
      return Answer.allow();
    }
    String zone = annotate.zone();
    if (!review.isDryRun() && !zone.isEmpty()) {
      labelled.increment();
    }
    ArrayNode patch = Json.MAPPER.createArrayNode();
    if (!binding.at("/metadata/annotations").isObject()) {
      patch.addObject().put("op", "add").put("path", "/metadata/annotations").putObject("value");
    }
    patch.addObject().put("op", "add").put("path", ZonePod.ZONE_POINTER).put("value", zone);
    return Answer.allow(patch);
  }

  /** Finds the pod, live if the cache lacks it or still holds an earlier pod of the same name. */
  private Optional<ZonePod> find(Key key, String uid) {
    Predicate<ZonePod> beingBound =
        pod -> !pod.isBound() && (uid.isEmpty() || uid.equals(pod.uid()));
    Optional<ZonePod> cached = pods.get(key).filter(pod -> pods.isFresh() && beingBound.test(pod));
    return cached.isPresent()
        ? cached
        : rest.get(Kind.POD, key)
            .filter(live -> live.at("/metadata/labels").has(Keys.ZONE_AWARE))
            .map(ZonePod::of)
            .filter(beingBound);
  }

  /**
   * Returns the node's labels, read live if the cached ones give no zone. The scheduler may hear of
   * new labels, and bind a pod, before the cache does.
   */
  private @Nullable Map<String, String> labelsOf(String node, ZonePod pod) {
    Key key = new Key("", node);
    Map<String, String> cached = nodes.isFresh() ? nodes.get(key).orElse(null) : null;
    return cached != null
            && Zones.resolve(Zones.keys(pod.keys()), node, cached) instanceof Resolution.Zone
        ? cached
        : rest.get(Kind.NODE, key).map(Trim::labels).orElse(null);
  }
}
