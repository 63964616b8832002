package io.zonestack.guard.policy;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.zonestack.api.ZoneStackStatus.Fault;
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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A group combined with its ledger: every ordinal, its zone, and whether it is down.
 *
 * @param ledger the stored one, after {@link ReservationResolver} has brought it up to date
 * @param ordinals those that are wanted, have a pod or are reserved, by set and then by number
 * @param zones the same ordinals by zone, sorted by the zone's name
 */
public record GroupState(
    Group group,
    Ledger ledger,
    Instant now,
    List<OrdinalState> ordinals,
    Map<String, List<OrdinalState>> zones) {
  /** The most missing pods listed for a set, so that a mistyped count cannot fill memory. */
  private static final int MAX_ORDINALS = 10_000;

  /**
   * Resolves the stored reservations against the group. To act on the result, read the group from
   * the API server after the ledger. A cached group is good only for status and for finding work.
   */
  public static GroupState of(Group group, Ledger stored, Instant now) {
    return resolved(ReservationResolver.resolve(group, stored, now), group, now);
  }

  /** The same group once a decision's ledger is stored. That ledger needs no resolving. */
  GroupState with(Ledger decided) {
    return resolved(decided, group, now);
  }

  private static GroupState resolved(Ledger ledger, Group group, Instant now) {
    List<OrdinalState> ordinals =
        group.sets().stream().flatMap(set -> ordinals(set, group, ledger, now)).toList();
    var zones = ordinals.stream().collect(groupingBy(OrdinalState::zone, TreeMap::new, toList()));
    return new GroupState(group, ledger, now, ordinals, Collections.unmodifiableMap(zones));
  }

  List<OrdinalState> ordinalsOf(GuardedSet set) {
    return ordinals.stream().filter(ordinal -> ordinal.set().name().equals(set.name())).toList();
  }

  public Optional<OrdinalState> ordinal(PodName pod) {
    return ordinals.stream().filter(ordinal -> ordinal.id().equals(pod)).findFirst();
  }

  /** The ordinals that are down in a zone. */
  List<OrdinalState> down(String zone) {
    return zones.getOrDefault(zone, List.of()).stream().filter(OrdinalState::down).toList();
  }

  /** The zones that have an ordinal down. */
  List<String> shortZones() {
    return zones.keySet().stream().filter(zone -> !down(zone).isEmpty()).toList();
  }

  /** The ring entries that are no ordinal's. Each makes its zone short. */
  List<Fault> staleEntries() {
    return group.faults().stream()
        .filter(
            fault ->
                fault.zone() != null
                    && PodName.parse(fault.name()).flatMap(this::ordinal).isEmpty())
        .toList();
  }

  /** The next time at which a decision may change by the clock alone, with no watch event. */
  public Optional<Instant> nextDeadline() {
    var deadlines = new ArrayList<Instant>();
    for (Reservation reserved : ledger.reservations()) {
      deadlines.add(reserved.until());
      if (reserved.repeated()) {
        deadlines.add(reserved.cooldownEnd());
      }
    }
    Optional.ofNullable(ledger.syncedAt()).ifPresent(deadlines::add);
    ledger.losses().forEach(loss -> deadlines.add(loss.wholeAt(group.flushTimes())));
    for (OrdinalState ordinal : ordinals) {
      PodSnapshot pod = ordinal.pod();
      if (pod != null && ordinal.warming()) {
        deadlines.add(pod.since().plus(ordinal.set().minReady()));
      } else if (pod != null && ordinal.outdated() && !pod.ready()) {
        deadlines.add(pod.since().plus(UnreadyPods.STUCK_AFTER));
      }
    }
    return deadlines.stream().filter(now::isBefore).min(Comparator.naturalOrder());
  }

  private static Stream<OrdinalState> ordinals(
      GuardedSet set, Group group, Ledger ledger, Instant now) {
    var pods = new HashMap<Integer, PodSnapshot>();
    group.pods().stream()
        .filter(pod -> pod.id().set().equals(set.name()))
        .forEach(pod -> pods.put(pod.id().ordinal(), pod));
    Map<Integer, List<Reservation>> reservations =
        ledger.reservations().stream()
            .filter(reserved -> reserved.pod().set().equals(set.name()) && reserved.holds(now))
            .collect(groupingBy(reserved -> reserved.pod().ordinal()));
    var numbers = new TreeSet<>(pods.keySet());
    numbers.addAll(reservations.keySet());
    IntStream.range(0, Math.min(set.ordinals().replicas(), MAX_ORDINALS))
        .forEach(i -> numbers.add(set.ordinals().start() + i));
    var known = new OrdinalZones(set.policy().pinned(), set.templateZone(), ledger.zones());
    pods.values().forEach(pod -> known.addPod(pod.name(), pod.zone()));
    var faults = new HashMap<String, Fault>();
    group.faults().forEach(fault -> faults.put(fault.name(), fault));
    var ordinals = Stream.<OrdinalState>builder();
    for (int number : numbers) {
      var id = new PodName(set.name(), number);
      List<Reservation> reserved = reservations.getOrDefault(number, List.of());
      PodSnapshot pod = pods.get(number);
      Fault fault = pod == null ? null : faults.get(pod.name());
      boolean warming =
          pod != null
              && pod.serving()
              && !set.minReady().isZero()
              && now.isBefore(pod.since().plus(set.minReady()));
      ordinals.add(
          new OrdinalState(set, id, zoneOf(set, id, known), pod, reserved, fault, warming));
    }
    return ordinals.build();
  }

  /**
   * The zone that an ordinal counts in. Where it is unknown, a zone is made up for the pod, or for
   * its pinned set, so that every other zone waits while that pod is down.
   */
  private static String zoneOf(GuardedSet set, PodName pod, OrdinalZones known) {
    if (!set.group().isStack()) {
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
