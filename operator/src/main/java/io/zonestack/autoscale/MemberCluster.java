package io.zonestack.autoscale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.autoscale.remote.Kubeconfig;
import io.zonestack.autoscale.remote.RefusedException;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cluster in which one ZoneAutoscaler has members. */
sealed interface MemberCluster extends AutoCloseable {
  Map<Member, View> look(MemberList roster, Duration maxAge);

  void send(Map<Member, List<Change>> changes);

  void forgive();

  @Override
  default void close() {}

  /** The operator's own cluster. */
  record Local(Rest rest, MemberClusterWorker link) implements MemberCluster {
    @Override
    public Map<Member, View> look(MemberList roster, Duration maxAge) {
      return link.look(rest, roster, maxAge);
    }

    @Override
    public void send(Map<Member, List<Change>> changes) {
      link.send(rest, changes);
    }

    @Override
    public void forgive() {
      link.forgive();
    }
  }

  /** Another cluster. Its Secret is read at each look, so new credentials apply at once. */
  final class Remote implements MemberCluster {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Rest home;
    private final Key secret;
    private final AllowedServers allowed;
    private final Supplier<MemberClusterWorker> links;
    private @Nullable Connection connection;

    private record Connection(
        Kubeconfig config, KubernetesClient client, MemberClusterWorker link) {
      Rest rest() {
        return new Rest(client).within(TIMEOUT);
      }
    }

    Remote(Rest home, Key secret, AllowedServers allowed, Supplier<MemberClusterWorker> links) {
      this.home = home;
      this.secret = secret;
      this.allowed = allowed;
      this.links = links;
    }

    @Override
    public Map<Member, View> look(MemberList roster, Duration maxAge) {
      Optional<ObjectNode> found = home.get(Kind.SECRET, secret);
      if (found.isEmpty()) {
        return withoutSecret(roster, maxAge);
      }
      try {
        Kubeconfig config = Kubeconfig.from(found.get(), allowed);
        Connection current = connection;
        if (current == null || !current.config().equals(config)) {
          close();
          current = new Connection(config, config.connect(), links.get());
          connection = current;
        }
        return current.link().look(current.rest(), roster, maxAge);
      } catch (RefusedException e) {
        Verdict why = Verdict.failed(e.reason(), String.valueOf(e.getMessage()));
        return blind(roster, new Unreachable(why.about("Secret " + secret.name()), false));
      }
    }

    /**
     * A Secret is often deleted together with its ZoneAutoscaler, so an open connection may finish
     * the cleaning up. Nothing else is done without the Secret.
     */
    private Map<Member, View> withoutSecret(MemberList roster, Duration maxAge) {
      String message = "Secret " + secret.name() + " does not exist; create it with a kubeconfig";
      Unreachable missing = new Unreachable(Verdict.waiting("SecretNotFound", message), true);
      if (connection == null || !roster.staying().isEmpty()) {
        return blind(roster, missing);
      }
      Map<Member, View> views = connection.link().look(connection.rest(), roster, maxAge);
      views.replaceAll(
          (member, view) ->
              view.sighting() instanceof Unreachable || view.rejection() != null
                  ? new View(missing, false, null)
                  : view);
      return views;
    }

    private static Map<Member, View> blind(MemberList roster, Unreachable why) {
      Map<Member, View> views = new HashMap<>();
      roster.all().forEach(member -> views.put(member, new View(why, false, null)));
      return views;
    }

    @Override
    public void send(Map<Member, List<Change>> changes) {
      if (connection != null) {
        connection.link().send(connection.rest(), changes);
      }
    }

    @Override
    public void forgive() {
      if (connection != null) {
        connection.link().forgive();
      }
    }

    @Override
    public void close() {
      if (connection != null) {
        connection.client().close();
        connection = null;
      }
    }
  }
}
