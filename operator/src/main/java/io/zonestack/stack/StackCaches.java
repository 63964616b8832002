package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.kube.watch.Watches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Everything that stacks own, cached as slimly as its use allows. */
final class StackCaches {
  private final Map<Kind, Cache<ResourceFingerprint>> stamps = new HashMap<>();
  private final Cache<StatefulSet> sets;
  private final Cache<Deployment> deployments;
  private final Cache<Pod> pods;
  private final Cache<PersistentVolumeClaim> claims;

  StackCaches(OperatorContext context) {
    Watches watches = context.watches();
    sets = context.statefulSets();
    pods = context.pods();
    deployments =
        watches.open(
            ListSelector.ours(Kind.DEPLOYMENT), object -> Trim.workload(object, Deployment.class));
    claims = watches.open(ListSelector.ours(Kind.CLAIM), PersistentVolumeClaim.class);
    for (Kind kind : Ref.KINDS) {
      if (!kind.equals(Kind.STATEFUL_SET) && !kind.equals(Kind.DEPLOYMENT)) {
        stamps.put(
            kind,
            watches.open(
                ListSelector.ours(kind).metadataOnly(), object -> ResourceFingerprint.of(object)));
      }
    }
  }

  List<Cache<?>> all() {
    List<Cache<?>> all = new ArrayList<>(stamps.values());
    all.addAll(List.of(sets, deployments, pods, claims));
    return all;
  }

  /** Tells of the stack of each object that changes. */
  void onChange(Consumer<Key> listener) {
    stamps.values().forEach(cache -> follow(cache, ResourceFingerprint::stack, listener));
    Stream.of(sets, deployments, pods, claims)
        .forEach(cache -> follow(cache, StackCaches::stackOf, listener));
  }

  ObservedState of(Key stack) {
    Map<Ref, ResourceFingerprint> objects = new HashMap<>();
    stamps.forEach(
        (kind, cache) ->
            cache
                .byName(stack.namespace())
                .forEach(
                    (name, stamp) -> {
                      if (stamp.stack().equals(stack.name())) {
                        objects.put(new Ref(kind, name), stamp);
                      }
                    }));
    ObservedState inventory =
        new ObservedState(
            objects, of(sets, stack), of(deployments, stack), of(pods, stack), of(claims, stack));
    for (HasMetadata workload : inventory.workloads()) {
      Kind kind = workload instanceof StatefulSet ? Kind.STATEFUL_SET : Kind.DEPLOYMENT;
      objects.put(
          new Ref(kind, workload.getMetadata().getName()),
          ResourceFingerprint.of(workload.getMetadata()));
    }
    return inventory;
  }

  private static <T extends HasMetadata> List<T> of(Cache<T> cache, Key stack) {
    return cache.in(stack.namespace()).stream()
        .filter(object -> stackOf(object).equals(stack.name()))
        .toList();
  }

  private static String stackOf(HasMetadata object) {
    return object.getMetadata().getLabels().getOrDefault(Keys.INSTANCE, "");
  }

  private static <V> void follow(
      Cache<V> cache, Function<? super V, String> stack, Consumer<Key> listener) {
    cache.onChange(
        (key, before, after) ->
            Stream.of(before, after)
                .filter(Objects::nonNull)
                .map(stack)
                .distinct()
                .forEach(name -> listener.accept(new Key(key.namespace(), name))));
  }
}
