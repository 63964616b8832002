package io.zonestack.plan;

import io.zonestack.api.ZoneStackSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The facts about a cluster that planning needs and a spec does not hold. Make one with {@link
 * #builder}, which keeps working as facts are added.
 *
 * @param defaultImage the image of a stack whose spec names none
 * @param assignsUserIds whether the platform chooses each pod's user, as OpenShift does
 * @param storage the storage Secret; without it, Loki reads the store's settings from variables
 * @param caDigest a digest of the CA bundle, so that a new bundle restarts the pods that read it
 * @param evictionGuard whether the eviction webhook is registered
 * @param autoscaled the replicas of the largest live workload of each component whose replicas an
 *     autoscaler has set
 * @param now the current time; without it, schema dates are not compared with today
 * @param defaultTemplateRevision the template revision of a stack whose spec names none
 * @param ingesterSets the names of the live ingester sets that may hold lines. Those that the spec
 *     no longer has are rendered as leaving.
 * @param gatewayImage the image of a gateway whose spec names none: the operator's own
 * @param openShift whether the cluster has Routes and a service CA; null if there is no cluster to
 *     ask
 * @param defaultInternalTls whether a stack whose spec does not say has internal TLS
 * @param internalCaDigest a digest of the internal CA bundle, so that a new bundle restarts Loki's
 *     pods
 * @param operatorWritesSecrets whether the operator issues the internal certificates, and copies
 *     the tenants' client IDs and CAs into one Secret
 * @param operatorNamespace the namespace from which the NetworkPolicies admit the operator
 * @param monitoringKinds whether the cluster has the Prometheus Operator's kinds
 * @param clusterProxy the proxy of an OpenShift cluster
 */
public record Environment(
    String defaultImage,
    boolean assignsUserIds,
    @Nullable StorageSecret storage,
    @Nullable String caDigest,
    boolean evictionGuard,
    Map<Component, Integer> autoscaled,
    @Nullable Instant now,
    int defaultTemplateRevision,
    List<String> ingesterSets,
    String gatewayImage,
    @Nullable Boolean openShift,
    boolean defaultInternalTls,
    @Nullable String internalCaDigest,
    boolean operatorWritesSecrets,
    String operatorNamespace,
    boolean monitoringKinds,
    ZoneStackSpec.@Nullable Proxy clusterProxy) {
  /** The Loki that this release is tested with. */
  public static final String DEFAULT_IMAGE = "docker.io/grafana/loki:3.7.6";

  /** The image of this release, which has the gateway. */
  public static final String DEFAULT_GATEWAY_IMAGE = "localhost/zonestack:0.2.0";

  /** The namespace that the operator is installed in unless another is chosen. */
  public static final String DEFAULT_OPERATOR_NAMESPACE = "zonestack-system";

  /** Copies the collections, so that the caller cannot change a plan through them. */
  public Environment {
    autoscaled = Map.copyOf(autoscaled);
    ingesterSets = List.copyOf(ingesterSets);
  }

  /** The constructor of 0.1.0. It takes revision 1, so that its callers' pods do not restart. */
  public Environment(
      String defaultImage,
      boolean assignsUserIds,
      @Nullable StorageSecret storage,
      @Nullable String caDigest,
      boolean evictionGuard,
      Map<Component, Integer> autoscaled,
      @Nullable Instant now) {
    this(
        defaultImage,
        assignsUserIds,
        storage,
        caDigest,
        evictionGuard,
        autoscaled,
        now,
        1,
        List.of(),
        DEFAULT_GATEWAY_IMAGE,
        null,
        false,
        null,
        false,
        DEFAULT_OPERATOR_NAMESPACE,
        true,
        null);
  }

  /** Starts from {@link #offline()}. */
  public static Builder builder() {
    return new Builder();
  }

  /** An environment with no cluster and no clock, and with the latest template revision. */
  public static Environment offline() {
    return builder().build();
  }

  /** An environment with no cluster, and with the latest template revision. */
  public static Environment offline(@Nullable Instant now) {
    return builder().now(now).build();
  }

  /** Builds an {@link Environment}. Each method sets the component of the same name. */
  public static final class Builder {
    private String defaultImage = DEFAULT_IMAGE;
    private boolean assignsUserIds;
    private @Nullable StorageSecret storage;
    private @Nullable String caDigest;
    private boolean evictionGuard;
    private Map<Component, Integer> autoscaled = Map.of();
    private @Nullable Instant now;
    private int defaultTemplateRevision = TemplateRevision.latest().number();

    private List<String> ingesterSets = List.of();

    private String gatewayImage = DEFAULT_GATEWAY_IMAGE;
    private @Nullable Boolean openShift;
    private boolean defaultInternalTls;
    private @Nullable String internalCaDigest;
    private boolean operatorWritesSecrets;
    private String operatorNamespace = DEFAULT_OPERATOR_NAMESPACE;
    private boolean monitoringKinds = true;
    private ZoneStackSpec.@Nullable Proxy clusterProxy;

    private Builder() {}

    public Builder defaultImage(String value) {
      defaultImage = value;
      return this;
    }

    public Builder assignsUserIds(boolean value) {
      assignsUserIds = value;
      return this;
    }

    public Builder storage(@Nullable StorageSecret value) {
      storage = value;
      return this;
    }

    public Builder caDigest(@Nullable String value) {
      caDigest = value;
      return this;
    }

    public Builder evictionGuard(boolean value) {
      evictionGuard = value;
      return this;
    }

    public Builder autoscaled(Map<Component, Integer> value) {
      autoscaled = value;
      return this;
    }

    public Builder now(@Nullable Instant value) {
      now = value;
      return this;
    }

    public Builder defaultTemplateRevision(int value) {
      defaultTemplateRevision = value;
      return this;
    }

    public Builder ingesterSets(List<String> value) {
      ingesterSets = value;
      return this;
    }

    public Builder gatewayImage(String value) {
      gatewayImage = value;
      return this;
    }

    public Builder openShift(@Nullable Boolean value) {
      openShift = value;
      return this;
    }

    public Builder defaultInternalTls(boolean value) {
      defaultInternalTls = value;
      return this;
    }

    public Builder internalCaDigest(@Nullable String value) {
      internalCaDigest = value;
      return this;
    }

    public Builder operatorWritesSecrets(boolean value) {
      operatorWritesSecrets = value;
      return this;
    }

    public Builder operatorNamespace(String value) {
      operatorNamespace = value;
      return this;
    }

    public Builder monitoringKinds(boolean value) {
      monitoringKinds = value;
      return this;
    }

    public Builder clusterProxy(ZoneStackSpec.@Nullable Proxy value) {
      clusterProxy = value;
      return this;
    }

    public Environment build() {
      return new Environment(
          defaultImage,
          assignsUserIds,
          storage,
          caDigest,
          evictionGuard,
          autoscaled,
          now,
          defaultTemplateRevision,
          ingesterSets,
          gatewayImage,
          openShift,
          defaultInternalTls,
          internalCaDigest,
          operatorWritesSecrets,
          operatorNamespace,
          monitoringKinds,
          clusterProxy);
    }
  }
}
