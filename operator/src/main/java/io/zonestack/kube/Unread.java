package io.zonestack.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Drops the parts of an object that the operator never reads. Each method changes the tree that it
 * is given, which must then not be written back with an update.
 */
public final class Unread {
  /**
   * The annotations that stay. Others can put 256 KiB of them on every object, so code that reads
   * another annotation from a cache, or from a list of pods or claims, must name it here.
   */
  private static final Pattern READ_ANNOTATIONS =
      Pattern.compile(
          String.join(
              "|",
              "zonestack\\.io/.*",
              "loki\\.grafana\\.com/.*",
              "admissions\\.enforcer/disabled",
              "deployment\\.kubernetes\\.io/revision",
              "volume\\.kubernetes\\.io/selected-node"));

  private Unread() {}

  /**
   * Reads an object or a watch event, from just after its opening brace, and skips the managed
   * fields. They are half of a pod's JSON, and as a tree they would be most of its memory.
   */
  public static ObjectNode readWithoutManagedFields(JsonParser parser) throws IOException {
    ObjectNode object = Json.object();
    for (String field; (field = parser.nextFieldName()) != null; ) {
      boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
      if (field.equals("managedFields")) {
        parser.skipChildren();
      } else if (isObject && (field.equals("object") || field.equals("metadata"))) {
        object.set(field, readWithoutManagedFields(parser));
      } else {
        object.set(field, Json.MAPPER.readTree(parser));
      }
    }
    return object;
  }

  /** Cuts pods and their claims, which can be many, and leaves other kinds whole. */
  static ObjectNode drop(Kind kind, ObjectNode object) {
    if (kind.equals(Kind.POD)) {
      return dropFromPod(object);
    }
    return kind.equals(Kind.PVC) ? dropFromMetadata(object) : object;
  }

  /** Drops the managed fields, and the annotations that the operator does not read. */
  public static ObjectNode dropFromMetadata(ObjectNode object) {
    if (object.path("metadata") instanceof ObjectNode metadata) {
      metadata.remove("managedFields");
      if (metadata.path("annotations") instanceof ObjectNode annotations) {
        annotations.properties().removeIf(a -> !READ_ANNOTATIONS.matcher(a.getKey()).matches());
      }
    }
    return object;
  }

  /**
   * Cuts a pod or a pod template. The labels and status stay, as do the node and its selector, the
   * account, container names and ports, PVCs, ConfigMaps and the zone gate's mount.
   */
  public static ObjectNode dropFromPod(ObjectNode pod) {
    if (pod.path("spec") instanceof ObjectNode spec) {
      spec.retain(
          "nodeName",
          "nodeSelector",
          "serviceAccountName",
          "containers",
          "volumes",
          "terminationGracePeriodSeconds");
      for (JsonNode container : spec.path("containers")) {
        ((ObjectNode) container).retain("name", "image", "ports", "volumeMounts");
        keepOnly(container.path("volumeMounts"), mount -> mount.has("subPathExpr"));
      }
      keepOnly(
          spec.path("volumes"),
          volume -> volume.has("persistentVolumeClaim") || volume.has("configMap"));
    }
    for (JsonNode status : pod.path("status").path("containerStatuses")) {
      ((ObjectNode) status)
          .retain("name", "image", "ready", "started", "restartCount", "state", "lastState");
    }
    return dropFromMetadata(pod);
  }

  private static void keepOnly(JsonNode list, Predicate<JsonNode> wanted) {
    if (list instanceof ArrayNode array) {
      array.removeIf(wanted.negate());
    }
  }
}
