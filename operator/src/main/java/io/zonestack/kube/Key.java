package io.zonestack.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;

/** An object's namespace and name. The namespace of a cluster-scoped object is empty. */
public record Key(String namespace, String name) {
  public static Key of(HasMetadata object) {
    ObjectMeta metadata = object.getMetadata();
    return new Key(requireNonNullElse(metadata.getNamespace(), ""), metadata.getName());
  }

  public static Key of(JsonNode object) {
    JsonNode metadata = object.path("metadata");
    return new Key(metadata.path("namespace").asText(""), metadata.path("name").asText(""));
  }

  /** Returns new metadata with only this namespace and name. */
  public ObjectMeta metadata() {
    return new ObjectMetaBuilder().withNamespace(namespace).withName(name).build();
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
