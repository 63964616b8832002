package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings that every component has. */
public interface ComponentTemplate {
  @JsonPropertyDescription(
      "The number of pods; for ingesters, the total of all zones. Default, and "
          + "for 0: by size, or what autoscaling left if that is more.")
  @Min(0)
  @Max(10000)
  @Nullable Integer replicas();

  @JsonPropertyDescription("Requests and limits, merged by resource over the size's requests.")
  @Nullable ObjectNode resources();

  @JsonPropertyDescription("Labels that the pods' nodes must have.")
  @Nullable Map<String, String> nodeSelector();

  @JsonPropertyDescription("The pods' tolerations.")
  @Nullable ArrayNode tolerations();

  @JsonPropertyDescription(
      "Replaces the default, which prefers one pod of the component on each node.")
  @Nullable ObjectNode podAntiAffinity();

  @JsonPropertyDescription("More environment variables. The ones that zonestack sets are refused.")
  @Nullable ArrayNode env();

  @JsonPropertyDescription(
      "More pod labels. The ones that zonestack sets or selects by are refused.")
  @Nullable Map<String, String> podLabels();

  @JsonPropertyDescription("More pod annotations. The ones that zonestack sets are refused.")
  @Nullable Map<String, String> podAnnotations();

  @JsonPropertyDescription("The pods' priority class. Kubernetes' system- classes are refused.")
  @Nullable String priorityClassName();

  @JsonPropertyDescription(
      "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. "
          + "Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; "
          + "for the gateway 60.")
  @Min(1)
  @Max(86400)
  default @Nullable Integer terminationGracePeriodSeconds() {
    return null;
  }

  // The next five have no schema in the CRD, which would otherwise hold it once for each component.
  // The planner checks them against Kubernetes' types.

  @JsonPropertyDescription(
      "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed.")
  default @Nullable ObjectNode nodeAffinity() {
    return null;
  }

  @JsonPropertyDescription("As in a container. The variables that zonestack sets take precedence.")
  @Size(max = 32)
  default @Nullable List<ObjectNode> envFrom() {
    return null;
  }

  @JsonPropertyDescription(
      "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi.")
  @Size(max = 32)
  default @Nullable List<ObjectNode> volumes() {
    return null;
  }

  @JsonPropertyDescription("Mounts of those volumes in the component's own container.")
  @Size(max = 32)
  default @Nullable List<ObjectNode> volumeMounts() {
    return null;
  }

  @JsonPropertyDescription(
      "More containers, which start before the component's own and stop after it.")
  @Size(max = 8)
  default @Nullable List<ObjectNode> sidecars() {
    return null;
  }

  /** The autoscaling range, for a component that can have one. */
  default @Nullable Autoscaling autoscaling() {
    return null;
  }

  /** The size of each pod's volume, for a component that has one. */
  default @Nullable String storageSize() {
    return null;
  }
}
