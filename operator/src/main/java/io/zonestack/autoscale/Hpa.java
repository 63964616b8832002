package io.zonestack.autoscale;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerSpec.Target;
import io.zonestack.autoscale.split.Share;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdicts;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import java.time.Instant;
import java.util.UUID;

/** A HorizontalPodAutoscaler as the API server returned it. */
record Hpa(ObjectNode json) {
  /** Label with the member's name. */
  static final String MEMBER = "zonestack.io/autoscaler-member";

  /** Annotation with the ZoneAutoscaler's name, since no owner reference crosses clusters. */
  static final String OWNER = "zonestack.io/autoscaler";

  /** Annotation that ties the spec that we asked for to the one that the server made of it. */
  static final String DIGEST = "zonestack.io/autoscaler-digest";

  static String nameOf(String owner, Member member) {
    return owner + "-" + member.name();
  }

  /** What to apply for a member with a share. */
  static ObjectNode desired(ZoneAutoscaler owner, Member member, Share share) {
    Key key = Key.of(owner);
    ObjectNode hpa = Kind.AUTOSCALER.skeleton(new Key(key.namespace(), nameOf(key.name(), member)));
    ObjectNode metadata = hpa.withObjectProperty("metadata");
    metadata.putObject("labels").put(Keys.MANAGED_BY, Keys.MANAGER).put(MEMBER, member.name());
    metadata.putObject("annotations").put(OWNER, key.name());
    if (member.clusterSecret() == null) {
      metadata
          .putArray("ownerReferences")
          .addObject()
          .put("apiVersion", Kind.ZONE_AUTOSCALER.apiVersion())
          .put("kind", Kind.ZONE_AUTOSCALER.kind())
          .put("name", key.name())
          .put("uid", owner.getMetadata().getUid())
          .put("controller", true);
    }
    ZoneAutoscalerSpec asked = owner.getSpec();
    ObjectNode spec = hpa.putObject("spec");
    spec.put("minReplicas", share.min()).put("maxReplicas", share.max());
    spec.set("scaleTargetRef", Json.tree(member.scaleTargetRef()));
    if (asked.metrics() != null && !asked.metrics().isEmpty()) {
      spec.putArray("metrics").addAll(asked.metrics());
    }
    if (asked.behavior() != null && asked.behavior().isObject()) {
      spec.set("behavior", asked.behavior());
    }
    return hpa;
  }

  /**
   * Changes when either spec does, so it reveals an edit on both sides, whatever the server
   * defaulted or respelt.
   */
  static String digest(JsonNode desired, JsonNode stored) {
    String specs = desired.path("spec").toString() + stored.path("spec");
    return UUID.nameUUIDFromBytes(specs.getBytes(UTF_8)).toString();
  }

  boolean matches(ObjectNode desired) {
    return annotation(DIGEST).equals(digest(desired, json));
  }

  Key key() {
    return Key.of(json);
  }

  String metadata(String field) {
    return json.path("metadata").path(field).asText();
  }

  /** The name of the ZoneAutoscaler that made it; empty for anyone else's. */
  String owner() {
    return annotation(OWNER);
  }

  String member() {
    return json.at("/metadata/labels").path(MEMBER).asText();
  }

  /** Versions of one API group serve the same objects, so they are not compared. */
  boolean scales(Target target) {
    JsonNode ours = json.at("/spec/scaleTargetRef");
    return same(
        target,
        new Target(
            ours.path("apiVersion").asText(),
            ours.path("kind").asText(),
            ours.path("name").asText()));
  }

  static boolean same(Target a, Target b) {
    return a.name().equals(b.name()) && a.kind().equals(b.kind()) && group(a).equals(group(b));
  }

  Share share() {
    return Share.within(json.at("/spec/minReplicas").asInt(), json.at("/spec/maxReplicas").asInt());
  }

  int desiredReplicas() {
    return json.at("/status/desiredReplicas").asInt();
  }

  /** Whether its metrics ask for more than its maximum. The condition outlasts a loss of them. */
  boolean isLimited() {
    JsonNode limited = condition("ScalingLimited");
    return limited.path("status").asText().equals("True")
        && limited.path("reason").asText().equals("TooManyReplicas")
        && !condition("ScalingActive").path("status").asText().equals("False");
  }

  Instant created() {
    return Instant.parse(metadata("creationTimestamp"));
  }

  /** One that never scaled counts from its creation, so that it settles too. */
  Instant lastScaled() {
    JsonNode time = json.at("/status/lastScaleTime");
    return time.isTextual() ? Instant.parse(time.asText()) : created();
  }

  Verdict verdict() {
    return Verdicts.of(Json.as(json, HorizontalPodAutoscaler.class), RelatedObjects.NONE);
  }

  private JsonNode condition(String type) {
    return json.at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findAny()
        .orElse(MissingNode.getInstance());
  }

  private String annotation(String key) {
    return json.at("/metadata/annotations").path(key).asText();
  }

  private static String group(Target target) {
    return target.apiVersion().substring(0, target.apiVersion().indexOf('/') + 1);
  }
}
