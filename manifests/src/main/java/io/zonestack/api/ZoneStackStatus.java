package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator last saw of a stack. */
@Section
public record ZoneStackStatus(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("Ready, Progressing, Degraded, Warning, ZoneLost and StoreFailing.")
        @Nullable List<Condition> conditions,
    @JsonPropertyDescription("The pods of each component.")
        @Nullable List<ComponentStatus> components,
    @JsonPropertyDescription("The ingesters of each zone.") @Nullable List<ZoneStatus> zones,
    @JsonPropertyDescription("The Loki image in use.") @Nullable String image,
    @JsonPropertyDescription(
            "The operator's default image when the stack was first applied. It is used while the spec names none.")
        @Nullable String defaultImage,
    @JsonPropertyDescription(
            "The operator's default image, when the stack keeps another that it "
                + "resolved earlier.")
        @Nullable String newerImage,
    @JsonPropertyDescription("The settings in force that an edit may not freely change.")
        @Nullable Applied applied,
    @JsonPropertyDescription("The number of ingester pods, for the scale subresource.")
        @StatusReplicas
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer replicas,
    @JsonPropertyDescription("The label selector of the ingester pods, for the scale subresource.")
        @LabelSelector
        @Nullable String selector,
    @JsonPropertyDescription("The columns of kubectl get.") @Nullable Summary summary,
    @JsonPropertyDescription("The version of the pod templates that is in force.")
        @Min(1)
        @Max(1000)
        @Nullable Integer templateRevision,
    @JsonPropertyDescription(
            "The latest version of the pod templates, when the stack is on an older one. Set spec.templateRevision to take it.")
        @Min(1)
        @Max(1000)
        @Nullable Integer newerTemplateRevision,
    @JsonPropertyDescription(
            "The operator's --allowed-node-labels, if it limits them. zonestack diff reads it.")
        @Nullable List<String> allowedNodeLabels,
    @JsonPropertyDescription(
            "Whether the operator can read Loki's ring. Unset until it has tried, and while no ingester is ready.")
        @Nullable Boolean ringRead,
    @JsonPropertyDescription(
            "The pods and ring entries that are down, by their node or by Loki's ring.")
        @Nullable List<Fault> faults,
    @JsonPropertyDescription(
            "The ingesters that Loki's ring shows as ACTIVE although their pod has no living node.")
        @Nullable List<String> stillRunning,
    @JsonPropertyDescription(
            "The change of zones, or the recovery from a lost volume, that is under way.")
        @Nullable Transition transition,
    @JsonPropertyDescription(
            "Set while queries may miss lines that a removed ingester has flushed. It says until when.")
        @Nullable String unsynced,
    @JsonPropertyDescription(
            "Whether mutual TLS between the components is in force. It is used while the spec does not say.")
        @Nullable Boolean internalTLS,
    @JsonPropertyDescription(
            "The operator's own image, which the gateway runs unless the spec pins one. zonestack diff reads it.")
        @Nullable String defaultGatewayImage,
    @JsonPropertyDescription(
            "The operator's namespace, which the NetworkPolicies admit. zonestack diff reads it.")
        @Nullable String operatorNamespace) {

  /** The constructor of 0.1.0, which leaves the later fields unset. */
  public ZoneStackStatus(
      @Nullable Long observedGeneration,
      @Nullable List<Condition> conditions,
      @Nullable List<ComponentStatus> components,
      @Nullable List<ZoneStatus> zones,
      @Nullable String image,
      @Nullable String defaultImage,
      @Nullable String newerImage,
      @Nullable Applied applied,
      @Nullable Integer replicas,
      @Nullable String selector,
      @Nullable Summary summary) {
    this(
        observedGeneration,
        conditions,
        components,
        zones,
        image,
        defaultImage,
        newerImage,
        applied,
        replicas,
        selector,
        summary,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /** The pods of one component. */
  @Section
  public record ComponentStatus(
      @JsonPropertyDescription("The component, such as query-frontend.") @Required String name,
      @JsonPropertyDescription("Pods asked for.") @Min(0) @Max(Integer.MAX_VALUE) int desired,
      @JsonPropertyDescription("Pods that are ready.") @Min(0) @Max(Integer.MAX_VALUE) int ready,
      @JsonPropertyDescription("Pods that have the current template.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          int updated,
      @JsonPropertyDescription("The component's state in a few words.") @Nullable String state,
      @JsonPropertyDescription("The last change that the operator made to it.")
          @Nullable Change lastChange) {}

  /** A change to a component's workload. */
  @Section
  public record Change(
      @JsonPropertyDescription("The generation of the spec that was applied.")
          @Nullable Long generation,
      @JsonPropertyDescription("When it was applied, in RFC 3339.") @Nullable String time,
      @JsonPropertyDescription("What changed.") @Nullable String summary,
      @JsonPropertyDescription("Whether it restarts pods.") @Nullable Boolean restarts) {}

  /** The ingesters of one zone. */
  @Section
  public record ZoneStatus(
      @JsonPropertyDescription("The zone.") @Required String name,
      @JsonPropertyDescription("Ingesters asked for.") @Min(0) @Max(Integer.MAX_VALUE) int desired,
      @JsonPropertyDescription("Ingesters that are ready.") @Min(0) @Max(Integer.MAX_VALUE)
          int ready,
      @JsonPropertyDescription("Ingesters that have the current template.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          int updated) {}

  /** A pod that is down whatever its readiness says, or a ring entry that has outlived its pod. */
  @Section
  public record Fault(
      @JsonPropertyDescription("The pod, or the id of the ring entry.") @Required String name,
      @JsonPropertyDescription("The zone of a ring entry that has no pod. Unset for a pod.")
          @Nullable String zone,
      @JsonPropertyDescription("NodeLost, NotInRing, UnhealthyInRing or StaleRingEntry.") @Required
          String reason,
      @JsonPropertyDescription("What is wrong.") @Required String message) {
    public static final String NODE_LOST = "NodeLost";
    public static final String NOT_IN_RING = "NotInRing";
    public static final String UNHEALTHY_IN_RING = "UnhealthyInRing";
    public static final String STALE_RING_ENTRY = "StaleRingEntry";
  }

  /** How far a change of zones, or the recovery from a lost volume, has come. */
  @Section
  public record Transition(
      @JsonPropertyDescription(
              "Joining, Leaving or Stranded for zones; Flushing, Syncing or Recoverable for a lost volume.")
          @Required
          String phase,
      @JsonPropertyDescription("What it waits for.") @Required String message,
      @JsonPropertyDescription("What comes next, or what to do.") @Required String next,
      @JsonPropertyDescription("When the wait ends, in RFC 3339, if that is known.")
          @Nullable String until) {
    public static final String JOINING = "Joining";
    public static final String LEAVING = "Leaving";
    public static final String STRANDED = "Stranded";
    public static final String FLUSHING = "Flushing";
    public static final String SYNCING = "Syncing";
    public static final String RECOVERABLE = "Recoverable";
  }

  /** Short values for a table. */
  @Section
  public record Summary(
      @JsonPropertyDescription("The status of the Ready condition.") @Nullable String ready,
      @JsonPropertyDescription("The reason that best explains it.") @Nullable String reason,
      @JsonPropertyDescription("Ready and desired ingesters, such as 6/6.")
          @Nullable String ingesters,
      @JsonPropertyDescription("The number of zones that hold ingesters.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer zones) {}

  /** The settings in force. The operator compares a new spec with them to refuse unsafe edits. */
  @Section
  public record Applied(
      @JsonPropertyDescription("Spread for one ingester StatefulSet, Pinned for one in each zone.")
          @Nullable String layout,
      @JsonPropertyDescription("The node labels that make a zone.")
          @Nullable List<String> topologyKeys,
      @JsonPropertyDescription("The values that ingester StatefulSets are pinned to.")
          @Nullable List<String> zoneValues,
      @JsonPropertyDescription("The index schemas.") @Nullable List<Storage.Schema> schemas,
      @JsonPropertyDescription("The kind of object store.") @Nullable String storageType) {}
}
