package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.zonestack.api.Keys;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PodSnapshot.Trouble;
import io.zonestack.guard.policy.DisruptionPolicyReader;
import io.zonestack.health.PodReadiness;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.loki.PodTls;
import io.zonestack.topology.PodName;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cuts StatefulSets and pods down to what the guards decide on. */
final class Snapshots {
  private Snapshots() {}

  /** Empty for a set whose labels put it in no group. */
  static Optional<GuardedSet> set(JsonNode object) {
    Key key = Key.of(object);
    Map<String, String> labels = Json.strings(object.at("/metadata/labels"));
    return DisruptionPolicyReader.groupOf(key.namespace(), key.name(), labels)
        .map(group -> set(object, group, labels));
  }

  private static GuardedSet set(JsonNode object, GroupId group, Map<String, String> labels) {
    JsonNode metadata = object.path("metadata");
    JsonNode spec = object.path("spec");
    JsonNode status = object.path("status");
    JsonNode podAnnotations = spec.at("/template/metadata/annotations");
    var policy = new DisruptionPolicyReader(labels, Json.strings(metadata.path("annotations")));
    // A set that is being deleted makes no more pods, so it has no revision to roll to.
    boolean observed =
        status.path("observedGeneration").asLong() >= metadata.path("generation").asLong()
            && !metadata.has("deletionTimestamp");
    return new GuardedSet(
        group,
        metadata.path("name").asText(),
        metadata.path("uid").asText(),
        metadata.path("resourceVersion").asText(),
        new OrdinalRange(spec.at("/ordinals/start").asInt(), spec.path("replicas").asInt(1)),
        spec.at("/updateStrategy/type").asText().equals("OnDelete"),
        observed ? text(status.path("updateRevision")) : null,
        text(status.path("currentRevision")),
        podAnnotations.has(Keys.ZONE_LABELS),
        text(podAnnotations.path(Keys.ZONE)),
        Json.strings(spec.at("/selector/matchLabels")),
        Json.strings(spec.at("/template/metadata/labels")),
        Duration.ofSeconds(spec.path("minReadySeconds").asInt()),
        spec.path("volumeClaimTemplates")
            .valueStream()
            .map(claim -> claim.at("/metadata/name").asText())
            .toList(),
        group.isStack() ? policy.ofIngesters(httpPort(spec)) : policy.ofOthers());
  }

  private static @Nullable Integer httpPort(JsonNode spec) {
    return spec.at("/template/spec/containers")
        .valueStream()
        .flatMap(container -> container.path("ports").valueStream())
        .filter(port -> port.path("name").asText().equals(Keys.HTTP_PORT_NAME))
        .map(port -> port.path("containerPort").asInt())
        .findFirst()
        .orElse(null);
  }

  /** Empty for a pod that is no StatefulSet's. */
  static Optional<PodSnapshot> pod(ObjectNode object) {
    JsonNode metadata = object.path("metadata");
    PodStatus status = Json.as(object.withObjectProperty("status"), PodStatus.class);
    Instant created = Instant.parse(metadata.path("creationTimestamp").asText());
    // One fault can hit a sidecar in every zone. The guards must not then take all those
    // ingesters for down already, and let them go together.
    boolean lokiServes =
        Keys.MANAGER.equals(metadata.path("labels").path(Keys.MANAGED_BY).asText())
            && PodReadiness.isLokiUp(status);
    Trouble trouble =
        PodReadiness.isCrashLooping(status)
            ? Trouble.CRASH_LOOP
            : PodReadiness.cannotStart(status) ? Trouble.CANNOT_START : Trouble.NONE;
    return PodName.parse(metadata.path("name").asText())
        .map(
            name ->
                new PodSnapshot(
                    name,
                    metadata.path("uid").asText(),
                    metadata.path("resourceVersion").asText(),
                    created,
                    text(metadata.path("annotations").path(Keys.ZONE)),
                    text(metadata.at("/labels/controller-revision-hash")),
                    text(object.at("/status/podIP")),
                    PodTls.of(
                        Key.of(object).namespace(),
                        Json.texts(metadata.path("labels")),
                        Json.texts(metadata.path("annotations"))),
                    PodReadiness.hasStarted(status),
                    lokiServes || PodReadiness.isReady(status),
                    metadata.has("deletionTimestamp"),
                    text(object.at("/spec/nodeName")),
                    PodReadiness.since(status).orElse(created),
                    lokiServes ? Trouble.NONE : trouble));
  }

  private static @Nullable String text(JsonNode node) {
    return node.asText("").isEmpty() ? null : node.asText();
  }
}
