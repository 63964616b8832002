package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;

/** An object's namespace and name. */
record ObjectKey(String namespace, String name) {
  static ObjectKey of(JsonNode object) {
    return new ObjectKey(
        object.at("/metadata/namespace").asText(), object.at("/metadata/name").asText());
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
