package io.zonestack.autoscale;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.autoscale.remote.Kubeconfig;
import io.zonestack.autoscale.remote.KubeconfigException;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Clients;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The clusters in which one ZoneAutoscaler has members: the operator's own, and one for each
 * kubeconfig Secret. One reconcile at a time uses it, but any thread may close it.
 */
final class MemberClusters implements AutoCloseable {
  private static final Duration REMOTE_DEADLINE = Duration.ofSeconds(10);

  private record Remote(Kubeconfig config, KubernetesClient client, MemberClusterWorker worker) {}

  private final OperatorContext operator;
  private final AllowedServers allowed;
  private final Runnable reconcile;
  private final MemberClusterWorker local;
  private final Map<String, Remote> bySecret = new ConcurrentHashMap<>();
  private @Nullable Generation generation;

  MemberClusters(OperatorContext operator, AllowedServers allowed, Runnable reconcile) {
    this.operator = operator;
    this.allowed = allowed;
    this.reconcile = reconcile;
    this.local = new MemberClusterWorker(operator, operator.leaderRest(), null, reconcile);
  }

  /** Reads all members, and disconnects from the clusters that have none left. */
  Map<Member, MemberSnapshot> read(ZoneAutoscaler resource, Duration maxAge) {
    MemberList members = MemberList.of(resource);
    Set<@Nullable String> secrets =
        members.all().stream().map(Member::clusterSecret).collect(toSet());
    bySecret.keySet().stream().filter(name -> !secrets.contains(name)).forEach(this::disconnect);
    ObjectMeta metadata = resource.getMetadata();
    Generation current = new Generation(metadata.getUid(), metadata.getGeneration());
    if (!current.equals(generation)) {
      generation = current;
      local.resetBackoff();
      bySecret.values().forEach(remote -> remote.worker().resetBackoff());
    }
    Map<Member, MemberSnapshot> snapshots = new HashMap<>();
    for (String secret : secrets) {
      MemberList there = members.in(secret);
      snapshots.putAll(secret == null ? local.read(there, maxAge) : read(secret, there, maxAge));
    }
    return snapshots;
  }

  /** Reads the members in another cluster. Its Secret is read each time, so edits apply at once. */
  private Map<Member, MemberSnapshot> read(String name, MemberList members, Duration maxAge) {
    String namespace = members.owner().namespace();
    Secret secret = operator.client().secrets().inNamespace(namespace).withName(name).get();
    if (secret == null) {
      return readWithoutSecret(name, members, maxAge);
    }
    try {
      return connect(name, Kubeconfig.from(secret, allowed)).worker().read(members, maxAge);
    } catch (KubeconfigException e) {
      Verdict why = Verdict.failed(e.reason(), String.valueOf(e.getMessage()));
      return members.mapEach(member -> unreachable(why.about("Secret " + name), false));
    }
  }

  void send(Map<Member, List<MemberWrite>> writes) {
    local.send(only(writes, null));
    bySecret.forEach((secret, remote) -> remote.worker().send(only(writes, secret)));
  }

  @Override
  public void close() {
    bySecret.keySet().forEach(this::disconnect);
  }

  /**
   * A Secret is often deleted together with its ZoneAutoscaler, so a connection that is still open
   * may finish cleaning up the members. Nothing else is done without the Secret.
   */
  private Map<Member, MemberSnapshot> readWithoutSecret(
      String name, MemberList members, Duration maxAge) {
    String message = "Secret " + name + " does not exist; create it with a kubeconfig";
    MemberSnapshot missing = unreachable(Verdict.waiting("SecretNotFound", message), true);
    Remote open = bySecret.get(name);
    if (open == null || !members.staying().isEmpty()) {
      return members.mapEach(member -> missing);
    }
    Map<Member, MemberSnapshot> snapshots = new HashMap<>(open.worker().read(members, maxAge));
    snapshots.replaceAll(
        (member, last) ->
            last.observation() instanceof Unreachable || last.rejection() != null ? missing : last);
    return snapshots;
  }

  private Remote connect(String secret, Kubeconfig config) throws KubeconfigException {
    Remote open = bySecret.get(secret);
    if (open == null || !open.config().equals(config)) {
      disconnect(secret);
      KubernetesClient client = config.connect();
      Rest rest = new Rest(Clients.within(client, REMOTE_DEADLINE)).within(REMOTE_DEADLINE);
      var worker = new MemberClusterWorker(operator, rest, Threads.WORKERS, reconcile);
      open = new Remote(config, client, worker);
      bySecret.put(secret, open);
    }
    return open;
  }

  private void disconnect(String secret) {
    Optional.ofNullable(bySecret.remove(secret)).ifPresent(remote -> remote.client().close());
  }

  private static MemberSnapshot unreachable(Verdict why, boolean secretGone) {
    return new MemberSnapshot(new Unreachable(why, secretGone), false, null);
  }

  private static <V> Map<Member, V> only(Map<Member, V> all, @Nullable String secret) {
    Map<Member, V> there = new LinkedHashMap<>(all);
    there.keySet().removeIf(member -> !Objects.equals(member.clusterSecret(), secret));
    return there;
  }
}
