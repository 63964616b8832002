package io.zonestack.gateway.proxy;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where to send a request for one component. The Service comes first, because it prefers
 * the gateway's zone. But it keeps sending to a dead pod until Kubernetes notices, which can take a
 * minute. So while any pod is dead, requests go straight to the ready ones.
 */
final class Addresses {
  /** What a pod's last probe showed. An unready pod is starting or stopping, and says so. */
  enum Health {
    READY,
    UNREADY,
    DEAD
  }

  private @Nullable String service;
  private final Map<String, Health> pods = new LinkedHashMap<>();
  private int turn;

  void setService(String address) {
    service = address;
  }

  /**
   * A new pod counts as unready until it is probed: the query frontends' name lists such pods too.
   */
  void setPods(List<String> addresses) {
    pods.keySet().retainAll(addresses);
    addresses.forEach(pod -> pods.putIfAbsent(pod, Health.UNREADY));
  }

  Set<String> pods() {
    return pods.keySet();
  }

  int deadPods() {
    return Collections.frequency(pods.values(), Health.DEAD);
  }

  /**
   * Records a probe, and returns the addresses whose waiting requests are better sent elsewhere.
   * The Service is one of them only if the pod died without warning.
   */
  List<String> probed(String pod, Health health) {
    Health before = pods.replace(pod, health);
    if (before == null || health != Health.DEAD || !pods.containsValue(Health.READY)) {
      return List.of();
    }
    return before == Health.READY && service != null ? List.of(pod, service) : List.of(pod);
  }

  /** The address for a request that has already failed at the given ones; null if none is known. */
  @Nullable String choose(List<String> failed) {
    if (service != null && failed.isEmpty() && !pods.containsValue(Health.DEAD)) {
      return service;
    }
    List<String> ready =
        pods().stream()
            .filter(pod -> pods.get(pod) == Health.READY && !failed.contains(pod))
            .toList();
    return ready.isEmpty() ? service : ready.get(Math.floorMod(turn++, ready.size()));
  }
}
