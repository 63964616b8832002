package io.zonestack.guard.policy;

import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.health.Findings;
import io.zonestack.loki.Ring;
import io.zonestack.topology.PodName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds what is down although Kubernetes may show it as ready, or not at all. */
public final class Faults {
  private Faults() {}

  /** The pods on lost nodes and, if the ring could be read, those that it disagrees with. */
  public static List<Fault> of(Group group, Predicate<String> isNodeLost, @Nullable Ring ring) {
    var faults = new ArrayList<Fault>();
    for (PodSnapshot pod : group.pods()) {
      if (pod.node() != null && isNodeLost.test(pod.node())) {
        faults.add(Findings.nodeLost(pod.name(), pod.node()));
      } else if (ring != null && pod.serving()) {
        inRing(pod.name(), ring).ifPresent(faults::add);
      }
    }
    if (ring != null) {
      ring.entries().stream()
          .filter(entry -> isStale(entry, group))
          .map(Faults::stale)
          .forEach(faults::add);
    }
    return faults;
  }

  /**
   * The ingesters whose process still has a heartbeat in the ring, though their pod has no living
   * node.
   */
  public static List<String> stillRunning(Group group, Predicate<String> isNodeLost, Ring ring) {
    return ring.entries().stream()
        .filter(Ring.Entry::isActive)
        .map(Ring.Entry::id)
        .filter(id -> group.pod(id).map(PodSnapshot::node).filter(isNodeLost.negate()).isEmpty())
        .filter(id -> id.startsWith(group.id().name() + "-" + Keys.INGESTER + "-"))
        .toList();
  }

  /**
   * The view that most ready ingesters share. One that is cut off from gossip has a ring of its
   * own, in which it alone is ACTIVE.
   */
  public static Ring sharedRing(Group group, List<Ring> views) {
    Set<String> ready =
        group.pods().stream()
            .filter(PodSnapshot::serving)
            .map(PodSnapshot::name)
            .collect(Collectors.toSet());
    return Collections.max(
        views,
        Comparator.comparingLong(
            view ->
                view.entries().stream()
                    .filter(entry -> entry.isActive() && ready.contains(entry.id()))
                    .count()));
  }

  private static Optional<Fault> inRing(String pod, Ring ring) {
    Ring.Entry entry = ring.entry(pod).orElse(null);
    if (entry == null) {
      return Optional.of(
          new Fault(pod, null, Fault.NOT_IN_RING, pod + " is ready but not in Loki's ring"));
    }
    return entry.isActive()
        ? Optional.empty()
        : Optional.of(new Fault(pod, null, Fault.UNHEALTHY_IN_RING, describe(entry)));
  }

  /**
   * Whether an entry has outlived its pod. One of ours stays ACTIVE for a minute after a crash. Any
   * other that is ACTIVE belongs to a living ingester that shares the ring.
   */
  private static boolean isStale(Ring.Entry entry, Group group) {
    return (!entry.isActive()
            || entry.id().startsWith(group.id().name() + "-" + Keys.INGESTER + "-"))
        && PodName.parse(entry.id()).filter(group::wants).isEmpty()
        && group.pods().stream().noneMatch(pod -> pod.name().equals(entry.id()));
  }

  private static Fault stale(Ring.Entry entry) {
    String zone = entry.zone().isEmpty() ? entry.id() : entry.zone();
    return new Fault(entry.id(), zone, Fault.STALE_RING_ENTRY, describe(entry) + " and has no pod");
  }

  private static String describe(Ring.Entry entry) {
    return entry.id() + " is " + entry.state() + " in Loki's ring";
  }
}
