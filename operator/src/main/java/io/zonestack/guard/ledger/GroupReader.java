package io.zonestack.guard.ledger;

import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.policy.DisruptionPolicyReader;
import io.zonestack.guard.policy.GroupReports;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.UnknownStateException;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a group straight from the API server. */
public record GroupReader(Rest rest) {
  /** Every pod of a StatefulSet has this label. */
  static final String SET_POD = "statefulset.kubernetes.io/pod-name";

  public static final String INGESTERS =
      Keys.MANAGED_BY + "=" + Keys.MANAGER + "," + Keys.COMPONENT + "=" + Keys.INGESTER;

  private static final int LOOKS = 4;

  /**
   * What is rolling and what is held. A group with no sets has no zones.
   *
   * @throws UnknownStateException when the group's ledger is damaged
   */
  public GroupReport report(GroupId id, Instant now) {
    return GroupReports.of(state(id, now));
  }

  /** The group and its ledger, as a command can see them. */
  public GroupState state(GroupId id, Instant now) {
    Ledger ledger = stored(id).map(StoredLedger::orThrow).orElse(Ledger.EMPTY);
    return GroupState.of(observe(read(id, ledger), ledger), ledger, now);
  }

  /** A store for a command, which writes with its caller's rights. */
  public LedgerStore ledgers() {
    return new LedgerStore(rest, Clock.systemUTC(), new HashMap<>(), this::observe);
  }

  private Group observe(Group group, Ledger ledger) {
    GroupId id = group.id();
    Map<String, String> claims =
        IngesterClaims.confirm(rest, id, IngesterClaims.read(rest, id, ledger), ledger);
    return group.with(publishedFaults(id), ZoneBudgets.read(rest, id)).withClaims(claims);
  }

  /** The faults in a stack's status, since a command may have no route to the pods. */
  private List<Fault> publishedFaults(GroupId id) {
    if (!id.isStack()) {
      return List.of();
    }
    return Rest.unless(
            403, () -> rest.bounded().get(Kind.STACK, new Key(id.namespace(), id.name())))
        .flatMap(stack -> stack)
        .stream()
        .flatMap(stack -> stack.at("/status/faults").valueStream())
        .map(fault -> Json.as(fault, Fault.class))
        .toList();
  }

  /** The ledger as it is stored. Empty if it is missing or damaged. */
  public Ledger ledger(GroupId id) {
    return stored(id).map(StoredLedger::ledger).orElse(Ledger.EMPTY);
  }

  private Optional<StoredLedger> stored(GroupId id) {
    return rest.get(Kind.CONFIG_MAP, StoredLedger.key(id)).map(found -> StoredLedger.of(id, found));
  }

  /**
   * Reads the sets, then their pods. A set that is scaled down at the first read and up again
   * before the second would look whole, though its pod is about to go. So during a downscale the
   * sets are read once more, and everything is read again if their replicas have changed.
   *
   * @throws UnknownStateException if the sets' replicas keep changing
   */
  Group read(GroupId id, Ledger ledger) {
    List<GuardedSet> sets = sets(id);
    for (int look = 0; look < LOOKS; look++) {
      Group group = withPods(id, sets, ledger);
      if (!ledger.hasDownscale()) {
        return group;
      }
      sets = sets(id);
      if (ordinals(sets).equals(ordinals(group.sets()))) {
        return group;
      }
    }
    throw new UnknownStateException("the replicas of " + id + " keep changing");
  }

  private static Map<String, OrdinalRange> ordinals(List<GuardedSet> sets) {
    return sets.stream().collect(Collectors.toMap(GuardedSet::name, GuardedSet::ordinals));
  }

  private List<GuardedSet> sets(GroupId id) {
    ListSelector source = ListSelector.of(Kind.STATEFUL_SET).in(id.namespace());
    ListSelector selected =
        switch (id.type()) {
          case STACK -> source.labelled(ofStack(id));
          case ROLLOUT_GROUP -> source.labelled(DisruptionPolicyReader.GROUP + "=" + id.name());
          case LONE_SET -> source.named(id.name());
        };
    return rest.list(selected).stream()
        .flatMap(object -> Snapshots.set(object).stream())
        .filter(set -> set.group().equals(id))
        .toList();
  }

  static String ofStack(GroupId id) {
    return INGESTERS + "," + Keys.INSTANCE + "=" + id.name();
  }

  /** Adds the sets' pods, and those of deleted sets that the ledger knows as the group's. */
  private Group withPods(GroupId id, List<GuardedSet> sets, Ledger ledger) {
    if (id.isStack()) {
      return new Group(id, sets, pods(id, ofStack(id) + "," + SET_POD).toList());
    }
    if (sets.isEmpty()) {
      return new Group(id, sets, List.of());
    }
    var names = new HashSet<>(sets.stream().map(GuardedSet::name).toList());
    List<String> absent =
        ledger.knownSets().stream()
            .filter(set -> !names.contains(set) && !hasLeft(id, set))
            .toList();
    names.addAll(absent);
    Stream<PodSnapshot> pods = pods(id, absent.isEmpty() ? sharedLabels(sets) : SET_POD);
    return new Group(id, sets, pods.filter(pod -> names.contains(pod.id().set())).toList());
  }

  private Stream<PodSnapshot> pods(GroupId id, String selector) {
    ListSelector pods = ListSelector.of(Kind.POD).in(id.namespace()).labelled(selector);
    return rest.list(pods, Snapshots::pod).stream().flatMap(Optional::stream);
  }

  /** Whether the set exists outside this group. */
  private boolean hasLeft(GroupId id, String set) {
    return rest.get(Kind.STATEFUL_SET, new Key(id.namespace(), set))
        .filter(object -> Snapshots.set(object).filter(found -> found.group().equals(id)).isEmpty())
        .isPresent();
  }

  /** The narrowest selector that one list can use for the pods of all these sets. */
  private static String sharedLabels(List<GuardedSet> sets) {
    var shared = new TreeMap<>(sets.get(0).podLabels());
    sets.forEach(set -> shared.entrySet().retainAll(set.podLabels().entrySet()));
    var selector = new StringBuilder(SET_POD);
    shared.forEach((key, value) -> selector.append(',').append(key).append('=').append(value));
    return selector.toString();
  }
}
