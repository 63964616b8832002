package io.zonestack.kube.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Key;
import io.zonestack.kube.ListSelector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The objects of a {@link ListSelector}, each reduced to the value that its reader needs. A cache
 * lags behind the server, so read live or write with a precondition where that matters.
 */
public final class Cache<V> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Cache.class);

  /** Hears of each value that changes. It runs on the watch's thread, so it must not block. */
  @FunctionalInterface
  public interface Listener<V> {
    void changed(Key key, @Nullable V before, @Nullable V after);
  }

  private final Map<String, Map<String, V>> byNamespace = new ConcurrentHashMap<>();
  private final List<Listener<V>> listeners = new CopyOnWriteArrayList<>();
  private final List<Reflector> reflectors = new CopyOnWriteArrayList<>();
  private final Function<ObjectNode, V> reduce;

  Cache(Function<ObjectNode, V> reduce) {
    this.reduce = reduce;
  }

  public Optional<V> get(Key key) {
    return Optional.ofNullable(byNamespace.getOrDefault(key.namespace(), Map.of()).get(key.name()));
  }

  public Optional<V> get(String namespace, String name) {
    return get(new Key(namespace, name));
  }

  /** A live view of one namespace's values by name. Cluster-scoped objects are in "". */
  public Map<String, V> byName(String namespace) {
    return Collections.unmodifiableMap(byNamespace.getOrDefault(namespace, Map.of()));
  }

  public List<V> in(String namespace) {
    return new ArrayList<>(byName(namespace).values());
  }

  public List<V> list() {
    return byNamespace.values().stream().flatMap(names -> names.values().stream()).toList();
  }

  public void forEach(BiConsumer<Key, V> action) {
    byNamespace.forEach(
        (namespace, names) ->
            names.forEach((name, value) -> action.accept(new Key(namespace, name), value)));
  }

  public Stream<Key> keys() {
    return namespaces().stream()
        .flatMap(in -> byName(in).keySet().stream().map(name -> new Key(in, name)));
  }

  /** The namespaces that hold at least one object. */
  public Set<String> namespaces() {
    return Set.copyOf(byNamespace.keySet());
  }

  /** Adds a listener, and first tells it of what is cached already as if it were new. */
  public synchronized void onChange(Listener<V> listener) {
    forEach((key, value) -> listener.changed(key, null, value));
    listeners.add(listener);
  }

  /** Completes once everything has been listed for the first time. */
  public CompletableFuture<Void> synced() {
    return CompletableFuture.allOf(
        reflectors.stream().map(Reflector::synced).toArray(CompletableFuture[]::new));
  }

  public boolean isSynced() {
    return reflectors.stream().allMatch(reflector -> reflector.synced().isDone());
  }

  /** Whether the cache is synced and none of its watches is known to be broken. */
  public boolean isFresh() {
    return reflectors.stream().allMatch(Reflector::isFresh);
  }

  @Override
  public void close() {
    reflectors.forEach(Reflector::close);
  }

  List<Reflector> reflectors() {
    return reflectors;
  }

  void put(ObjectNode object) {
    Key key = Key.of(object);
    try {
      store(key, reduce.apply(object));
    } catch (RuntimeException e) {
      // One unreadable object must not hold up the others. Only the exception's type is logged,
      // because its message may quote the object.
      LOG.warn("Ignoring {}, which cannot be read: {}", key, e.getClass().getSimpleName());
      remove(key);
    }
  }

  private synchronized void store(Key key, V value) {
    Map<String, V> names =
        byNamespace.computeIfAbsent(key.namespace(), unused -> new ConcurrentHashMap<>());
    V before = names.put(key.name(), value);
    if (!value.equals(before)) {
      notifyListeners(key, before, value);
    }
  }

  synchronized void remove(Key key) {
    Map<String, V> names = byNamespace.get(key.namespace());
    V before = names == null ? null : names.remove(key.name());
    if (names != null && before != null) {
      if (names.isEmpty()) {
        byNamespace.remove(key.namespace());
      }
      notifyListeners(key, before, null);
    }
  }

  /** Drops the objects that a complete list lacked. An empty namespace means all namespaces. */
  void retain(String namespace, Set<Key> listed) {
    keys()
        .filter(key -> namespace.isEmpty() || namespace.equals(key.namespace()))
        .filter(key -> !listed.contains(key))
        .forEach(this::remove);
  }

  private void notifyListeners(Key key, @Nullable V before, @Nullable V after) {
    for (Listener<V> listener : listeners) {
      try {
        listener.changed(key, before, after);
      } catch (RuntimeException e) {
        LOG.error("A listener failed on {}", key, e);
      }
    }
  }
}
