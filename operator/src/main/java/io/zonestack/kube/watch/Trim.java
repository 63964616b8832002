package io.zonestack.kube.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.kube.Json;
import java.util.Map;
import java.util.function.Predicate;

/** Cuts objects down to what the operator reads. Each method changes the tree that it is given. */
public final class Trim {
  private Trim() {}

  /** Drops the managed fields and kubectl's last-applied-configuration annotation. */
  public static ObjectNode metadata(ObjectNode object) {
    if (object.path("metadata") instanceof ObjectNode metadata) {
      metadata.remove("managedFields");
      if (metadata.path("annotations") instanceof ObjectNode annotations) {
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
      }
    }
    return object;
  }

  public static Map<String, String> labels(ObjectNode object) {
    return Json.strings(object.path("metadata").path("labels"));
  }

  /**
   * Keeps metadata, status, the node, container names and ports, PVCs and the zone gate's mount.
   */
  public static Pod pod(ObjectNode pod) {
    podSpec(pod.path("spec"));
    for (JsonNode status : pod.path("status").path("containerStatuses")) {
      ((ObjectNode) status)
          .retain("name", "image", "ready", "started", "restartCount", "state", "lastState");
    }
    return Json.as(metadata(pod), Pod.class);
  }

  /** Keeps everything but the pod template's spec, which is cut like a pod's. */
  public static <T> T workload(ObjectNode workload, Class<T> type) {
    podSpec(workload.path("spec").path("template").path("spec"));
    return Json.as(metadata(workload), type);
  }

  private static void podSpec(JsonNode node) {
    if (!(node instanceof ObjectNode spec)) {
      return;
    }
    spec.retain("nodeName", "containers", "volumes", "terminationGracePeriodSeconds");
    for (JsonNode container : spec.path("containers")) {
      ((ObjectNode) container).retain("name", "image", "ports", "volumeMounts");
      keepOnly(container.path("volumeMounts"), mount -> mount.has("subPathExpr"));
    }
    keepOnly(
        spec.path("volumes"),
        volume -> volume.has("persistentVolumeClaim") || volume.has("configMap"));
  }

  private static void keepOnly(JsonNode list, Predicate<JsonNode> wanted) {
    if (list instanceof ArrayNode array) {
      array.removeIf(wanted.negate());
    }
  }
}
