package io.zonestack.release;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Records each pod that is deleted, and each moment when two zones of one stack are down. */
final class Departures implements ResourceEventHandler<Pod> {
  private final Map<String, String> namesByUid = new LinkedHashMap<>();
  private final Map<String, Map<String, String>> downZonesByStack = new HashMap<>();
  private final List<String> overlaps = new ArrayList<>();

  /** Watches every pod until the client is closed. */
  Departures(KubernetesClient client) {
    client.pods().inAnyNamespace().inform(this);
  }

  /** The zone of a pod's node, which the dev cluster names {@code node-ZONE-NUMBER}. */
  static String zoneOf(Pod pod) {
    return pod.getSpec().getNodeName().replaceAll("^node-|-\\d+$", "");
  }

  /** {@code namespace/name} for each deleted UID, so a pod that went twice is listed twice. */
  synchronized List<String> pods() {
    return List.copyOf(namesByUid.values());
  }

  synchronized List<String> overlaps() {
    return List.copyOf(overlaps);
  }

  @Override
  public synchronized void onAdd(Pod pod) {
    if (pod.isMarkedForDeletion()) {
      depart(pod);
    } else if (Readiness.isPodReady(pod)) {
      down(pod).remove(Cache.metaNamespaceKeyFunc(pod));
    }
  }

  @Override
  public void onUpdate(Pod before, Pod pod) {
    onAdd(pod);
  }

  /**
   * A rolled pod is down until its replacement is ready, and a scaled-away one until it is gone.
   */
  @Override
  public synchronized void onDelete(Pod pod, boolean finalStateUnknown) {
    depart(pod);
    if (!pod.getMetadata().getNamespace().equals(UpgradeCluster.ROLLING)) {
      down(pod).remove(Cache.metaNamespaceKeyFunc(pod));
    }
  }

  private void depart(Pod pod) {
    String name = Cache.metaNamespaceKeyFunc(pod);
    namesByUid.put(pod.getMetadata().getUid(), name);
    Map<String, String> down = down(pod);
    down.put(name, zoneOf(pod));
    if (Set.copyOf(down.values()).size() > 1) {
      overlaps.add(down.toString());
    }
  }

  /** The zone of each pod that is down in this pod's namespace, by the pod's name. */
  private Map<String, String> down(Pod pod) {
    return downZonesByStack.computeIfAbsent(
        pod.getMetadata().getNamespace(), it -> new HashMap<>());
  }
}
