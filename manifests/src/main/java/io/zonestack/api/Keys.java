package io.zonestack.api;

import java.util.List;

/** The label, annotation and environment keys that zonestack reads and writes. */
public final class Keys {
  /** Pod label that opts a pod in to zone labelling, whatever its value. */
  public static final String ZONE_AWARE = "loki.grafana.com/zone-aware";

  /** Pod annotation with the node label keys that make up a zone, comma-separated, in order. */
  public static final String ZONE_LABELS = "loki.grafana.com/availability-zone-labels";

  /** Pod annotation with the node's values for those keys, joined by {@code _}. */
  public static final String ZONE = "loki.grafana.com/availability-zone";

  /** Environment variable that carries {@link #ZONE} into a container. */
  public static final String ZONE_ENV = "INSTANCE_AVAILABILITY_ZONE";

  /** Namespace label that registers the binding webhook before any zone-aware pod exists. */
  public static final String NAMESPACE_ZONE_AWARE = "zonestack.io/zone-aware";

  /** Namespace label that puts its {@code rollout-group} StatefulSets under the guards. */
  public static final String NAMESPACE_GUARD = "zonestack.io/guard";

  /** The value of the opt-in labels. */
  public static final String ENABLED = "enabled";

  public static final String NAME = "app.kubernetes.io/name";
  public static final String INSTANCE = "app.kubernetes.io/instance";
  public static final String COMPONENT = "app.kubernetes.io/component";
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  /**
   * The value of {@link #MANAGED_BY} on all of zonestack's objects and pods. It also names its
   * field manager.
   */
  public static final String MANAGER = "zonestack";

  /**
   * Annotation on a stack's ingester set: the replicas that the spec asks of it. The stack
   * controller never lowers an ingester set; the downscale controller brings it down to this.
   * Absent while the set is {@link #AUTOSCALED}.
   */
  public static final String DESIRED_REPLICAS = "zonestack.io/desired-replicas";

  /**
   * Annotation on a stack's workload: {@code true} from when autoscaling is turned on until the
   * spec names replicas in its place. The operator does not lower the replicas meanwhile.
   */
  public static final String AUTOSCALED = "zonestack.io/autoscaled";

  /** Annotation on a stack's ingester set: the stack's replication factor. */
  public static final String REPLICATION_FACTOR = "zonestack.io/replication-factor";

  /** Annotation on a stack's ingester set: pods of one zone that may be down, N or N%. */
  public static final String MAX_UNAVAILABLE = "zonestack.io/max-unavailable";

  /** Annotation on a stack's ingester set: {@code true} while its rollout is paused. */
  public static final String PAUSED = "zonestack.io/rollout-paused";

  /** Annotation on a stack's ingester set: a Go duration between two zones' downscales. */
  public static final String MIN_TIME_BETWEEN_DOWNSCALES =
      "zonestack.io/min-time-between-zone-downscales";

  /** Annotation on a StatefulSet whose template is unproven: only its dead pods are replaced. */
  public static final String AWAITS_CANARY = "zonestack.io/awaits-canary";

  /** Annotation on a stack: {@code true} applies its changes without waiting for the canary. */
  public static final String SKIP_CANARY = "zonestack.io/skip-canary";

  /** Pod annotation: the volume that the pod's spread was fitted to, or empty for a new one. */
  public static final String SPREAD_FITTED = "zonestack.io/spread-fitted";

  /** Annotation on a pinned ingester set: the entry of {@code values} that it is pinned to. */
  public static final String PINNED_TO = "zonestack.io/pinned-to";

  /**
   * Annotation on an ingester set that the spec no longer has: the names of the sets that stay,
   * comma-separated. It loses no ingester until those are whole.
   */
  public static final String REPLACED_BY = "zonestack.io/replaced-by";

  /**
   * Annotation on an ingester set: how often readers look for new index files, if not Loki's
   * default.
   */
  public static final String INDEX_RESYNC = "zonestack.io/index-resync";

  /** Annotation on an ingester set: how long a line can stay unflushed, if not Loki's default. */
  public static final String UNFLUSHED_FOR = "zonestack.io/unflushed-for";

  /** Pod annotation with a digest of the storage Secret, so that a rotation restarts the pod. */
  public static final String SECRET_DIGEST = "zonestack.io/secret-digest";

  /** Pod annotation with a digest of the store's CA bundle, so that a new one restarts the pod. */
  public static final String CA_DIGEST = "zonestack.io/ca-digest";

  /**
   * Annotation on each Loki pod that serves mutual TLS, and on no other. It holds a digest of the
   * CA bundle, which Loki reads only as it starts.
   */
  public static final String INTERNAL_CA_DIGEST = "zonestack.io/internal-ca-digest";

  /**
   * Annotation on an ingester pod that never exits by itself: the seconds that it needs to stop if
   * it is coming back. Rollouts and evictions give it these in place of its grace period.
   */
  public static final String RESTART_GRACE = "zonestack.io/restart-grace-seconds";

  /** Annotation on an autoscaler's target: the members that have a share. */
  public static final String AUTOSCALER_MEMBERS = "zonestack.io/autoscaler-members";

  /** Label on the pods that the gossip Service selects. */
  public static final String GOSSIP = "loki.grafana.com/gossip";

  /** The value of {@link #COMPONENT} on ingesters. */
  public static final String INGESTER = "ingester";

  /** The name of the container that runs Loki in a stack's pods. */
  public static final String LOKI_CONTAINER = "loki";

  /**
   * The name of the volume claim template of a stack's StatefulSets. A claim is named after it and
   * its pod.
   */
  public static final String DATA_VOLUME = "data";

  /** The name of that container's HTTP port, which serves Loki's API, probes and metrics. */
  public static final String HTTP_PORT_NAME = "metrics";

  private Keys() {}

  /** The value of {@link #ZONE} for a node's label values, in the order of the topology keys. */
  public static String zoneName(List<String> labelValues) {
    return String.join("_", labelValues);
  }
}
