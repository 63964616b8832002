package io.zonestack.stack.transition;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Container;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Applied;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a stack keeps from one reconcile to the next. They are stored in its status. A
 * restore from a backup drops the status, so the workloads carry a copy in their own metadata,
 * where changing it restarts no pod.
 */
public final class SettingsInForce {
  /** Annotation on ingester StatefulSets with a copy of {@code status.applied}. */
  public static final String APPLIED_ANNOTATION = "zonestack.io/in-force";

  /**
   * Annotation on workloads with their template revision. Revision 1 has none, so that the
   * workloads of release 0.1.0 need no write.
   */
  static final String REVISION_ANNOTATION = "zonestack.io/template-revision";

  /** Annotation on a gateway's Deployment whose service account has to review tokens. */
  public static final String REVIEWS_TOKENS_ANNOTATION = "zonestack.io/reviews-tokens";

  private static final int FIRST_REVISION = TemplateRevision.V1.number();

  private SettingsInForce() {}

  /** Adds the annotations that a rendered object carries, if any. */
  public static void recordOn(ObjectNode object, Plan plan) {
    if (!ResourceRef.of(object).isWorkload()) {
      return;
    }
    if (Keys.INGESTER.equals(object.at("/metadata/labels").path(Keys.COMPONENT).asText())) {
      object
          .withObject("/metadata/annotations")
          .put(APPLIED_ANNOTATION, Json.tree(plan.applied()).toString());
    }
    if (reviewsTokens(plan) && Key.of(object).name().equals(plan.nameOf(Component.GATEWAY))) {
      object.withObject("/metadata/annotations").put(REVIEWS_TOKENS_ANNOTATION, "true");
    }
    int revision = plan.templateRevision().number();
    if (revision != FIRST_REVISION) {
      object.withObject("/metadata/annotations").put(REVISION_ANNOTATION, String.valueOf(revision));
    }
  }

  /** Whether the plan has a gateway in one of the OpenShift modes. */
  @SuppressWarnings(
      "deprecation") // GatewayPlan is internal to zonestack, and the operator is part of that.
  public static boolean reviewsTokens(Plan plan) {
    return plan.gateway() != null && plan.gateway().reviewsTokens();
  }

  /**
   * Whether to use internal TLS while the spec does not say: as in the status, or else as on the
   * workloads. Only a stack that has tenants when it is first applied gets it unasked.
   */
  public static boolean internalTls(StackDocument stack, ObservedState observed) {
    Boolean stored = stack.status().internalTLS();
    if (stored != null) {
      return stored;
    }
    return observed.workloads().isEmpty()
        ? stack.status().applied() == null && stack.sets("tenants")
        : observed.templatesHaveTls();
  }

  /** What was last applied. Returns null for a new stack, or if someone has spoilt the copy. */
  public static @Nullable Applied applied(StackDocument stack, ObservedState observed) {
    if (stack.status().applied() != null) {
      return stack.status().applied();
    }
    String copy =
        observed.ingesterSets().stream()
            .map(set -> set.getMetadata().getAnnotations().get(APPLIED_ANNOTATION))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("null");
    try {
      return Json.MAPPER.readValue(copy, Applied.class);
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  /**
   * Returns the document to plan. Release 0.1.0 read {@code storageClassName: ""} as not set. A
   * StatefulSet's class cannot change, so a stack whose sets take the default class keeps to it.
   */
  public static ObjectNode toPlan(StackDocument stack, ObservedState observed) {
    if (ignoredClass(stack, observed).isEmpty()) {
      return stack.tree();
    }
    ObjectNode copy = stack.tree().deepCopy();
    copy.withObjectProperty("spec").remove("storageClassName");
    return copy;
  }

  /** Returns a warning if the spec asks for no storage class, and the sets take the default. */
  public static Optional<Problem> ignoredClass(StackDocument stack, ObservedState observed) {
    if (!"".equals(stack.tree().at("/spec/storageClassName").textValue())
        || observed.sets().stream()
            .flatMap(set -> set.getSpec().getVolumeClaimTemplates().stream())
            .noneMatch(claim -> claim.getSpec().getStorageClassName() == null)) {
      return Optional.empty();
    }
    return Optional.of(
        new Problem(
            "spec.storageClassName",
            "\"\" has no effect, because the StatefulSets take the default class and cannot change;"
                + " remove the field, or, if no claim is bound, create the stack anew without its claims"));
  }

  /** The image to use while the spec names none. A new default must not restart a live stack. */
  public static Optional<String> defaultImage(StackDocument stack, ObservedState observed) {
    return Optional.ofNullable(stack.status().defaultImage())
        .or(
            () ->
                observed.ingesterSets().stream()
                    .filter(set -> !stack.tree().path("spec").has("image"))
                    .flatMap(set -> set.getSpec().getTemplate().getSpec().getContainers().stream())
                    .filter(container -> container.getName().equals(Keys.LOKI_CONTAINER))
                    .map(Container::getImage)
                    .findFirst());
  }

  /**
   * The template revision to use while the spec names none: the one in the status, or else the
   * lowest on a workload. Only a stack that was never applied takes the latest. Release 0.1.0
   * records no revision, and drops the one in the status whenever it writes that.
   */
  public static int templateRevision(StackDocument stack, ObservedState observed) {
    Integer stored = stack.status().templateRevision();
    if (stored != null) {
      return stored;
    }
    return observed.workloads().stream()
        .map(
            workload ->
                workload.getMetadata().getAnnotations().getOrDefault(REVISION_ANNOTATION, ""))
        .mapToInt(text -> text.matches("[1-9][0-9]{0,2}") ? Integer.parseInt(text) : FIRST_REVISION)
        .min()
        .orElse(
            stack.status().applied() == null ? TemplateRevision.latest().number() : FIRST_REVISION);
  }
}
