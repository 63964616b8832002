package io.zonestack.guard.budget;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.zonestack.api.Keys;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.policy.Opening;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stack's two PodDisruptionBudgets for ingesters, as they were read. The main one is rendered
 * with the stack. While a zone is open, it covers only the other zones, and a second one covers
 * that zone. They never overlap, because Kubernetes cannot evict a pod that is under two budgets.
 */
public record Budgets(ObjectNode main, @Nullable ObjectNode ofZone) {
  /** On the main budget while it is not at rest: the open zone, or nothing while all are closed. */
  public static final String OPEN_ZONE = "zonestack.io/open-zone";

  /** What the second budget's name has after the main one's. */
  public static final String SUFFIX = "-open-zone";

  private static final String POD_NAME = "statefulset.kubernetes.io/pod-name";

  /** Empty if the stack has no main budget. */
  static Optional<Budgets> read(GroupId stack, Function<Key, Optional<ObjectNode>> get) {
    String name = stack.name() + "-" + Keys.INGESTER;
    return get.apply(new Key(stack.namespace(), name))
        .map(
            main ->
                new Budgets(
                    main, get.apply(new Key(stack.namespace(), name + SUFFIX)).orElse(null)));
  }

  /** The mode and the zone that the main budget is marked with. */
  Opening opening() {
    String zone = main.at("/metadata/annotations").path(OPEN_ZONE).textValue();
    if (zone == null) {
      return Opening.AT_REST;
    }
    return zone.isEmpty() ? Opening.CLOSED : new Opening(Opening.Mode.OPEN, zone, List.of(), 0);
  }

  /** The pods whose evictions have been granted, and that Kubernetes has not seen go yet. */
  Set<String> evicted() {
    return Stream.of(main, ofZone)
        .filter(Objects::nonNull)
        .flatMap(budget -> budget.at("/status/disruptedPods").propertyStream())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  boolean stand(Opening wanted) {
    return mainStands(wanted) && zoneStands(wanted);
  }

  /**
   * Writes both budgets. A write fails with a conflict if an eviction was granted since the read.
   * For a moment the open zone is under no budget, which still leaves only that zone at risk.
   */
  void move(Rest rest, Opening wanted) {
    boolean open = wanted.mode() == Opening.Mode.OPEN;
    if (ofZone != null && !open) {
      rest.deleteUnchanged(
          Kind.PDB,
          Key.of(ofZone),
          Generation.of(ofZone).uid(),
          ofZone.at("/metadata/resourceVersion").asText());
    }
    if (!mainStands(wanted)) {
      boolean atRest = wanted.equals(Opening.AT_REST);
      ObjectNode patch = Json.object();
      patch
          .putObject("metadata")
          .<ObjectNode>set("resourceVersion", main.at("/metadata/resourceVersion"))
          .putObject("annotations")
          .put(OPEN_ZONE, atRest ? null : wanted.zone());
      patch
          .putObject("spec")
          .put("maxUnavailable", atRest ? 1 : 0)
          .putObject("selector")
          .set("matchExpressions", open ? without(wanted) : null);
      rest.patch(Kind.PDB.path(Key.of(main)), patch);
    }
    if (open && !zoneStands(wanted)) {
      rest.apply(Kind.PDB, zoneBudget(wanted));
    }
  }

  /** At rest, the stack controller keeps the main budget as it is rendered. */
  private boolean mainStands(Opening wanted) {
    JsonNode excluded = main.at("/spec/selector/matchExpressions");
    return opening().mode() == wanted.mode()
        && switch (wanted.mode()) {
          case AT_REST -> true;
          case CLOSED -> allowsNone() && excluded.isEmpty();
          case OPEN ->
              allowsNone() && opening().isOpen(wanted.zone()) && excluded.equals(without(wanted));
        };
  }

  private boolean allowsNone() {
    return main.at("/spec/maxUnavailable").asText().equals("0");
  }

  private boolean zoneStands(Opening wanted) {
    return wanted.mode() == Opening.Mode.OPEN
        ? ofZone != null && ofZone.path("spec").equals(zoneBudget(wanted).path("spec"))
        : ofZone == null;
  }

  /** It has the stack's labels and owner, so that release 0.1.0 prunes it after a rollback. */
  private ObjectNode zoneBudget(Opening wanted) {
    PodDisruptionBudget rendered = Json.as(main, PodDisruptionBudget.class);
    return Json.tree(
        new PodDisruptionBudgetBuilder()
            .withNewMetadata()
            .withNamespace(rendered.getMetadata().getNamespace())
            .withName(rendered.getMetadata().getName() + SUFFIX)
            .withLabels(rendered.getMetadata().getLabels())
            .withOwnerReferences(rendered.getMetadata().getOwnerReferences())
            .endMetadata()
            .withNewSpec()
            // A maxUnavailable would count against the whole StatefulSet, not the selected pods.
            .withNewMinAvailable(wanted.minAvailable())
            .withUnhealthyPodEvictionPolicy("AlwaysAllow")
            .withNewSelector()
            .withMatchLabels(rendered.getSpec().getSelector().getMatchLabels())
            .withMatchExpressions(new LabelSelectorRequirement(POD_NAME, "In", wanted.pods()))
            .endSelector()
            .endSpec()
            .build());
  }

  /** The pods of a set that spans zones have no zone label, so they are selected by name. */
  private static ArrayNode without(Opening wanted) {
    return Json.MAPPER
        .createArrayNode()
        .add(Json.tree(new LabelSelectorRequirement(POD_NAME, "NotIn", wanted.pods())));
  }
}
