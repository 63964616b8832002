package io.zonestack.gateway.proxy;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where to send a request for one component. The Service comes first, because it prefers
 * the gateway's zone. But it keeps sending to a dead pod until Kubernetes notices, which can take a
 * minute. So while any pod is dead, requests go straight to the others.
 */
final class Addresses {
  private @Nullable String service;
  private List<String> pods = List.of();
  private final Set<String> dead = new HashSet<>();
  private int turn;

  void setService(String address) {
    service = address;
  }

  void setPods(List<String> addresses) {
    pods = addresses;
    dead.retainAll(addresses);
  }

  List<String> pods() {
    return pods;
  }

  int deadPods() {
    return dead.size();
  }

  /**
   * Records a probe, and returns the addresses whose waiting requests are better sent elsewhere.
   */
  List<String> probed(String pod, boolean alive) {
    if (alive) {
      dead.remove(pod);
      return List.of();
    }
    boolean died = pods.contains(pod) && dead.add(pod);
    return died && dead.size() < pods.size()
        ? Stream.concat(Stream.of(pod), Stream.ofNullable(service)).toList()
        : List.of();
  }

  /** The address for a request that has already failed at the given ones; null if none is known. */
  @Nullable String choose(List<String> failed) {
    if (service != null && dead.isEmpty() && failed.isEmpty()) {
      return service;
    }
    List<String> alive =
        pods.stream().filter(pod -> !dead.contains(pod) && !failed.contains(pod)).toList();
    return alive.isEmpty() ? service : alive.get(Math.floorMod(turn++, alive.size()));
  }
}
