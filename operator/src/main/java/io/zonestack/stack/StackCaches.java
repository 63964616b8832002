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
import io.zonestack.kube.controller.SdkCacheEventSource;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.kube.watch.Watches;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The caches of everything that stacks own. Most kinds are kept only as fingerprints. */
final class StackCaches {
  private final Map<Kind, Cache<ResourceFingerprint>> fingerprints = new HashMap<>();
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
    claims = context.claims();
    for (Kind kind : ResourceRef.KINDS) {
      if (!kind.equals(Kind.STATEFUL_SET) && !kind.equals(Kind.DEPLOYMENT)) {
        fingerprints.put(
            kind, watches.open(ListSelector.ours(kind).metadataOnly(), ResourceFingerprint::of));
      }
    }
  }

  Cache<Deployment> deployments() {
    return deployments;
  }

  List<Cache<?>> all() {
    List<Cache<?>> all = new ArrayList<>(fingerprints.values());
    all.addAll(List.of(sets, deployments, pods, claims));
    return all;
  }

  /** Has the event source reconcile the stack of each object that changes. */
  void feed(SdkCacheEventSource<?> source) {
    for (Cache<ResourceFingerprint> cache : fingerprints.values()) {
      source.watch(cache, (key, fingerprint) -> new Key(key.namespace(), fingerprint.stack()));
    }
    for (Cache<? extends HasMetadata> cache : List.of(sets, deployments, pods, claims)) {
      source.watch(cache, (key, object) -> new Key(key.namespace(), stackOf(object)));
    }
  }

  ObservedState observe(Key stack) {
    Map<ResourceRef, ResourceFingerprint> objects = new HashMap<>();
    for (Kind kind : fingerprints.keySet()) {
      Map<String, ResourceFingerprint> byName = fingerprints.get(kind).byName(stack.namespace());
      byName.forEach((name, fingerprint) -> objects.put(new ResourceRef(kind, name), fingerprint));
    }
    objects.values().removeIf(fingerprint -> !fingerprint.stack().equals(stack.name()));
    ObservedState observed =
        new ObservedState(
            objects, of(sets, stack), of(deployments, stack), of(pods, stack), of(claims, stack));
    for (HasMetadata workload : observed.workloads()) {
      Kind kind = workload instanceof StatefulSet ? Kind.STATEFUL_SET : Kind.DEPLOYMENT;
      objects.put(
          new ResourceRef(kind, workload.getMetadata().getName()),
          ResourceFingerprint.of(workload.getMetadata()));
    }
    return observed;
  }

  private static <T extends HasMetadata> List<T> of(Cache<T> cache, Key stack) {
    return cache.in(stack.namespace()).stream()
        .filter(object -> stackOf(object).equals(stack.name()))
        .toList();
  }

  private static String stackOf(HasMetadata object) {
    return object.getMetadata().getLabels().getOrDefault(Keys.INSTANCE, "");
  }
}
