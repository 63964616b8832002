package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;

import io.zonestack.api.Keys;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.DisruptionPolicy;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PodSnapshot.Trouble;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.ZoneBudget;
import io.zonestack.loki.Ring;
import io.zonestack.topology.PodName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A cluster in memory with one group in it, which tests change by hand. */
final class World {
  static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

  final GroupId id;
  final Map<String, SetState> sets = new TreeMap<>();
  final Map<String, PodState> pods = new TreeMap<>();
  final Set<String> lostNodes = new TreeSet<>();

  /** Ring states by id, where they differ from the pods: an empty one stands for no entry. */
  final Map<String, String> ringStates = new TreeMap<>();

  /** The ring entries whose process has ended without leaving. They are UNHEALTHY. */
  final Set<String> deadEntries = new TreeSet<>();

  /** The UID of each ingester's claim, by pod name. */
  final Map<String, String> claims = new TreeMap<>();

  /** The zone of every ordinal that has had a pod. */
  final Map<String, String> podZones = new TreeMap<>();

  List<ZoneBudget> zoneBudgets = List.of();
  Ledger ledger = Ledger.EMPTY;
  Instant now = START;
  private int counter;

  final class SetState {
    final String name;
    final Map<String, String> labels = new HashMap<>();
    final Map<String, String> annotations = new HashMap<>();

    /** The zone that each ordinal lands in, going round. */
    final List<String> zones;

    OrdinalRange ordinals;
    String revision = "r1";
    String version = next();
    boolean onDelete = true;
    boolean observed = true;
    Duration minReady = Duration.ZERO;
    private @Nullable DisruptionPolicy settings;

    SetState(String name, int replicas, List<String> zones) {
      this.name = name;
      this.ordinals = new OrdinalRange(0, replicas);
      this.zones = zones;
    }

    SetState label(String key, String value) {
      labels.put(key, value);
      return touch();
    }

    SetState annotate(String key, String value) {
      annotations.put(key, value);
      return touch();
    }

    SetState touch() {
      version = next();
      settings = null;
      return this;
    }

    void scale(int replicas) {
      ordinals = ordinals.withReplicas(replicas);
      touch();
    }

    String zoneOf(int ordinal) {
      return zones.isEmpty() ? name + "-" + ordinal : zones.get(ordinal % zones.size());
    }

    GuardedSet view() {
      if (settings == null) {
        var reader = new DisruptionPolicyReader(labels, annotations);
        settings = id.isStack() ? reader.ofIngesters(3100) : reader.ofOthers();
      }
      return new GuardedSet(
          id,
          name,
          name,
          version,
          ordinals,
          onDelete,
          observed ? revision : null,
          "r1",
          !zones.isEmpty(),
          null,
          Map.of(),
          Map.of("name", name),
          minReady,
          List.of(),
          settings);
    }
  }

  final class PodState {
    final PodName id;
    final String uid = next();
    final String revision;
    String version = next();
    boolean scheduled = true;
    boolean started;
    boolean ready;
    boolean terminating;
    boolean prepared;
    Trouble trouble = Trouble.NONE;
    Instant since = now;

    PodState(PodName id) {
      this.id = id;
      this.revision = set(id.set()).revision;
    }

    PodState ready(boolean value) {
      started = true;
      ready = value;
      since = now;
      trouble = Trouble.NONE;
      return touch();
    }

    PodState crash() {
      ready(false).trouble = Trouble.CRASH_LOOP;
      return this;
    }

    PodState unschedulable() {
      trouble = Trouble.CANNOT_START;
      return touch();
    }

    PodState terminate() {
      terminating = true;
      return touch();
    }

    PodState touch() {
      version = next();
      return this;
    }

    boolean serving() {
      return ready && !terminating;
    }

    PodSnapshot view() {
      SetState set = sets.get(id.set());
      String zone =
          started && set != null && !set.zones.isEmpty() ? set.zoneOf(id.ordinal()) : null;
      return new PodSnapshot(
          id,
          uid,
          version,
          START,
          zone,
          revision,
          started ? "127.0.0.1" : null,
          null,
          started,
          ready,
          terminating,
          scheduled ? "node-" + id : null,
          since,
          trouble);
    }
  }

  private World(GroupId.Type kind) {
    id = new GroupId("obs", kind, "logs");
  }

  /** Sets a, b and c with rollout-operator's keys. */
  static World rolloutGroup(int replicas) {
    var world = new World(GroupId.Type.ROLLOUT_GROUP);
    for (String name : List.of("a", "b", "c")) {
      world
          .add(name, replicas, List.of(name))
          .label(DisruptionPolicyReader.PREPARE, "true")
          .annotate(DisruptionPolicyReader.PORT, "3100")
          .annotate(DisruptionPolicyReader.PATH, "prepare");
    }
    return world.start();
  }

  /** A stack's sets a, b and c, pinned to zones of the same names. */
  static World pinned(int replicas) {
    var world = new World(GroupId.Type.STACK);
    for (String name : List.of("a", "b", "c")) {
      world
          .add(name, replicas, List.of(name))
          .annotate(Keys.PINNED_TO, name)
          .annotate(Keys.REPLICATION_FACTOR, "3");
    }
    return world.start();
  }

  /** A stack's one set s, with a pod in the zone of each letter. */
  static World spread(String zones) {
    var world = new World(GroupId.Type.STACK);
    world.add("s", zones.length(), List.of(zones.split(""))).annotate(Keys.REPLICATION_FACTOR, "3");
    return world.start();
  }

  static World zoneless(int replicas) {
    var world = new World(GroupId.Type.STACK);
    world.add("s", replicas, List.of());
    return world.start();
  }

  /** A stack whose sets have their real names: one for each value, or with none a spread one. */
  static World stack(List<String> values, int perZone) {
    var world = new World(GroupId.Type.STACK);
    if (values.isEmpty()) {
      world.addIngesters("", 3 * perZone);
    }
    values.forEach(value -> world.addIngesters(value, perZone));
    return world.start();
  }

  /** The name of the set that is pinned to a zone, or for "" of the one that spans a, b and c. */
  static String ingesters(String zone) {
    return zone.isEmpty() ? "logs-ingester" : "logs-ingester-" + zone;
  }

  SetState addIngesters(String zone, int replicas) {
    SetState set =
        add(ingesters(zone), replicas, zone.isEmpty() ? List.of("a", "b", "c") : List.of(zone))
            .annotate(Keys.REPLICATION_FACTOR, "3")
            .annotate(Keys.DESIRED_REPLICAS, "" + replicas);
    return zone.isEmpty() ? set : set.annotate(Keys.PINNED_TO, zone);
  }

  private SetState add(String name, int replicas, List<String> zones) {
    var set = new SetState(name, replicas, zones);
    sets.put(name, set);
    return set;
  }

  private World start() {
    reconcile();
    ledger = state().ledger();
    return this;
  }

  /** Does all that the StatefulSet controller and the kubelets would. */
  void reconcile() {
    pods.values()
        .removeIf(pod -> pod.terminating || !set(pod.id.set()).ordinals.contains(pod.id.ordinal()));
    for (SetState set : sets.values()) {
      for (int i = 0; i < set.ordinals.replicas(); i++) {
        String name = set.name + "-" + (set.ordinals.start() + i);
        if (!pods.containsKey(name)) {
          create(name).ready(true);
        }
      }
    }
  }

  /** A Pending pod, in place of any of that name. */
  PodState create(String name) {
    var pod = new PodState(name(name));
    pods.put(name, pod);
    podZones.put(name, set(pod.id.set()).zoneOf(pod.id.ordinal()));
    if (id.isStack()) {
      claims.computeIfAbsent(name, unused -> next());
    }
    return pod;
  }

  /** Removes a pod and its claim. Its ring entry stays. */
  void destroy(String name) {
    pods.remove(name);
    claims.remove(name);
  }

  String zoneOf(String pod) {
    return podZones.getOrDefault(pod, pod.substring(0, 1));
  }

  boolean wants(PodName pod) {
    return sets.containsKey(pod.set()) && set(pod.set()).ordinals.contains(pod.ordinal());
  }

  World annotateAll(String key, String value) {
    sets.values().forEach(set -> set.annotate(key, value));
    return this;
  }

  World release(String revision) {
    sets.values().forEach(set -> set.touch().revision = revision);
    return this;
  }

  SetState set(String name) {
    return requireNonNull(sets.get(name));
  }

  PodState pod(String name) {
    return requireNonNull(pods.get(name));
  }

  void pass(int seconds) {
    now = now.plusSeconds(seconds);
  }

  List<GuardedSet> setViews() {
    return sets.values().stream().map(SetState::view).toList();
  }

  List<PodSnapshot> podViews() {
    return pods.values().stream().map(PodState::view).toList();
  }

  Group group() {
    return observe(new Group(id, setViews(), podViews()));
  }

  /** Adds the nodes' state and, for a stack, the ring and claims. Each pod has its own node. */
  Group observe(Group group) {
    return group
        .with(Faults.of(group, lostNodes::contains, id.isStack() ? ring() : null), zoneBudgets)
        .withClaims(Map.copyOf(claims));
  }

  Ring ring() {
    Map<String, String> states = new TreeMap<>();
    pods.values().stream()
        .filter(pod -> pod.started)
        .forEach(pod -> states.put(pod.id.toString(), "ACTIVE"));
    states.putAll(ringStates);
    deadEntries.forEach(entry -> states.put(entry, "UNHEALTHY"));
    return new Ring(
        states.entrySet().stream()
            .filter(entry -> !entry.getValue().isEmpty())
            .map(entry -> new Ring.Entry(entry.getKey(), entry.getValue(), zoneOf(entry.getKey())))
            .toList());
  }

  GroupState state() {
    return GroupState.of(group(), ledger, now);
  }

  /** Stores the settled ledger and gives its reservations as {@code POD PURPOSE}. */
  List<String> settle() {
    ledger = state().ledger();
    return ledger.reservations().stream().map(held -> held.pod() + " " + held.purpose()).toList();
  }

  String evict(String pod) {
    return store(Evictions.decide(state(), name(pod)));
  }

  String roll() {
    return store(Rollouts.next(state()));
  }

  String lower(String set, int replicas) {
    return lower(set, set(set).ordinals.withReplicas(replicas), DownscaleHistory.NONE);
  }

  String lower(String set, OrdinalRange target, DownscaleHistory history) {
    return store(Downscales.decide(state(), set(set).view(), target, history));
  }

  /** Marks every pod that is being prepared as told. */
  void prepared() {
    ledger =
        Downscales.prepared(ledger, ledger.reservations(Reservation.Purpose.PREPARING))
            .orElseThrow();
  }

  /** Gives {@code allow [PODS]} or {@code REASON: MESSAGE}. */
  String store(Decision decision) {
    if (decision instanceof Allow allow) {
      ledger = allow.ledger();
      return "allow " + allow.pods().stream().map(PodSnapshot::name).toList();
    }
    return ((Hold) decision).reason() + ": " + ((Hold) decision).message(now);
  }

  static PodName name(String pod) {
    return PodName.parse(pod).orElseThrow();
  }

  private String next() {
    return Integer.toString(++counter);
  }
}
