package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Container;
import io.zonestack.admission.Registered;
import io.zonestack.api.Keys;
import io.zonestack.drift.ManagedFields;
import io.zonestack.kube.BoundedSpec;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Problem;
import io.zonestack.render.Renderer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stack's objects as they should be, and the plan that they came from. */
record DesiredState(Plan plan, List<ObjectNode> objects, List<Problem> warnings) {
  /** What only the cluster and the operator know. */
  record Facts(String defaultImage, boolean assignsUserIds, boolean evictionGuard, Instant now) {
    /** OpenShift gives each namespace a range of user ids, and refuses pods that name others. */
    static boolean assignsUserIds(Optional<ObjectNode> namespace) {
      return namespace
          .filter(found -> found.at("/metadata/annotations").has("openshift.io/sa.scc.uid-range"))
          .isPresent();
    }

    /**
     * Whether the eviction webhook, as it is registered, is asked about every ingester.
     *
     * @param namespaceLabels which may override the guards
     */
    static boolean isGuarded(
        Optional<Registered> webhook,
        Map<String, String> namespaceLabels,
        ObservedState inventory) {
      String conditions = webhook.map(found -> String.join("\n", found.conditions())).orElse("");
      return !"disabled".equals(namespaceLabels.get(Keys.NAMESPACE_GUARD))
          && !inventory.ingesterSets().isEmpty()
          && inventory.ingesterSets().stream()
              .map(set -> Pattern.compile("[(|]" + Pattern.quote(Key.of(set).toString()) + "[|)]"))
              .allMatch(name -> name.matcher(conditions).find());
    }
  }

  /**
   * Validates a stack. The result is no more than a plan: it lacks the {@link ReferencedSecrets}.
   */
  static Plan validate(ObjectNode stack, @Nullable Instant now) throws Blocked {
    if (BoundedSpec.isCut(stack)) {
      throw new Blocked(
          new Cause(
              "InvalidSpec",
              "spec: has more than %d JSON tokens; shorten config, limits or template"
                  .formatted(BoundedSpec.MAX_TOKENS)));
    }
    return planOf(Planner.plan(stack, Environment.offline(now)));
  }

  static DesiredState of(
      Stack stack, ReferencedSecrets inputs, Facts facts, ObservedState inventory) throws Blocked {
    Cause problem = inputs.problem();
    if (problem != null) {
      throw new Blocked(problem);
    }
    Planned planned =
        Planner.plan(
            stack.tree(),
            new Environment(
                keptImage(stack, inventory).orElse(facts.defaultImage()),
                facts.assignsUserIds(),
                inputs.storage(),
                inputs.caDigest(),
                facts.evictionGuard(),
                inventory.autoscaled(),
                facts.now()));
    Plan plan = planOf(planned);
    List<ObjectNode> objects = Renderer.trees(plan);
    for (ObjectNode object : objects) {
      if (object.at("/metadata/annotations").has(Keys.REPLICATION_FACTOR)) {
        object
            .withObject("/metadata/annotations")
            .put(ManagedFields.IN_FORCE, Json.tree(plan.applied()).toString());
      }
    }
    if (!stack.uid().isEmpty()) {
      objects.forEach(object -> own(object, stack));
    }
    return new DesiredState(
        plan,
        objects,
        Stream.concat(planned.warnings().stream(), PvcExpansion.oversized(plan, inventory).stream())
            .toList());
  }

  List<DesiredResource> targets() {
    return objects.stream()
        .map(object -> DesiredResource.of(object, plan.autoscaledWorkloads()))
        .toList();
  }

  /** A new default image restarts nobody: a stack keeps the one that it has. */
  private static Optional<String> keptImage(Stack stack, ObservedState inventory) {
    return Optional.ofNullable(stack.status().defaultImage())
        .or(
            () ->
                inventory.ingesterSets().stream()
                    .filter(set -> !stack.tree().path("spec").has("image"))
                    .flatMap(set -> set.getSpec().getTemplate().getSpec().getContainers().stream())
                    .filter(container -> container.getName().equals("loki"))
                    .map(Container::getImage)
                    .findFirst());
  }

  private static Plan planOf(Planned planned) throws Blocked {
    Plan plan = planned.plan();
    if (plan == null) {
      throw new Blocked(Cause.of("InvalidSpec", planned.problems()));
    }
    return plan;
  }

  private static void own(ObjectNode object, Stack stack) {
    object
        .withArray("/metadata/ownerReferences")
        .addObject()
        .put("apiVersion", Kind.STACK.apiVersion())
        .put("kind", Kind.STACK.kind())
        .put("name", stack.key().name())
        .put("uid", stack.uid())
        .put("controller", true)
        .put("blockOwnerDeletion", true);
  }
}
