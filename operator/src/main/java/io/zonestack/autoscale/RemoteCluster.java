package io.zonestack.autoscale;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.autoscale.remote.Kubeconfig;
import io.zonestack.autoscale.remote.KubeconfigException;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Clients;
import io.zonestack.kube.Key;
import io.zonestack.kube.Rest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Another cluster. Its kubeconfig Secret is read every time, so new credentials apply at once. */
final class RemoteCluster implements MemberCluster {
  private static final Duration DEADLINE = Duration.ofSeconds(10);

  private record Connection(Kubeconfig config, KubernetesClient client, MemberCluster worker) {}

  private final KubernetesClient home;
  private final Key secret;
  private final AllowedServers allowed;
  private final Function<Rest, MemberCluster> newWorker;
  private volatile @Nullable Connection connection;

  RemoteCluster(
      KubernetesClient home,
      Key secret,
      AllowedServers allowed,
      Function<Rest, MemberCluster> newWorker) {
    this.home = home;
    this.secret = secret;
    this.allowed = allowed;
    this.newWorker = newWorker;
  }

  @Override
  public Map<Member, MemberSnapshot> read(MemberList members, Duration maxAge) {
    Secret found = home.secrets().inNamespace(secret.namespace()).withName(secret.name()).get();
    if (found == null) {
      return readWithoutSecret(members, maxAge);
    }
    try {
      return connect(Kubeconfig.from(found, allowed)).worker().read(members, maxAge);
    } catch (KubeconfigException e) {
      Verdict why =
          Verdict.failed(e.reason(), String.valueOf(e.getMessage()))
              .about("Secret " + secret.name());
      return members.mapEach(member -> new MemberSnapshot(new Unreachable(why, false)));
    }
  }

  @Override
  public void send(Map<Member, List<MemberWrite>> writes) {
    Optional.ofNullable(connection).ifPresent(open -> open.worker().send(writes));
  }

  @Override
  public void resetBackoff() {
    Optional.ofNullable(connection).ifPresent(open -> open.worker().resetBackoff());
  }

  @Override
  public void close() {
    Optional.ofNullable(connection).ifPresent(open -> open.client().close());
    connection = null;
  }

  private Connection connect(Kubeconfig config) throws KubeconfigException {
    Connection open = connection;
    if (open == null || !open.config().equals(config)) {
      close();
      KubernetesClient client = config.connect();
      Rest rest = new Rest(Clients.within(client, DEADLINE)).within(DEADLINE);
      open = new Connection(config, client, newWorker.apply(rest));
      connection = open;
    }
    return open;
  }

  /**
   * A Secret is often deleted together with its ZoneAutoscaler, so a connection that is still open
   * may finish cleaning up the members. Nothing else is done without the Secret.
   */
  private Map<Member, MemberSnapshot> readWithoutSecret(MemberList members, Duration maxAge) {
    String message = "Secret " + secret.name() + " does not exist; create it with a kubeconfig";
    MemberSnapshot missing =
        new MemberSnapshot(new Unreachable(Verdict.waiting("SecretNotFound", message), true));
    Connection open = connection;
    if (open == null || !members.staying().isEmpty()) {
      return members.mapEach(member -> missing);
    }
    Map<Member, MemberSnapshot> snapshots = new HashMap<>(open.worker().read(members, maxAge));
    snapshots.replaceAll(
        (member, snapshot) ->
            snapshot.observation() instanceof Unreachable || snapshot.rejection() != null
                ? missing
                : snapshot);
    return snapshots;
  }
}
