package io.zonestack.stack.apply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.render.Renderer;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.transition.SettingsInForce;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A stack's objects as they should be, and the plan that they came from.
 *
 * @param resources in the order to apply them
 * @param pruner decides which of the stack's other objects to delete
 */
public record DesiredState(
    Plan plan, List<DesiredResource> resources, List<Problem> warnings, Pruner pruner) {

  /** Renders a plan, and adds the warnings that depend on the live objects. */
  public static DesiredState of(
      StackDocument stack, Plan plan, List<Problem> specWarnings, ObservedState observed) {
    Set<String> autoscaled = plan.autoscaledWorkloads();
    List<DesiredResource> resources = new ArrayList<>();
    for (ObjectNode object : Renderer.trees(plan)) {
      SettingsInForce.recordOn(object, plan);
      if (!stack.uid().isEmpty()) {
        stack.own(object);
      }
      resources.add(DesiredResource.of(object, autoscaled));
    }
    Pruner pruner = Pruner.of(stack, plan, resources);
    List<Problem> warnings = new ArrayList<>(specWarnings);
    warnings.addAll(PvcExpansion.oversized(plan, observed));
    SettingsInForce.ignoredClass(stack, observed).ifPresent(warnings::add);
    warnings.addAll(pruner.warnings(observed));
    return new DesiredState(plan, resources, warnings, pruner);
  }

  public Set<ResourceRef> names() {
    return resources.stream().map(DesiredResource::ref).collect(Collectors.toSet());
  }
}
