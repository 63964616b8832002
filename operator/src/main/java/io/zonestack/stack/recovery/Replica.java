package io.zonestack.stack.recovery;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.health.ClaimVerdicts;
import io.zonestack.health.PodReadiness;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One ordinal of a stack's StatefulSets, with whatever is left of it.
 *
 * @param selector the node label that its set is pinned to, if any. The rest of a node selector can
 *     be corrected, so it proves nothing gone.
 * @param lastZone the zone that the guard or its pod names, if any does
 * @param ran whether the guard's ledger or Loki's ring says that an ingester has run here
 */
record Replica(
    String name,
    String component,
    Map<String, String> selector,
    @Nullable String lastZone,
    boolean ran,
    @Nullable Pod pod,
    @Nullable PersistentVolumeClaim claim,
    @Nullable PersistentVolume volume) {

  /** What can be done about it. */
  enum Fate {
    /** It runs, or it will again without help. */
    LIVES,
    /** Nothing may be done, because its process may still run or its node may return. */
    UNDECIDED,
    /** Its node is gone, and another can mount its volume. */
    NODE_GONE,
    VOLUME_GONE
  }

  /** A fate, and the evidence for it. */
  record Finding(Replica replica, Fate fate, String why) {}

  boolean isIngester() {
    return component.equals(Keys.INGESTER);
  }

  String claimUid() {
    return claim == null ? "" : claim.getMetadata().getUid();
  }

  @Nullable String node() {
    return pod == null ? null : pod.getSpec().getNodeName();
  }

  /** The names of the nodes, and of the zones, that its pod and its volume are tied to. */
  Set<String> places() {
    return Stream.concat(
            volumeLabels("zone|hostname|node"),
            Stream.of(node(), claim == null ? null : ClaimVerdicts.firstNode(claim)))
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  /** The values that its volume requires of the node labels whose keys end like this. */
  Stream<String> volumeLabels(String ending) {
    return Stream.ofNullable(volume)
        .flatMap(each -> NodeState.terms(each).stream())
        .flatMap(term -> term.getMatchExpressions().stream())
        .filter(
            each -> each.getOperator().equals("In") && each.getKey().matches(".*(" + ending + ")"))
        .flatMap(each -> each.getValues().stream());
  }

  /**
   * Judges it by the nodes that are left.
   *
   * @param hasHeartbeat whether Loki's ring shows its process as alive without a living node
   */
  Finding judge(List<NodeState> nodes, boolean hasHeartbeat) {
    NodeState own =
        nodes.stream().filter(each -> each.name().equals(node())).findFirst().orElse(null);
    List<NodeState> homes =
        nodes.stream()
            .filter(each -> each.labels().entrySet().containsAll(selector.entrySet()))
            .filter(each -> volume == null || each.canMount(volume))
            .toList();
    Optional<String> lost = whyVolumeIsLost(own, homes);
    if (own != null && own.silent()) {
      return mayStillRun(own);
    }
    if (own != null && PodReadiness.isLokiUp(requireNonNull(pod).getStatus())) {
      return lost.map(
              why ->
                  new Finding(
                      this, Fate.UNDECIDED, why + ", but it still runs; evict its pod first"))
          .orElse(new Finding(this, Fate.LIVES, ""));
    }
    // A pod that was deleted by force leaves no record of its node, so look where it can have been.
    Optional<NodeState> silent = homes.stream().filter(NodeState::silent).findFirst();
    if (node() == null
        && silent.isPresent()
        && holdsData()
        && (lost.isPresent() || homes.stream().allMatch(NodeState::silent))) {
      return mayStillRun(silent.get());
    }
    if (lost.isEmpty() && (node() == null || own != null)) {
      return new Finding(this, Fate.LIVES, "");
    }
    if (hasHeartbeat) {
      return new Finding(
          this,
          Fate.UNDECIDED,
          "the stack's status shows it ACTIVE in Loki's ring, so its process may still run; stop that, and wait a minute");
    }
    return lost.map(why -> new Finding(this, Fate.VOLUME_GONE, why))
        .orElse(new Finding(this, Fate.NODE_GONE, "its node " + node() + " is gone"));
  }

  private Finding mayStillRun(NodeState node) {
    return new Finding(
        this,
        Fate.UNDECIDED,
        "node "
            + node.name()
            + " is unreachable, so its process may still run; once that machine is off for good, delete the Node"
            + " or taint it node.kubernetes.io/out-of-service");
  }

  private boolean holdsData() {
    return ran || (claim != null && claim.getSpec().getVolumeName() != null);
  }

  private Optional<String> whyVolumeIsLost(@Nullable NodeState own, List<NodeState> homes) {
    if (!holdsData()) {
      return Optional.empty();
    }
    if (claim == null || claim.isMarkedForDeletion()) {
      return Optional.of("its claim was deleted");
    }
    String name = claim.getSpec().getVolumeName();
    if (name != null && (volume == null || volume.isMarkedForDeletion())) {
      return Optional.of("its volume " + name + " was deleted");
    }
    return homes.isEmpty() && own == null
        ? Optional.of("no node is left that can run it on its volume")
        : Optional.empty();
  }
}
