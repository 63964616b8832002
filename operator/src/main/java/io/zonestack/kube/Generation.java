package io.zonestack.kube;

import com.fasterxml.jackson.databind.JsonNode;

/** An object's UID and {@code metadata.generation}, which together name one version of a spec. */
public record Generation(String uid, long number) {
  public static Generation of(JsonNode object) {
    JsonNode metadata = object.path("metadata");
    return new Generation(metadata.path("uid").asText(), metadata.path("generation").asLong());
  }
}
