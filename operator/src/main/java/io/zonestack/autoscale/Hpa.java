package io.zonestack.autoscale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerCondition;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerStatus;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerSpec.Target;
import io.zonestack.autoscale.split.Share;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * A HorizontalPodAutoscaler as the API server returned it.
 *
 * @param storedSpec the spec as the server spelt it, for the {@link #digest}
 */
record Hpa(HorizontalPodAutoscaler object, JsonNode storedSpec) {
  /** The label that holds the member's name. */
  static final String MEMBER = "zonestack.io/autoscaler-member";

  /** The annotation that names the ZoneAutoscaler, as an ownerReference cannot cross clusters. */
  static final String OWNER = "zonestack.io/autoscaler";

  /** The annotation that holds the {@link #digest}. */
  static final String DIGEST = "zonestack.io/autoscaler-digest";

  static Hpa of(ObjectNode json) {
    return new Hpa(Json.as(json, HorizontalPodAutoscaler.class), json.path("spec"));
  }

  static String nameOf(String owner, Member member) {
    return owner + "-" + member.name();
  }

  /**
   * Returns the object to apply for a member with a share. Its spec is a tree, because metrics and
   * behavior are copied as the user wrote them, for the API server to judge.
   */
  static ObjectNode desired(ZoneAutoscaler owner, Member member, Share share) {
    Key key = Key.of(owner);
    HorizontalPodAutoscaler object = new HorizontalPodAutoscaler();
    object.setMetadata(
        new ObjectMetaBuilder(key.metadata())
            .withName(nameOf(key.name(), member))
            .addToLabels(Keys.MANAGED_BY, Keys.MANAGER)
            .addToLabels(MEMBER, member.name())
            .addToAnnotations(OWNER, key.name())
            .build());
    if (member.clusterSecret() == null) {
      var reference = object.addOwnerReference(owner);
      reference.setController(true);
      reference.setBlockOwnerDeletion(null);
    }
    ObjectNode hpa = Json.tree(object);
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
   * Hashes the spec that we ask for together with the spec that the server makes of it. The result
   * changes when either is edited, so no list of the server's defaults is needed to detect drift.
   */
  static String digest(JsonNode desired, JsonNode storedSpec) {
    String specs = desired.path("spec").toString() + storedSpec;
    return UUID.nameUUIDFromBytes(specs.getBytes(UTF_8)).toString();
  }

  boolean matches(ObjectNode desired) {
    return digest(desired, storedSpec).equals(metadata().getAnnotations().get(DIGEST));
  }

  Key key() {
    return Key.of(object);
  }

  ObjectMeta metadata() {
    return object.getMetadata();
  }

  /** The name of the ZoneAutoscaler that made it, or empty if none did. */
  String owner() {
    return metadata().getAnnotations().getOrDefault(OWNER, "");
  }

  String member() {
    return metadata().getLabels().getOrDefault(MEMBER, "");
  }

  boolean scales(Target target) {
    var ref = object.getSpec().getScaleTargetRef();
    String apiVersion = requireNonNullElse(ref.getApiVersion(), "");
    return sameTarget(target, new Target(apiVersion, ref.getKind(), ref.getName()));
  }

  /** Ignores the version, because all versions of an API group serve the same objects. */
  static boolean sameTarget(Target a, Target b) {
    return a.name().equals(b.name()) && a.kind().equals(b.kind()) && group(a).equals(group(b));
  }

  Share share() {
    var spec = object.getSpec();
    return Share.within(requireNonNullElse(spec.getMinReplicas(), 1), spec.getMaxReplicas());
  }

  int desiredReplicas() {
    return requireNonNullElse(status().getDesiredReplicas(), 0);
  }

  /**
   * Whether its metrics ask for more than its maximum. ScalingLimited stays true when the metrics
   * become unavailable, so ScalingActive is checked too.
   */
  boolean isLimited() {
    return condition("ScalingLimited", "True")
            .filter(limited -> "TooManyReplicas".equals(limited.getReason()))
            .isPresent()
        && condition("ScalingActive", "False").isEmpty();
  }

  Instant created() {
    return Instant.parse(metadata().getCreationTimestamp());
  }

  /** When it last scaled. One that never has counts from its creation, so that it settles too. */
  Instant lastScaled() {
    String time = status().getLastScaleTime();
    return time == null ? created() : Instant.parse(time);
  }

  private HorizontalPodAutoscalerStatus status() {
    return requireNonNullElseGet(object.getStatus(), HorizontalPodAutoscalerStatus::new);
  }

  private Optional<HorizontalPodAutoscalerCondition> condition(String type, String status) {
    return status().getConditions().stream()
        .filter(found -> type.equals(found.getType()) && status.equals(found.getStatus()))
        .findAny();
  }

  private static String group(Target target) {
    return target.apiVersion().substring(0, target.apiVersion().indexOf('/') + 1);
  }
}
