package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.policy.Faults;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.kube.Events;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.kube.watch.Watches;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.Ring;
import io.zonestack.topology.PodName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The guarded groups as this replica's caches have them. The caches serve to find work and to show
 * status. Every binding decision reads the API server instead, through {@link LedgerStore}.
 */
public final class GroupCache {
  private final OperatorContext context;
  private final Cache<Optional<GuardedSet>> sets;
  private final Cache<Optional<StoredLedger>> ledgers;
  private final Cache<Optional<Ingester>> ingesters;

  /** The pods of groups other than stacks. */
  private final StatefulSetPodCache otherPods;

  private final ZoneBudgets zoneBudgets;
  private final RingReader rings;

  private final List<Consumer<GroupId>> listeners = new CopyOnWriteArrayList<>();
  private final Map<GroupId, ReentrantLock> locks = new ConcurrentHashMap<>();

  private record Ingester(GroupId stack, PodSnapshot pod) {}

  /** Opens the caches, and returns at once. */
  public GroupCache(OperatorContext context, LokiClient loki) {
    this.context = context;
    Watches watches = context.watches();
    sets = watches.open(ListSelector.of(Kind.STATEFUL_SET), Snapshots::set);
    ledgers =
        watches.open(
            ListSelector.of(Kind.CONFIG_MAP).labelled(StoredLedger.LABEL), StoredLedger::of);
    ingesters =
        watches.open(
            ListSelector.of(Kind.POD).labelled(GroupReader.INGESTERS + "," + GroupReader.SET_POD),
            GroupCache::ingester);
    otherPods = new StatefulSetPodCache(watches, this::notifyOfPod, this::notifyOfAllIn);
    zoneBudgets = new ZoneBudgets(context, this::notifyOfAllIn);
    rings = new RingReader(loki, context.clock(), this::notifyOf);
    Cache<Boolean> nodes = context.lostNodes();
    nodes.onChange(
        (key, before, after) -> {
          if (nodes.isSynced()) {
            all().forEach(this::notifyOf);
          }
        });
    context.claims().onChange((key, before, after) -> notifyOfAllIn(key.namespace()));
    notifyOnChange(ledgers, StoredLedger::group);
    notifyOnChange(ingesters, Ingester::stack);
    sets.onChange((key, before, after) -> watchPods(key.namespace()));
    notifyOnChange(sets, GuardedSet::group);
    context
        .namespaces()
        .onChange(
            (key, before, after) -> {
              watchPods(key.name());
              notifyOfAllIn(key.name());
            });
  }

  /** The caches that must have synced before the answers here mean anything. */
  public List<Cache<?>> caches() {
    return List.of(
        sets, ledgers, ingesters, context.namespaces(), context.lostNodes(), context.claims());
  }

  /** Calls the listener with each group now, and again whenever it changes. It must not block. */
  public void onChange(Consumer<GroupId> listener) {
    listeners.add(listener);
    all().forEach(listener);
  }

  /** Runs whenever {@link #guardedSets} or {@link #isGuarded} may have changed. */
  public void onMembershipChange(Runnable listener) {
    sets.onChange(
        (key, before, after) -> {
          if (!groupIn(before).equals(groupIn(after))) {
            listener.run();
          }
        });
    context.namespaces().onChange((key, before, after) -> listener.run());
  }

  /** The sets of the guarded groups that are wanted. */
  public List<Key> guardedSets(Predicate<GroupId> wanted) {
    return sets.list().stream()
        .flatMap(Optional::stream)
        .filter(set -> wanted.test(set.group()) && isGuarded(set.group()))
        .map(GroupCache::key)
        .toList();
  }

  /** Whether a namespace's label opts its workloads in. Stacks are guarded without it. */
  public boolean isGuarded(String namespace) {
    return context.scope().covers(namespace) && optsIn(context.namespaces().get("", namespace));
  }

  /** As {@link #isGuarded}, but checks a no with the API server, since the cache may lag. */
  public boolean isGuardedNow(String namespace) {
    if (isGuarded(namespace)) {
      return true;
    }
    Key key = new Key("", namespace);
    return context.scope().covers(namespace)
        && optsIn(context.rest().get(Kind.NAMESPACE, key).map(Trim::labels));
  }

  /** The guarded group of a set, as the cache has it. */
  public Optional<GroupId> cachedGroupOf(Key set) {
    return sets.get(set).flatMap(GroupCache::groupIn).filter(this::isGuarded);
  }

  /** The group of a set, as the API server has it now. */
  public Optional<GroupId> groupOf(Key set) {
    return Optional.of(set)
        .filter(key -> context.scope().covers(key.namespace()))
        .flatMap(key -> context.rest().get(Kind.STATEFUL_SET, key))
        .flatMap(Snapshots::set)
        .map(GuardedSet::group)
        .filter(id -> id.isStack() || isGuardedNow(id.namespace()));
  }

  /** Empty when there is no such guarded group, or its pods are not listed yet. */
  public Optional<Group> group(GroupId id) {
    List<GuardedSet> members = members(id);
    if (members.isEmpty() || !isGuarded(id)) {
      return Optional.empty();
    }
    return pods(id, members).map(pods -> observe(new Group(id, members, pods), false));
  }

  /** Adds the faults, the budgets and the claims. A binding decision asks for the ring afresh. */
  private Group observe(Group group, boolean binding) {
    Ring ring =
        (binding ? rings.read(group) : rings.latest(group.id()))
            .map(RingReader.Reading::ring)
            .orElse(null);
    return group
        .with(Faults.of(group, context::isNodeLost, ring), zoneBudgets.of(group.id(), binding))
        .withClaims(IngesterClaims.among(group.id(), context.claims().in(group.id().namespace())));
  }

  private Group observeLive(Group group, Ledger ledger) {
    Group seen = observe(group, true);
    return seen.withClaims(
        IngesterClaims.confirm(context.rest(), group.id(), seen.claims(), ledger));
  }

  public RingReader rings() {
    return rings;
  }

  /** The cached group combined with its cached ledger. */
  public Optional<GroupState> state(GroupId id) {
    return group(id).map(group -> GroupState.of(group, ledger(id), context.clock().instant()));
  }

  /** The ledger as it was last stored; empty if there is none that can be read. */
  public Ledger ledger(GroupId id) {
    return stored(id).map(StoredLedger::ledger).orElse(Ledger.EMPTY);
  }

  /** A store for webhooks, which every replica serves. */
  public LedgerStore ledgers() {
    return new LedgerStore(context.rest(), context.clock(), locks, this::observeLive);
  }

  /** A store for controllers, which writes only while this replica leads. */
  public LedgerStore leaderLedgers() {
    return new LedgerStore(context.leaderRest(), context.clock(), locks, this::observeLive);
  }

  public static Key key(GuardedSet set) {
    return new Key(set.group().namespace(), set.name());
  }

  /** The subject of an Event about a set. */
  public static Events.Subject subject(GuardedSet set) {
    return Events.Subject.of(Kind.STATEFUL_SET, key(set), set.uid());
  }

  Optional<StoredLedger> stored(GroupId id) {
    return ledgers.get(StoredLedger.key(id)).flatMap(found -> found);
  }

  Set<GroupId> all() {
    return Stream.concat(
            sets.list().stream().flatMap(Optional::stream).map(GuardedSet::group),
            ledgers.list().stream().flatMap(Optional::stream).map(StoredLedger::group))
        .collect(Collectors.toSet());
  }

  void forget(GroupId id) {
    locks.remove(id);
  }

  boolean isGuarded(GroupId id) {
    return id.isStack() || isGuarded(id.namespace());
  }

  /** The pods of these sets, and those that the group's deleted sets have left behind. */
  Optional<List<PodSnapshot>> pods(GroupId id, List<GuardedSet> members) {
    if (id.isStack()) {
      return Optional.of(
          ingesters.in(id.namespace()).stream()
              .flatMap(Optional::stream)
              .filter(found -> found.stack().equals(id))
              .map(Ingester::pod)
              .toList());
    }
    Set<String> names = new HashSet<>(ledger(id).knownSets());
    names.removeIf(name -> sets.get(id.namespace(), name).isPresent());
    members.forEach(set -> names.add(set.name()));
    return otherPods.of(id.namespace(), names);
  }

  private synchronized void watchPods(String namespace) {
    if (isGuarded(namespace) && setsIn(namespace).anyMatch(set -> !set.group().isStack())) {
      otherPods.watch(namespace);
      zoneBudgets.watch(namespace);
    } else {
      otherPods.stop(namespace);
      zoneBudgets.stop(namespace);
    }
  }

  List<GuardedSet> members(GroupId id) {
    return setsIn(id.namespace()).filter(set -> set.group().equals(id)).toList();
  }

  private Stream<GuardedSet> setsIn(String namespace) {
    return sets.in(namespace).stream().flatMap(Optional::stream);
  }

  private <V> void notifyOnChange(Cache<Optional<V>> cache, Function<V, GroupId> group) {
    cache.onChange(
        (key, before, after) ->
            Stream.of(before, after)
                .filter(Objects::nonNull)
                .flatMap(Optional::stream)
                .map(group)
                .distinct()
                .forEach(this::notifyOf));
  }

  private void notifyOfPod(String namespace, PodName pod) {
    sets.get(namespace, pod.set())
        .ifPresentOrElse(
            set -> groupIn(set).filter(id -> !id.isStack()).ifPresent(this::notifyOf),
            () -> notifyOfAllIn(namespace));
  }

  private void notifyOfAllIn(String namespace) {
    setsIn(namespace).map(GuardedSet::group).distinct().forEach(this::notifyOf);
  }

  void notifyOf(GroupId id) {
    listeners.forEach(listener -> listener.accept(id));
  }

  @SuppressWarnings("NullableOptional") // A cache's listener gets null for no object at all.
  private static Optional<GroupId> groupIn(@Nullable Optional<GuardedSet> value) {
    return value == null ? Optional.empty() : value.map(GuardedSet::group);
  }

  private static boolean optsIn(Optional<Map<String, String>> labels) {
    return Keys.ENABLED.equals(labels.orElse(Map.of()).get(Keys.NAMESPACE_GUARD));
  }

  private static Optional<Ingester> ingester(ObjectNode object) {
    String stack = object.at("/metadata/labels").path(Keys.INSTANCE).asText();
    return Snapshots.pod(object)
        .map(pod -> new Ingester(GroupId.stack(Key.of(object).namespace(), stack), pod));
  }
}
