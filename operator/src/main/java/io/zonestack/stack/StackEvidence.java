package io.zonestack.stack;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.Guard;
import io.zonestack.health.Findings;
import io.zonestack.health.RelatedObjects;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers what the nodes, the guard and the store say of a stack, for its verdicts. */
record StackEvidence(OperatorContext context, Guard guard, StackDocument stack, StoreWatch store) {
  private static final int MAX_FAULTS = 1000;

  RelatedObjects about(ObservedState observed) {
    return RelatedObjects.of(observed.pods(), observed.claims(), context.nodes().byName(""))
        .withLastZones(guard.lastZones(stack.key()))
        .withFindings(findings(observed));
  }

  /** A new leader repeats what its predecessor published, until it has looked for itself. */
  private Findings findings(ObservedState observed) {
    Set<String> lostNodes = new HashSet<>();
    context
        .lostNodes()
        .forEach(
            (node, lost) -> {
              if (lost) {
                lostNodes.add(node.name());
              }
            });
    Findings published = Findings.ofNodes(lostNodes).withPublished(stack.status());
    store.inherit(published.storeError());
    String storeError = store.error().orElse(null);
    Guard.StackView view = guard.viewOf(stack.key()).orElse(null);
    if (view == null) {
      return observed.ingesterSets().isEmpty() ? Findings.ofNodes(lostNodes) : published;
    }
    Stream<Fault> others =
        observed.pods().stream()
            .filter(
                pod ->
                    !ObservedState.isIngester(pod)
                        && pod.getSpec().getNodeName() != null
                        && context.isNodeLost(pod.getSpec().getNodeName()))
            .map(pod -> Findings.nodeLost(Key.of(pod).name(), pod.getSpec().getNodeName()))
            .sorted(Comparator.comparing(Fault::name));
    return new Findings(
        Stream.concat(view.faults().stream(), others).limit(MAX_FAULTS).toList(),
        lostNodes,
        view.ringRead(),
        storeError,
        view.stillRunning().stream().limit(MAX_FAULTS).toList(),
        view.transition(),
        view.unsynced());
  }
}
