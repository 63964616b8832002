package io.zonestack.stack.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.watch.Trim;
import io.zonestack.render.Renderer;
import java.util.Map;
import java.util.Objects;

/**
 * Enough of an object to tell whose it is, and whether anything but its status has changed.
 *
 * @param version its generation, or its resource version if it has none
 * @param controller the UID of the owner that controls it, or empty
 * @param stack the name of the stack whose labels it has, or empty
 * @param metadataHash covers its labels and annotations, whose edits do not raise the generation
 */
public record ResourceFingerprint(
    String uid,
    String version,
    String controller,
    String stack,
    String component,
    boolean isMainConfig,
    boolean isBeingDeleted,
    int metadataHash) {

  /**
   * Whether the stack controls the object, or may adopt it: it has its labels and no controller.
   */
  public boolean belongsTo(StackDocument owner) {
    return controller.isEmpty() ? stack.equals(owner.key().name()) : controller.equals(owner.uid());
  }

  /** Whether it has the labels of a stack with another name. */
  public boolean isOfAnother(StackDocument than) {
    return !stack.isEmpty() && !stack.equals(than.key().name());
  }

  public static ResourceFingerprint of(ObjectNode object) {
    ObjectNode copy = Json.object().set("metadata", object.path("metadata").deepCopy());
    return of(Json.as(Trim.metadata(copy).path("metadata"), ObjectMeta.class));
  }

  public static ResourceFingerprint of(ObjectMeta metadata) {
    Map<String, String> labels = metadata.getLabels();
    return new ResourceFingerprint(
        metadata.getUid(),
        metadata.getGeneration() == null
            ? metadata.getResourceVersion()
            : metadata.getGeneration().toString(),
        metadata.getOwnerReferences().stream()
            .filter(owner -> Boolean.TRUE.equals(owner.getController()))
            .map(owner -> owner.getUid().intern())
            .findFirst()
            .orElse(""),
        Keys.MANAGER.equals(labels.get(Keys.MANAGED_BY))
            ? labels.getOrDefault(Keys.INSTANCE, "").intern()
            : "",
        labels.getOrDefault(Keys.COMPONENT, "").intern(),
        Renderer.MAIN_CONFIG.equals(labels.get(Renderer.CONFIG_LABEL)),
        metadata.getDeletionTimestamp() != null,
        Objects.hash(labels, metadata.getAnnotations()));
  }
}
