package io.zonestack.guard.policy;

import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.topology.OrdinalZones;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A group combined with its ledger: every ordinal, its zone, and whether it is down. */
public final class GroupState {
  /**
   * The most missing pods listed for a set, so that a mistyped replica count cannot fill memory.
   */
  static final int MAX_ORDINALS = 10_000;

  private final Group group;
  private final Ledger ledger;
  private final Instant now;
  private final List<OrdinalState> ordinals = new ArrayList<>();
  private final SortedMap<String, List<OrdinalState>> zones = new TreeMap<>();

  private GroupState(Group group, Ledger ledger, Instant now) {
    this.group = group;
    this.ledger = ledger;
    this.now = now;
    group.sets().forEach(this::addOrdinals);
    ordinals.forEach(
        ordinal -> zones.computeIfAbsent(ordinal.zone(), zone -> new ArrayList<>()).add(ordinal));
  }

  /**
   * Resolves the stored reservations against the group. To act on the result, read the group from
   * the API server after the ledger. A cached group is good only for status and for finding work.
   */
  public static GroupState of(Group group, Ledger stored, Instant now) {
    return new GroupState(group, ReservationResolver.resolve(group, stored, now), now);
  }

  public Group group() {
    return group;
  }

  /** The ledger after {@link ReservationResolver} has brought it up to date. */
  public Ledger ledger() {
    return ledger;
  }

  public Instant now() {
    return now;
  }

  /** Every ordinal that is wanted, has a pod or is reserved, sorted by set and then by number. */
  public List<OrdinalState> ordinals() {
    return Collections.unmodifiableList(ordinals);
  }

  public SortedMap<String, List<OrdinalState>> zones() {
    return Collections.unmodifiableSortedMap(zones);
  }

  List<OrdinalState> ordinalsOf(GuardedSet set) {
    return ordinals.stream().filter(ordinal -> ordinal.set().name().equals(set.name())).toList();
  }

  public Optional<OrdinalState> ordinal(PodName pod) {
    return ordinals.stream().filter(ordinal -> ordinal.id().equals(pod)).findFirst();
  }

  /** The zones that have an ordinal down. */
  List<String> shortZones() {
    return ordinals.stream()
        .filter(OrdinalState::down)
        .map(OrdinalState::zone)
        .distinct()
        .sorted()
        .toList();
  }

  /** The next time at which a decision may change by the clock alone, with no watch event. */
  public Optional<Instant> nextDeadline() {
    return ledger.reservations().stream()
        .flatMap(
            reserved ->
                reserved.repeated()
                    ? Stream.of(reserved.until(), reserved.cooldownEnd())
                    : Stream.of(reserved.until()))
        .filter(now::isBefore)
        .min(Comparator.naturalOrder());
  }

  private void addOrdinals(GuardedSet set) {
    var pods = new HashMap<Integer, PodSnapshot>();
    group.pods().stream()
        .filter(pod -> pod.id().set().equals(set.name()))
        .forEach(pod -> pods.put(pod.id().ordinal(), pod));
    Map<Integer, List<Reservation>> reservations =
        ledger.reservations().stream()
            .filter(reserved -> reserved.pod().set().equals(set.name()) && reserved.holds(now))
            .collect(Collectors.groupingBy(reserved -> reserved.pod().ordinal()));
    var numbers = new TreeSet<>(pods.keySet());
    numbers.addAll(reservations.keySet());
    IntStream.range(0, Math.min(set.ordinals().replicas(), MAX_ORDINALS))
        .forEach(i -> numbers.add(set.ordinals().start() + i));
    var known = new OrdinalZones(set.policy().pinned(), set.templateZone(), ledger.zones());
    pods.values().forEach(pod -> known.addPod(pod.name(), pod.zone()));
    for (int number : numbers) {
      var id = new PodName(set.name(), number);
      List<Reservation> reserved = reservations.getOrDefault(number, List.of());
      ordinals.add(new OrdinalState(set, id, zoneOf(set, id, known), pods.get(number), reserved));
    }
  }

  /**
   * The zone that an ordinal counts in. Where it is unknown, a zone is made up for the pod, or for
   * its pinned set, so that every other zone waits while that pod is down.
   */
  private String zoneOf(GuardedSet set, PodName pod, OrdinalZones known) {
    if (!group.isStack()) {
      return set.name();
    }
    if (!set.zoned()) {
      return pod.toString();
    }
    return known
        .zoneOf(pod.toString(), Optional::empty)
        .orElse("of " + (set.policy().pinned() ? set.name() : pod));
  }
}
