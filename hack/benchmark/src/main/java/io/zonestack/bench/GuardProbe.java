package io.zonestack.bench;

import io.zonestack.api.Keys;
import io.zonestack.devcluster.DevCluster;
import java.util.Map;

/**
 * Tells when the API server is sure to call the guard webhooks. A stored configuration is no proof,
 * because the API server loads it a moment later. The proof is a refused dry run that scales down a
 * StatefulSet labelled {@code no-downscale}.
 */
final class GuardProbe {
  private static final ObjectKey CANARY = new ObjectKey("canary", "canary");

  private final AdminClient api;
  private boolean maybeAbsent = true;
  private long confirmedAt = System.nanoTime();

  GuardProbe(DevCluster cluster, AdminClient api) {
    this.api = api;
    cluster.createNamespace(CANARY.namespace(), Map.of(Keys.NAMESPACE_GUARD, Keys.ENABLED));
    api.post(
            Resource.STATEFUL_SET.path(CANARY.namespace()),
            Fixtures.statefulSet(CANARY, 1, Map.of("grafana.com/no-downscale", "true")))
        .orThrow();
  }

  synchronized boolean deleteConfiguration() {
    maybeAbsent = true;
    return api.delete(AdminClient.VALIDATING).isOk();
  }

  /** Whether the configuration has been in force ever since this {@link System#nanoTime}. */
  synchronized boolean inForceSince(long time) {
    return !maybeAbsent && confirmedAt - time < 0;
  }

  /** Notes when a deleted configuration is in force again, whether or not a replica answers. */
  synchronized void probe() {
    if (maybeAbsent
        && api.get(AdminClient.VALIDATING).isOk()
        && shrinkCanary().contains("webhook")) {
      maybeAbsent = false;
      confirmedAt = System.nanoTime();
    }
  }

  /** Whether a replica answers, with a certificate that the API server trusts. */
  boolean answers() {
    return shrinkCanary().contains("denied the request");
  }

  private String shrinkCanary() {
    String path = Resource.STATEFUL_SET.path(CANARY) + "/scale?dryRun=All";
    return api.patch(path, "{\"spec\":{\"replicas\":0}}").body();
  }
}
