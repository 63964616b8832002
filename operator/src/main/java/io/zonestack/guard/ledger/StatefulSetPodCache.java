package io.zonestack.guard.ledger;

import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Watches;
import io.zonestack.topology.PodName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Caches the pods of all StatefulSets, but only in the namespaces that need it. Calls that start or
 * stop a watch must not overlap.
 */
final class StatefulSetPodCache {
  private final Watches watches;
  private final BiConsumer<String, PodName> changed;
  private final Consumer<String> listed;
  private final Map<String, Cache<Optional<PodSnapshot>>> caches = new ConcurrentHashMap<>();

  /**
   * Watches nothing yet.
   *
   * @param changed is called with the namespace and name of each pod that changes
   * @param listed is called with a namespace once its pods have been listed
   */
  StatefulSetPodCache(
      Watches watches, BiConsumer<String, PodName> changed, Consumer<String> listed) {
    this.watches = watches;
    this.changed = changed;
    this.listed = listed;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Telling only queues work, and cannot fail.
  void watch(String namespace) {
    if (caches.containsKey(namespace)) {
      return;
    }
    Cache<Optional<PodSnapshot>> pods =
        watches.open(
            ListSelector.of(Kind.POD).in(namespace).labelled(GroupReader.SET_POD), Snapshots::pod);
    caches.put(namespace, pods);
    pods.onChange(
        (key, before, after) ->
            PodName.parse(key.name()).ifPresent(pod -> changed.accept(namespace, pod)));
    pods.synced().thenRun(() -> listed.accept(namespace));
  }

  void stop(String namespace) {
    Optional.ofNullable(caches.remove(namespace)).ifPresent(Cache::close);
  }

  /** Empty until the namespace is watched and its pods are listed. */
  Optional<List<PodSnapshot>> of(String namespace, Set<String> sets) {
    return Optional.ofNullable(caches.get(namespace))
        .filter(Cache::isSynced)
        .map(
            cache ->
                cache.list().stream()
                    .flatMap(Optional::stream)
                    .filter(pod -> sets.contains(pod.id().set()))
                    .toList());
  }
}
