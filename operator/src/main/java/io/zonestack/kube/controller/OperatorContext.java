package io.zonestack.kube.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.zonestack.api.Keys;
import io.zonestack.kube.Clients;
import io.zonestack.kube.Events;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Scope;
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

/** What the features of one replica share. Each shared cache opens when it is first asked for. */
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

  /** How one replica takes part. */
  public record Settings(Scope scope, String identity, Duration lease, Duration watchPeriod) {}

  public OperatorContext(
      KubernetesClient client, Settings settings, MeterRegistry metrics, Clock clock) {
    Rest rest = new Rest(client);
    this.client = client;
    this.scope = settings.scope();
    this.clock = clock;
    this.metrics = metrics;
    this.watches = new Watches(rest, scope, settings.watchPeriod());
    Key lease = new Key(scope.home(), Keys.MANAGER);
    this.leadership =
        new LeaderElection(rest, watches, lease, settings.identity(), settings.lease(), clock);
    this.leaderClient = Clients.fenced(client, leadership::isLeader);
    this.events = new Events(rest, clock);
    leadership.onChange(() -> queues.forEach(WorkQueue::dispatch));
  }

  /** For reads, and for the writes of webhooks, which every replica serves. */
  public KubernetesClient client() {
    return client;
  }

  /** For controllers: its writes fail from the moment that this replica's term ends. */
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
   * before then wait, so a feature adds keys from its listeners on every replica.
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
      String name, int workers, List<Cache<?>> needs, Consumer<K> handler, BooleanSupplier gate) {
    CompletableFuture<Void> synced =
        CompletableFuture.allOf(
            needs.stream().map(Cache::synced).toArray(CompletableFuture[]::new));
    Counter errors = errors(name);
    WorkQueue<K> queue =
        new WorkQueue<>(
            name,
            workers,
            handler,
            () -> synced.isDone() && gate.getAsBoolean(),
            errors::increment);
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

  /** Each node's labels, by name in the namespace "". */
  public Cache<Map<String, String>> nodes() {
    return shared(ListSelector.of(Kind.NODE).metadataOnly(), Trim::labels);
  }

  /** Each namespace's labels, by name in the namespace "". It is not narrowed to the scope. */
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

  @SuppressWarnings("unchecked") // Each source is opened in one place above, with one type.
  private <V> Cache<V> shared(ListSelector source, Function<ObjectNode, V> reduce) {
    return (Cache<V>) shared.computeIfAbsent(source, key -> watches.open(key, reduce));
  }

  @Override
  public void close() {
    queues.forEach(WorkQueue::close);
    watches.close();
    events.close();
  }
}
