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
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All the clusters of one ZoneAutoscaler, by Secret. One reconcile at a time uses it. */
final class MemberClusters implements AutoCloseable {
  private final Function<Optional<String>, MemberCluster> open;
  private final Map<Optional<String>, MemberCluster> sites = new HashMap<>();
  private @Nullable Generation generation;

  MemberClusters(Function<Optional<String>, MemberCluster> open) {
    this.open = open;
  }

  Map<Member, View> look(Generation current, MemberList roster, Duration maxAge) {
    Set<Optional<String>> secrets =
        roster.all().stream().map(MemberClusters::secretOf).collect(Collectors.toSet());
    for (Optional<String> secret : Set.copyOf(sites.keySet())) {
      if (!secrets.contains(secret)) {
        Optional.ofNullable(sites.remove(secret)).ifPresent(MemberCluster::close);
      }
    }
    if (!current.equals(generation)) {
      generation = current;
      sites.values().forEach(MemberCluster::forgive);
    }
    Map<Member, View> views = new HashMap<>();
    for (Optional<String> secret : secrets) {
      views.putAll(
          sites.computeIfAbsent(secret, open).look(roster.in(secret.orElse(null)), maxAge));
    }
    return views;
  }

  void send(Map<Member, List<Change>> changes) {
    sites.forEach(
        (secret, site) -> {
          Map<Member, List<Change>> there = new LinkedHashMap<>(changes);
          there.keySet().removeIf(member -> !secretOf(member).equals(secret));
          site.send(there);
        });
  }

  @Override
  public void close() {
    sites.values().forEach(MemberCluster::close);
  }

  private static Optional<String> secretOf(Member member) {
    return Optional.ofNullable(member.clusterSecret());
  }
}
