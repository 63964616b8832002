package io.zonestack.component;

import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import org.jspecify.annotations.Nullable;

/**
 * Makes a mapper write the keys of rendered objects in the order of release 0.1.0, where fabric8
 * would sort them. The operator stores a digest of each object's JSON in the cluster, so another
 * order would make an upgrade write every object again. Keys that are not listed come last.
 */
public final class KeyOrder extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1L;

  @Override
  public String @Nullable [] findSerializationPropertyOrder(AnnotatedClass type) {
    String keys =
        switch (type.getRawType().getSimpleName()) {
          case "ObjectMeta" -> "name namespace labels annotations";
          case "ServiceSpec" -> "clusterIP publishNotReadyAddresses selector ports";
          case "PodDisruptionBudgetSpec" -> "maxUnavailable unhealthyPodEvictionPolicy selector";
          case "StatefulSetSpec" ->
              "replicas selector serviceName podManagementPolicy updateStrategy"
                  + " persistentVolumeClaimRetentionPolicy volumeClaimTemplates template";
          case "PersistentVolumeClaimSpec" -> "volumeMode accessModes storageClassName resources";
          case "PodSpec" ->
              "serviceAccountName automountServiceAccountToken enableServiceLinks"
                  + " terminationGracePeriodSeconds priorityClassName securityContext nodeSelector"
                  + " tolerations affinity topologySpreadConstraints containers volumes";
          case "PodSecurityContext" -> "runAsNonRoot runAsUser runAsGroup fsGroup";
          case "WeightedPodAffinityTerm" -> "weight";
          case "PodAffinityTerm" -> "topologyKey";
          case "TopologySpreadConstraint" ->
              "topologyKey maxSkew whenUnsatisfiable nodeTaintsPolicy matchLabelKeys";
          case "Container" ->
              "name image args env ports resources readinessProbe livenessProbe securityContext";
          case "Probe" -> "httpGet periodSeconds timeoutSeconds";
          case "SecurityContext" -> "allowPrivilegeEscalation readOnlyRootFilesystem";
          case "ContainerPort",
              "Volume",
              "VolumeMount",
              "ConfigMapVolumeSource",
              "SecretKeySelector" ->
              "name";
          case "SecretVolumeSource" -> "secretName";
          case "HorizontalPodAutoscalerSpec", "ZoneAutoscalerSpec" ->
              "minReplicas maxReplicas scaleTargetRef sharing members metrics behavior";
          default -> null;
        };
    return keys == null ? super.findSerializationPropertyOrder(type) : keys.split(" ");
  }
}
