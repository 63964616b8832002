package io.zonestack.stack;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.zonestack.drift.Difference;
import io.zonestack.drift.Immutables;
import io.zonestack.drift.ObjectChange;
import io.zonestack.drift.ObjectChange.Action;
import io.zonestack.kube.Kind;
import io.zonestack.plan.ComponentPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The claims that are smaller than their set's rendered template. Claims are expanded where they
 * are and the set keeps its template, so no pod is touched.
 */
final class PvcExpansion {
  private PvcExpansion() {}

  record Expansion(String claim, String component, String from, String to) {
    ObjectChange change() {
      Difference size =
          new Difference(
              "spec.resources.requests.storage", '"' + from + '"', '"' + to + '"', false);
      return new ObjectChange(Action.UPDATE, Kind.CLAIM.kind(), claim, component, List.of(size));
    }
  }

  static List<Expansion> of(List<DesiredResource> targets, ObservedState inventory) {
    List<Expansion> expansions = new ArrayList<>();
    for (DesiredResource target : targets) {
      int replicas =
          inventory.sets().stream()
              .filter(set -> set.getMetadata().getName().equals(target.ref().name()))
              .mapToInt(set -> set.getSpec().getReplicas())
              .sum();
      for (JsonNode template : target.body().at("/spec/volumeClaimTemplates")) {
        String prefix = template.at("/metadata/name").asText() + "-" + target.ref().name() + "-";
        for (PersistentVolumeClaim claim : inventory.claims()) {
          String name = claim.getMetadata().getName();
          String ordinal = name.startsWith(prefix) ? name.substring(prefix.length()) : "";
          Quantity size = sizeOf(claim);
          if (ordinal.matches("[0-9]{1,9}")
              && Integer.parseInt(ordinal) < replicas
              && isBound(claim)
              && Quantity.getAmountInBytes(size).compareTo(Immutables.bytes(template)) < 0) {
            expansions.add(
                new Expansion(
                    name, target.component(), size.toString(), Immutables.size(template)));
          }
        }
      }
    }
    expansions.sort(Comparator.comparing(Expansion::claim));
    return expansions;
  }

  /** Names a claim of each component that is larger than the spec asks for, and stays so. */
  static List<Problem> oversized(Plan plan, ObservedState inventory) {
    List<Problem> problems = new ArrayList<>();
    for (ComponentPlan component : plan.components()) {
      String wanted = component.storageSize();
      inventory.claims().stream()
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

  /** Only a bound claim can be expanded; a new one is, once it binds. */
  private static boolean isBound(PersistentVolumeClaim claim) {
    return claim.getStatus() != null && "Bound".equals(claim.getStatus().getPhase());
  }
}
