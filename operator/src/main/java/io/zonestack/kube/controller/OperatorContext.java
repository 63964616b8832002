package io.zonestack.kube.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.zonestack.kube.Clients;
import io.zonestack.kube.Events;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.MonotonicClock;
import io.zonestack.kube.NodeStatus;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Scope;
import io.zonestack.kube.Threads;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.kube.watch.Watches;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the controllers and webhooks of one replica share. Each cache opens at its first use. */
public final class OperatorContext implements AutoCloseable {
  private final KubernetesClient client;
  private final KubernetesClient leaderClient;
  private final Scope scope;
  private final Clock clock;
  private final MeterRegistry metrics;
  private final Watches watches;
  private final LeaderElection leadership;
  private final Events events;
  private final List<WorkQueue<?>> queues = new CopyOnWriteArrayList<>();
  private final Map<ListSelector, Cache<?>> shared = new ConcurrentHashMap<>();

  /** A replica's namespaces, its name in the Lease, the Lease's duration and the watch timeout. */
  public record Settings(Scope scope, String identity, Duration lease, Duration watchPeriod) {}

  public OperatorContext(
      KubernetesClient client, Settings settings, MeterRegistry metrics, Clock clock) {
    this.client = client;
    this.scope = settings.scope();
    this.clock = clock;
    this.metrics = metrics;
    this.watches =
        new Watches(new Rest(client), scope, settings.watchPeriod(), MonotonicClock.SYSTEM);
    this.leadership = new LeaderElection(client, watches, settings, clock, MonotonicClock.SYSTEM);
    this.leaderClient = Clients.fenced(client, leadership::isLeader);
    this.events = new Events(client, clock);
    leadership.onChange(() -> queues.forEach(WorkQueue::dispatch));
  }

  /** The client for reads, and for the writes of webhooks, which every replica serves. */
  public KubernetesClient client() {
    return client;
  }

  /** The client for controllers. It refuses to write once this replica's term has ended. */
  public KubernetesClient leaderClient() {
    return leaderClient;
  }

  public Rest rest() {
    return new Rest(client);
  }

  public Rest leaderRest() {
    return new Rest(leaderClient);
  }

  public Scope scope() {
    return scope;
  }

  public Clock clock() {
    return clock;
  }

  public MeterRegistry metrics() {
    return metrics;
  }

  public Watches watches() {
    return watches;
  }

  public LeaderElection leadership() {
    return leadership;
  }

  public Events events() {
    return events;
  }

  /**
   * A queue that runs only while this replica leads and the given caches have synced. Keys added
   * before then wait, so a controller can add keys on every replica.
   */
  public <K> WorkQueue<K> leaderQueue(
      String name, int workers, List<Cache<?>> needs, Consumer<K> handler) {
    return queue(name, workers, needs, handler, leadership::isLeader);
  }

  /** A queue that runs on every replica, once the given caches have synced. */
  public <K> WorkQueue<K> queue(
      String name, int workers, List<Cache<?>> needs, Consumer<K> handler) {
    return queue(name, workers, needs, handler, () -> true);
  }

  private <K> WorkQueue<K> queue(
      String name, int workers, List<Cache<?>> needs, Consumer<K> handler, BooleanSupplier mayRun) {
    CompletableFuture<Void> synced =
        CompletableFuture.allOf(
            needs.stream().map(Cache::synced).toArray(CompletableFuture[]::new));
    Counter errors = errors(name);
    BooleanSupplier ready = () -> synced.isDone() && mayRun.getAsBoolean();
    var queue = new WorkQueue<K>(name, workers, handler, ready, errors::increment, Threads::after);
    queues.add(queue);
    var unused = synced.thenRun(queue::dispatch);
    return queue;
  }

  public Counter errors(String controller) {
    return Counter.builder("zonestack.reconcile.errors")
        .description("Reconciles that failed and were retried")
        .tag("controller", controller)
        .register(metrics);
  }

  /** Each node's labels. Nodes have no namespace, so look them up in "". */
  public Cache<Map<String, String>> nodes() {
    return shared(ListSelector.of(Kind.NODE).metadataOnly(), Trim::labels);
  }

  /** Whether each node is lost. Unlike {@link #nodes}, this watch has to fetch whole nodes. */
  public Cache<Boolean> lostNodes() {
    return shared(ListSelector.of(Kind.NODE), NodeStatus::isLost);
  }

  /** Whether a node is unreachable or deleted. Only a fresh cache can show that it is deleted. */
  public boolean isNodeLost(String node) {
    return lostNodes().get("", node).orElseGet(lostNodes()::isFresh);
  }

  /** The labels of every namespace, watched or not. Look them up in "". */
  public Cache<Map<String, String>> namespaces() {
    return shared(ListSelector.of(Kind.NAMESPACE).metadataOnly(), Trim::labels);
  }

  /** Each stack's UID and generation. */
  public Cache<Generation> stacks() {
    return shared(ListSelector.of(Kind.STACK).metadataOnly(), Generation::of);
  }

  /** The StatefulSets of stacks, cut down by {@link Trim#workload}. */
  public Cache<StatefulSet> statefulSets() {
    return shared(
        ListSelector.ours(Kind.STATEFUL_SET), set -> Trim.workload(set, StatefulSet.class));
  }

  /** The pods of stacks, cut down by {@link Trim#pod}. */
  public Cache<Pod> pods() {
    return shared(ListSelector.ours(Kind.POD), Trim::pod);
  }

  /** The PersistentVolumeClaims of stacks. */
  public Cache<PersistentVolumeClaim> claims() {
    return shared(
        ListSelector.ours(Kind.PVC),
        claim -> Json.as(Trim.metadata(claim), PersistentVolumeClaim.class));
  }

  @SuppressWarnings("unchecked") // Each selector is opened in one place above, with one type.
  private <V> Cache<V> shared(ListSelector selector, Function<ObjectNode, V> reduce) {
    return (Cache<V>) shared.computeIfAbsent(selector, key -> watches.open(key, reduce));
  }

  @Override
  public void close() {
    queues.forEach(WorkQueue::close);
    watches.close();
    events.close();
  }
}
