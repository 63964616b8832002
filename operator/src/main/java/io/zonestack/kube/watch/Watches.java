package io.zonestack.kube.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.kube.ListSelector;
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
  private final List<Reflector> reflectors = new CopyOnWriteArrayList<>();

  /** A watch that the server has not ended within {@code period} is taken for stalled. */
  public Watches(Rest rest, Scope scope, Duration period) {
    this.rest = rest;
    this.scope = scope;
    this.period = period;
  }

  public Duration period() {
    return period;
  }

  /**
   * Starts a cache and returns at once. {@code reduce} may change the tree that it is given.
   * Listeners hear only of values that differ by {@code equals}, so keep no more than is needed.
   */
  public <V> Cache<V> open(ListSelector source, Function<ObjectNode, V> reduce) {
    Cache<V> cache = new Cache<>(reduce);
    for (String namespace : namespacesOf(source)) {
      cache.reflectors().add(new Reflector(rest, source, namespace, cache, period));
    }
    reflectors.removeIf(Reflector::isClosed);
    reflectors.addAll(cache.reflectors());
    cache.reflectors().forEach(Reflector::start);
    return cache;
  }

  /** A cache of whole model objects, but for their managed fields. */
  public <V> Cache<V> open(ListSelector source, Class<V> type) {
    return open(source, object -> Json.as(Trim.metadata(object), type));
  }

  /** The watches that have not listed their objects yet. */
  public List<String> unsynced() {
    return describe(reflector -> !reflector.isClosed() && !reflector.synced().isDone());
  }

  /** The watches that have stopped without an error. */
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

  private Set<String> namespacesOf(ListSelector source) {
    String only = source.namespace();
    if (only != null) {
      return Set.of(only);
    }
    return source.kind().namespaced() && !scope.isClusterWide() ? scope.watched() : Set.of("");
  }
}
