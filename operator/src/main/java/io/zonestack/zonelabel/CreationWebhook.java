package io.zonestack.zonelabel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.admission.Answer;
import io.zonestack.admission.Hook;
import io.zonestack.admission.Match;
import io.zonestack.admission.Review;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.topology.AllowedLabels;
import io.zonestack.topology.PodName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Corrects zone-aware pods as they are created: it drops a zone that a pod was copied with, and
 * fits the {@link SpreadConstraints} of a stack's pod to its volume. It never refuses a pod.
 */
final class CreationWebhook {
  private static final int TIMEOUT_SECONDS = 5;
  private static final String CONSTRAINTS = "/spec/topologySpreadConstraints";

  /** Most zone-aware pods need neither correction, and are not sent here. */
  private static final String NEEDS_A_LOOK =
      "(has(object.metadata.annotations) && '%s' in object.metadata.annotations) || ('statefulset.kubernetes.io/pod-name' in object.metadata.labels && '%s' in object.metadata.labels)"
          .formatted(Keys.ZONE, Keys.MANAGED_BY);

  private final OperatorContext context;
  private final Rest rest;
  private final AllowedLabels allowed;

  CreationWebhook(OperatorContext context, AllowedLabels allowed) {
    this.context = context;
    this.rest = context.rest().within(Duration.ofSeconds(2));
    this.allowed = allowed;
  }

  Hook hook(String name) {
    Match match =
        Match.inScope("CREATE", "", List.of("pods"), context.scope())
            .labelled(Keys.ZONE_AWARE)
            .when("copied-zone-or-volume", NEEDS_A_LOOK);
    return Hook.mutating(name, TIMEOUT_SECONDS, () -> Optional.of(match), this::admit);
  }

  private Answer admit(Review review) {
    JsonNode pod = review.object();
    String namespace = review.key().namespace();
    if (!context.scope().covers(namespace)) {
      return Answer.allow();
    }
    ArrayNode patch = Json.MAPPER.createArrayNode();
    ZonePod zoned = ZonePod.of(pod);
    Map<String, String> fixed =
        context.nodes().get("", zoned.node()).orElse(Json.strings(pod.at("/spec/nodeSelector")));
    if (LabelDecision.atCreation(zoned, fixed, allowed)
        instanceof LabelDecision.Annotate annotate) {
      patch
          .addObject()
          .put("op", annotate.zone().isEmpty() ? "remove" : "replace")
          .put("path", ZonePod.ZONE_POINTER)
          .put("value", annotate.zone());
    }
    if (Keys.MANAGER.equals(pod.at("/metadata/labels").path(Keys.MANAGED_BY).asText())
        && pod.at(CONSTRAINTS) instanceof ArrayNode constraints) {
      fitToVolume(namespace, pod, constraints, patch);
    }
    return patch.isEmpty() ? Answer.allow() : Answer.allow(patch);
  }

  private void fitToVolume(String namespace, JsonNode pod, ArrayNode constraints, ArrayNode patch) {
    String volume = volumeOf(namespace, pod);
    set(patch, "/metadata/annotations/" + Keys.SPREAD_FITTED.replace("/", "~1"), volume);
    if (!volume.isEmpty()) {
      // A volume that every node can mount leaves the choice of the zone to the constraints.
      rest.get(Kind.PV, new Key("", volume))
          .map(found -> found.at("/spec/nodeAffinity/required"))
          .filter(JsonNode::isObject)
          .ifPresent(
              nodes -> {
                set(patch, CONSTRAINTS, SpreadConstraints.forBoundVolume(constraints));
                // If its claim is replaced while it waits, the pod must not bind a new volume just
                // anywhere.
                confine(patch, pod, nodes);
              });
      return;
    }
    forNewVolume(namespace, pod, constraints)
        .ifPresent(
            fitted -> {
              set(patch, CONSTRAINTS, fitted);
              confine(patch, pod, SpreadConstraints.nodesWithAZone(constraints));
            });
  }

  private static void confine(ArrayNode patch, JsonNode pod, Object nodeSelector) {
    ObjectNode affinity = pod.deepCopy().withObject("/spec/affinity");
    NodeSelectors.require(affinity, Json.MAPPER.valueToTree(nodeSelector));
    set(patch, "/spec/affinity", affinity);
  }

  private static void set(ArrayNode patch, String path, Object value) {
    patch
        .addObject()
        .put("op", "add")
        .put("path", path)
        .set("value", Json.MAPPER.valueToTree(value));
  }

  /** The name of the pod's volume, or nothing. Its claim may be too new for any cache. */
  private String volumeOf(String namespace, JsonNode pod) {
    return pod.at("/spec/volumes").findValuesAsText("claimName").stream()
        .findFirst()
        .flatMap(claim -> rest.get(Kind.PVC, new Key(namespace, claim)))
        .map(claim -> claim.at("/spec/volumeName").asText())
        .orElse("");
  }

  private Optional<ArrayNode> forNewVolume(String namespace, JsonNode pod, ArrayNode constraints) {
    PodName name = PodName.parse(Key.of(pod).name()).orElse(null);
    if (name == null) {
      return Optional.empty();
    }
    return rest.get(Kind.STATEFUL_SET, new Key(namespace, name.set()))
        .map(set -> set.at("/metadata/annotations"))
        .filter(
            settings ->
                settings.path(Keys.REPLICATION_FACTOR).asInt() > 0 && !settings.has(Keys.PINNED_TO))
        .map(
            settings ->
                SpreadConstraints.forNewVolume(
                    constraints,
                    name.ordinal(),
                    settings.path(Keys.REPLICATION_FACTOR).asInt(),
                    context.nodes().list()));
  }
}
