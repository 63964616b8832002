package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A group seen through its ledger: every seat, its zone, and whether it is down. */
public final class GroupState {
  /** Missing pods are listed up to this many a set, so that a mistyped count exhausts nothing. */
  static final int MAX_SEATS = 10_000;

  private final Group group;
  private final Ledger ledger;
  private final Instant now;
  private final List<OrdinalState> seats = new ArrayList<>();
  private final SortedMap<String, List<OrdinalState>> zones = new TreeMap<>();

  private GroupState(Group group, Ledger ledger, Instant now) {
    this.group = group;
    this.ledger = ledger;
    this.now = now;
    group.sets().forEach(this::addSeats);
    seats.forEach(seat -> zones.computeIfAbsent(seat.zone(), zone -> new ArrayList<>()).add(seat));
  }

  /**
   * Settles the ledger against the group. To act on the result, read the group from the API server
   * after the ledger. A cached view serves to show status and to tell whether there is work.
   */
  public static GroupState of(Group group, Ledger stored, Instant now) {
    return new GroupState(group, ReservationResolver.settle(group, stored, now), now);
  }

  public Group group() {
    return group;
  }

  /** The settled ledger. */
  public Ledger ledger() {
    return ledger;
  }

  public Instant now() {
    return now;
  }

  /** By set, then by ordinal. */
  public List<OrdinalState> seats() {
    return Collections.unmodifiableList(seats);
  }

  public SortedMap<String, List<OrdinalState>> zones() {
    return Collections.unmodifiableSortedMap(zones);
  }

  public List<OrdinalState> seatsOf(GuardedSet set) {
    return seats.stream().filter(seat -> seat.set().name().equals(set.name())).toList();
  }

  public Optional<OrdinalState> seat(PodName pod) {
    return seats.stream().filter(seat -> seat.id().equals(pod)).findFirst();
  }

  /** The zones in which a seat is down. */
  public List<String> shortZones() {
    return seats.stream()
        .filter(OrdinalState::down)
        .map(OrdinalState::zone)
        .distinct()
        .sorted()
        .toList();
  }

  /** The next time at which the answers may change with no event to tell of it. */
  public Optional<Instant> nextDeadline() {
    return ledger.reservations().stream()
        .flatMap(
            held ->
                held.repeated() ? Stream.of(held.until(), held.rested()) : Stream.of(held.until()))
        .filter(now::isBefore)
        .min(Comparator.naturalOrder());
  }

  private void addSeats(GuardedSet set) {
    var pods = new HashMap<Integer, PodSnapshot>();
    group.pods().stream()
        .filter(pod -> pod.id().set().equals(set.name()))
        .forEach(pod -> pods.put(pod.id().ordinal(), pod));
    Map<Integer, List<Reservation>> claims =
        ledger.reservations().stream()
            .filter(held -> held.pod().set().equals(set.name()) && held.holds(now))
            .collect(Collectors.groupingBy(held -> held.pod().ordinal()));
    var ordinals = new TreeSet<>(pods.keySet());
    ordinals.addAll(claims.keySet());
    IntStream.range(0, Math.min(set.ordinals().replicas(), MAX_SEATS))
        .forEach(i -> ordinals.add(set.ordinals().start() + i));
    String shared = sharedZone(set, pods.values());
    for (int ordinal : ordinals) {
      var id = new PodName(set.name(), ordinal);
      seats.add(
          new OrdinalState(
              set,
              id,
              zoneOf(set, id, shared),
              pods.get(ordinal),
              claims.getOrDefault(ordinal, List.of())));
    }
  }

  /** The zone of a pinned set's new pods, under the set's name where it cannot be told. */
  private @Nullable String sharedZone(GuardedSet set, Collection<PodSnapshot> pods) {
    if (set.templateZone() != null || !set.settings().pinned()) {
      return set.templateZone();
    }
    List<String> seen =
        pods.stream()
            .map(pod -> ledger.zones().get(pod.name()))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return seen.size() == 1 ? seen.get(0) : "of " + set.name();
  }

  /** A pod whose zone is not known counts as a zone of its own, which holds all the others. */
  private String zoneOf(GuardedSet set, PodName pod, @Nullable String shared) {
    if (!group.isStack()) {
      return set.name();
    }
    if (!set.zoned()) {
      return pod.toString();
    }
    return ledger.zones().getOrDefault(pod.toString(), shared != null ? shared : "of " + pod);
  }
}
