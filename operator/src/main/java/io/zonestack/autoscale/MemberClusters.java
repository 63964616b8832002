package io.zonestack.autoscale;

import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.kube.Generation;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All the clusters of one ZoneAutoscaler, by the name of their Secret; the operator's own has none.
 * One reconcile at a time uses it, but any thread may close it.
 */
final class MemberClusters implements AutoCloseable {
  private final Function<Optional<String>, MemberCluster> open;
  private final Map<Optional<String>, MemberCluster> bySecret = new ConcurrentHashMap<>();
  private @Nullable Generation generation;

  MemberClusters(Function<Optional<String>, MemberCluster> open) {
    this.open = open;
  }

  /** Reads all members, and closes the clusters that have none left. */
  Map<Member, MemberSnapshot> read(Generation current, MemberList members, Duration maxAge) {
    Set<Optional<String>> secrets =
        members.all().stream().map(MemberClusters::secretOf).collect(Collectors.toSet());
    for (Optional<String> secret : Set.copyOf(bySecret.keySet())) {
      if (!secrets.contains(secret)) {
        Optional.ofNullable(bySecret.remove(secret)).ifPresent(MemberCluster::close);
      }
    }
    if (!current.equals(generation)) {
      generation = current;
      bySecret.values().forEach(MemberCluster::resetBackoff);
    }
    Map<Member, MemberSnapshot> snapshots = new HashMap<>();
    for (Optional<String> secret : secrets) {
      snapshots.putAll(
          bySecret.computeIfAbsent(secret, open).read(members.in(secret.orElse(null)), maxAge));
    }
    return snapshots;
  }

  void send(Map<Member, List<MemberWrite>> writes) {
    bySecret.forEach(
        (secret, cluster) -> {
          Map<Member, List<MemberWrite>> there = new LinkedHashMap<>(writes);
          there.keySet().removeIf(member -> !secretOf(member).equals(secret));
          cluster.send(there);
        });
  }

  @Override
  public void close() {
    bySecret.values().forEach(MemberCluster::close);
  }

  private static Optional<String> secretOf(Member member) {
    return Optional.ofNullable(member.clusterSecret());
  }
}
