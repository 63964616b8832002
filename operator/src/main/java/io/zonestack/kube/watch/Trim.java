package io.zonestack.kube.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.kube.Json;
import io.zonestack.kube.Unread;
import java.util.Map;

/** Reduces objects for caches, by {@link Unread}. Each method changes the tree that it is given. */
public final class Trim {
  private Trim() {}

  /** Drops the managed fields, and the annotations that the operator does not read. */
  public static ObjectNode metadata(ObjectNode object) {
    return Unread.dropFromMetadata(object);
  }

  public static Map<String, String> labels(ObjectNode object) {
    return Json.strings(object.path("metadata").path("labels"));
  }

  public static Pod pod(ObjectNode pod) {
    return Json.as(Unread.dropFromPod(pod), Pod.class);
  }

  /** Cuts the metadata as {@link #metadata} does, and the pod template like a pod. */
  public static <T> T workload(ObjectNode workload, Class<T> type) {
    if (workload.at("/spec/template") instanceof ObjectNode template) {
      Unread.dropFromPod(template);
    }
    return Json.as(metadata(workload), type);
  }
}
