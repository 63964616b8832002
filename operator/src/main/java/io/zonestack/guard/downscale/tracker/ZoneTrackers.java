package io.zonestack.guard.downscale.tracker;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.InstantSource;

/** Opens the tracker that a URL names. A cloud SDK's classes load only if the URL chooses it. */
public final class ZoneTrackers {
  /** The URL of the default store: a ConfigMap in each namespace. */
  public static final String DEFAULT = "configmap";

  private static final String ROLLOUT_OPERATOR_CONFIG_MAP = "rollout-operator-zone-tracker";

  /**
   * The deadline of one read or write. It leaves most of the downscale webhook's 20 s for others.
   */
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

  static TrackerStore store(String url, KubernetesClient client) {
    TrackerUrl parsed = TrackerUrl.parse(url);
    return switch (parsed.scheme()) {
      case CONFIG_MAP -> new ConfigMapStore(client, parsed.name());
      case S3 -> new BucketStore(parsed, S3Bucket.open(parsed, System.getenv(), TIMEOUT));
      case GCS -> new BucketStore(parsed, GcsBucket.open(parsed, TIMEOUT));
      case AZURE -> new BucketStore(parsed, AzureBucket.open(parsed, System.getenv(), TIMEOUT));
    };
  }

  static ZoneTracker on(TrackerStore store, KubernetesClient client, Duration timeout) {
    TrackerStore inherited = new ConfigMapStore(client, ROLLOUT_OPERATOR_CONFIG_MAP);
    return new ZoneTracker(store, inherited, timeout, InstantSource.system());
  }
}
