package io.zonestack.guard.downscale.tracker;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.kube.Rest;
import java.time.Duration;

/** Opens the tracker that a URL names. A cloud SDK's classes load only if the URL chooses it. */
public final class ZoneTrackers {
  /** The URL of the default store: a ConfigMap in each namespace. */
  public static final String DEFAULT = "configmap";

  private static final String ROLLOUT_OPERATOR_CONFIG_MAP = "rollout-operator-zone-tracker";

  /** Leaves a webhook, which has ten seconds, the time to answer. */
  private static final Duration TIMEOUT = Duration.ofSeconds(4);

  private ZoneTrackers() {}

  /**
   * Checks the URL and prepares its client, without a network call.
   *
   * @throws IllegalArgumentException with a message for the user, when the URL is bad
   */
  public static ZoneTracker open(String url, KubernetesClient client) {
    return on(store(url, client), client, TIMEOUT);
  }

  /** Throws as {@link #open} does if the URL is bad, but makes no client. */
  public static void check(String url) {
    TrackerUrl parsed = TrackerUrl.parse(url);
    if (parsed.scheme() == TrackerUrl.Scheme.S3) {
      S3Bucket.region(parsed, System.getenv());
    }
  }

  static Store store(String url, KubernetesClient client) {
    TrackerUrl parsed = TrackerUrl.parse(url);
    return switch (parsed.scheme()) {
      case CONFIG_MAP -> new ConfigMapStore(new Rest(client), parsed.name());
      case S3 -> new ObjectStore(parsed, S3Bucket.open(parsed, System.getenv(), TIMEOUT));
      case GCS -> new ObjectStore(parsed, GcsBucket.open(parsed, TIMEOUT));
      case AZURE -> new ObjectStore(parsed, AzureBucket.open(parsed, System.getenv(), TIMEOUT));
    };
  }

  static ZoneTracker on(Store store, KubernetesClient client, Duration timeout) {
    return new StoredTracker(
        store, new ConfigMapStore(new Rest(client), ROLLOUT_OPERATOR_CONFIG_MAP), timeout);
  }
}
