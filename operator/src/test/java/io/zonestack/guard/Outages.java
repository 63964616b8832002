package io.zonestack.guard;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.zonestack.api.Keys;
import io.zonestack.testing.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Sees from a watch of its own which pods are down together. It knows nothing of the ledger. */
final class Outages implements AutoCloseable, ResourceEventHandler<Pod> {
  private final SharedIndexInformer<Pod> informer;
  private final boolean byAnnotation;
  private final Map<String, String> zones = new HashMap<>();
  private final Set<String> down = new TreeSet<>();
  private final List<String> order = new ArrayList<>();
  private final List<String> overlaps = new ArrayList<>();
  private int mostPods;
  private boolean deletedAreGone;

  private Outages(String namespace, String selector, boolean byAnnotation) {
    KubernetesClient client = TestCluster.get().client();
    this.byAnnotation = byAnnotation;
    informer = client.pods().inNamespace(namespace).withLabelSelector(selector).runnableInformer(0);
    informer.addEventHandler(this).run();
  }

  /** A stack's ingesters, each in the zone of its annotation. */
  static Outages ofIngesters(String namespace) {
    return new Outages(namespace, Keys.COMPONENT + "=ingester", true);
  }

  /** A rollout group, in which each set is a zone. */
  static Outages ofSets(String namespace) {
    return new Outages(namespace, "rollout-group", false);
  }

  /** For downscales, after which no pod comes back. */
  synchronized Outages untilDeleted() {
    deletedAreGone = true;
    return this;
  }

  /** The zones in the order in which they went down, without repeats in a row. */
  synchronized List<String> order() {
    return List.copyOf(order);
  }

  /** The pods that were down at each moment when they were of several zones. */
  synchronized List<String> overlaps() {
    return List.copyOf(overlaps);
  }

  synchronized int mostPods() {
    return mostPods;
  }

  @Override
  public void onAdd(Pod pod) {
    see(pod, Readiness.isPodReady(pod) && !pod.isMarkedForDeletion());
  }

  @Override
  public void onUpdate(Pod before, Pod pod) {
    onAdd(pod);
  }

  @Override
  public synchronized void onDelete(Pod pod, boolean unknown) {
    see(pod, deletedAreGone);
  }

  private synchronized void see(Pod pod, boolean up) {
    String name = pod.getMetadata().getName();
    String zone =
        byAnnotation
            ? pod.getMetadata().getAnnotations().get(Keys.ZONE)
            : pod.getMetadata().getLabels().get("name");
    if (zone != null) {
      zones.put(name, zone);
    }
    if (up) {
      down.remove(name);
    } else if (down.add(name)) {
      String known = zones.getOrDefault(name, name);
      if (order.isEmpty() || !order.get(order.size() - 1).equals(known)) {
        order.add(known);
      }
      mostPods = Math.max(mostPods, down.size());
      if (down.stream().map(other -> zones.getOrDefault(other, other)).distinct().count() > 1) {
        overlaps.add(down.toString());
      }
    }
  }

  @Override
  public void close() {
    informer.close();
  }
}
