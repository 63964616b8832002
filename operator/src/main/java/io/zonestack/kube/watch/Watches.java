package io.zonestack.kube.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.MonotonicClock;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;

/** Opens caches within the operator's scope, and knows the health of all of them. */
public final class Watches implements AutoCloseable {
  private final Rest rest;
  private final Scope scope;
  private final Duration period;
  private final MonotonicClock monotonic;
  private final List<Reflector> reflectors = new CopyOnWriteArrayList<>();

  /** A watch that the server has not ended within {@code period} counts as stalled. */
  public Watches(Rest rest, Scope scope, Duration period, MonotonicClock monotonic) {
    this.rest = rest;
    this.scope = scope;
    this.period = period;
    this.monotonic = monotonic;
  }

  public Duration period() {
    return period;
  }

  /**
   * Starts a cache and returns at once. {@code reduce} may change the tree that it is given.
   * Listeners hear only of values that differ by {@code equals}, so keep no more than is needed.
   */
  public <V> Cache<V> open(ListSelector selector, Function<ObjectNode, V> reduce) {
    Cache<V> cache = new Cache<>(reduce);
    for (String namespace : namespacesOf(selector)) {
      cache.reflectors().add(new Reflector(rest, selector, namespace, cache, period, monotonic));
    }
    reflectors.removeIf(Reflector::isClosed);
    reflectors.addAll(cache.reflectors());
    cache.reflectors().forEach(Reflector::start);
    return cache;
  }

  /** Names the watches that have not listed their objects yet. */
  public List<String> unsynced() {
    return describe(reflector -> !reflector.isClosed() && !reflector.synced().isDone());
  }

  /** Names the watches that get no answer at all, not even an error. Liveness fails on these. */
  public List<String> silent() {
    return describe(Reflector::isSilent);
  }

  @Override
  public void close() {
    reflectors.forEach(Reflector::close);
  }

  private List<String> describe(Predicate<Reflector> test) {
    return reflectors.stream().filter(test).map(Reflector::toString).toList();
  }

  private Set<String> namespacesOf(ListSelector selector) {
    String only = selector.namespace();
    if (only != null) {
      return Set.of(only);
    }
    return selector.kind().namespaced() && !scope.isClusterWide() ? scope.watched() : Set.of("");
  }
}
