package io.zonestack.stack.apply;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.zonestack.kube.Kind;
import io.zonestack.plan.ComponentPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.stack.apply.drift.Difference;
import io.zonestack.stack.apply.drift.ImmutableFields;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.apply.drift.ObjectChange.Action;
import io.zonestack.stack.model.ObservedState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A PersistentVolumeClaim that is smaller than the spec asks for. It is expanded in place and its
 * StatefulSet keeps the old template, so no pod restarts.
 */
record PvcExpansion(String claim, String component, String from, String to) {
  ObjectChange change() {
    Difference size =
        new Difference("spec.resources.requests.storage", '"' + from + '"', '"' + to + '"', false);
    return new ObjectChange(Action.UPDATE, Kind.PVC.kind(), claim, component, List.of(size));
  }

  static List<PvcExpansion> of(List<DesiredResource> resources, ObservedState observed) {
    List<PvcExpansion> expansions = new ArrayList<>();
    for (DesiredResource resource : resources) {
      int replicas = observed.replicasOf(resource.ref().name());
      for (JsonNode template : resource.body().at("/spec/volumeClaimTemplates")) {
        String prefix = template.at("/metadata/name").asText() + "-" + resource.ref().name() + "-";
        Quantity wanted = ImmutableFields.size(template);
        for (PersistentVolumeClaim claim : observed.claims()) {
          String name = claim.getMetadata().getName();
          String ordinal = name.startsWith(prefix) ? name.substring(prefix.length()) : "";
          Quantity size = sizeOf(claim);
          if (ordinal.matches("[0-9]{1,9}")
              && Integer.parseInt(ordinal) < replicas
              && isBound(claim)
              && size.compareTo(wanted) < 0) {
            expansions.add(
                new PvcExpansion(name, resource.component(), size.toString(), wanted.toString()));
          }
        }
      }
    }
    expansions.sort(Comparator.comparing(PvcExpansion::claim));
    return expansions;
  }

  /** Warns of claims that are larger than the spec asks for, naming one for each component. */
  static List<Problem> oversized(Plan plan, ObservedState observed) {
    List<Problem> problems = new ArrayList<>();
    for (ComponentPlan component : plan.components()) {
      String wanted = component.storageSize();
      observed.claims().stream()
          .filter(claim -> ObservedState.isOf(component.component().id(), claim))
          .filter(claim -> wanted != null && sizeOf(claim).compareTo(new Quantity(wanted)) > 0)
          .min(Comparator.comparing(claim -> claim.getMetadata().getName()))
          .map(
              claim ->
                  new Problem(
                      component.component().path() + ".storageSize",
                      "is %s, but claim %s has %s and cannot shrink; raise it to match"
                          .formatted(wanted, claim.getMetadata().getName(), sizeOf(claim))))
          .ifPresent(problems::add);
    }
    return problems;
  }

  private static Quantity sizeOf(PersistentVolumeClaim claim) {
    return claim.getSpec().getResources().getRequests().getOrDefault("storage", new Quantity("0"));
  }

  /** Only a bound claim can be expanded, so a new one waits until it is bound. */
  private static boolean isBound(PersistentVolumeClaim claim) {
    return claim.getStatus() != null && "Bound".equals(claim.getStatus().getPhase());
  }
}
