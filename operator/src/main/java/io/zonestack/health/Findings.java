package io.zonestack.health;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.api.ZoneStackStatus.Transition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the pods' readiness does not show: the state of their nodes, of Loki's ring and of the
 * store.
 *
 * @param lostNodes the names of nodes that are unreachable
 * @param ringRead whether the faults include those of Loki's ring; null if no ingester could be
 *     asked
 * @param storeError why the object store refuses writes, if it does
 * @param stillRunning the ingesters that have a heartbeat in the ring, but no pod on a living node
 * @param transition the change of zones, or the recovery, that is under way
 * @param unsynced why a query may miss lines that a removed ingester held, if it may
 */
public record Findings(
    List<Fault> faults,
    Set<String> lostNodes,
    @Nullable Boolean ringRead,
    @Nullable String storeError,
    List<String> stillRunning,
    @Nullable Transition transition,
    @Nullable String unsynced) {
  public static final Findings NONE = ofNodes(Set.of());

  /** The condition that is true while the store refuses writes. It is that verdict's status too. */
  public static final String STORE_FAILING = "StoreFailing";

  public static Findings ofNodes(Set<String> lostNodes) {
    return new Findings(List.of(), lostNodes, null, null, List.of(), null, null);
  }

  /** The same nodes, with what the operator has published in a stack's status. */
  public Findings withPublished(ZoneStackStatus status) {
    String store =
        Stream.ofNullable(status.conditions())
            .flatMap(List::stream)
            .filter(c -> STORE_FAILING.equals(c.getType()) && "True".equals(c.getStatus()))
            .map(Condition::getMessage)
            .findFirst()
            .orElse(null);
    return new Findings(
        requireNonNullElse(status.faults(), List.of()),
        lostNodes,
        status.ringRead(),
        store,
        requireNonNullElse(status.stillRunning(), List.of()),
        status.transition(),
        status.unsynced());
  }

  public Findings withTransition(@Nullable Transition current) {
    return new Findings(faults, lostNodes, ringRead, storeError, stillRunning, current, unsynced);
  }

  /** The recovery from a lost volume, while a query may still miss some of its lines. */
  Optional<Transition> linesAtRisk() {
    return Optional.ofNullable(transition)
        .filter(each -> List.of(Transition.FLUSHING, Transition.SYNCING).contains(each.phase()));
  }

  public static Fault nodeLost(String pod, String node) {
    return new Fault(
        pod,
        null,
        Fault.NODE_LOST,
        pod + " is on node " + node + ", which is unreachable or deleted");
  }

  /** Why a pod is down, whatever its own status says. */
  Optional<Fault> of(Pod pod) {
    String name = pod.getMetadata().getName();
    String node = pod.getSpec() == null ? null : pod.getSpec().getNodeName();
    return node != null && lostNodes.contains(node)
        ? Optional.of(nodeLost(name, node))
        : faults.stream()
            .filter(fault -> fault.zone() == null && fault.name().equals(name))
            .findFirst();
  }

  boolean isServing(Pod pod) {
    return PodReadiness.isServing(pod) && of(pod).isEmpty();
  }

  /** The ring entries that have no pod. */
  List<Fault> staleEntries() {
    return faults.stream().filter(fault -> fault.zone() != null).toList();
  }
}
