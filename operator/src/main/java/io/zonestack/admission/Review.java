package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.kube.Key;

/**
 * An admission request. Its caller is not authenticated unless client certificates are verified, so
 * nothing in it is evidence of what the cluster holds.
 */
public record Review(JsonNode request) {
  public Key key() {
    return new Key(request.path("namespace").asText(""), request.path("name").asText(""));
  }

  /** Returns the plural name of the resource, such as {@code statefulsets}. */
  public String resource() {
    return request.path("resource").path("resource").asText("");
  }

  /** Returns the subresource, such as {@code scale}, or "" for none. */
  public String subResource() {
    return request.path("subResource").asText("");
  }

  public JsonNode object() {
    return request.path("object");
  }

  public JsonNode oldObject() {
    return request.path("oldObject");
  }

  /** Also checks the Eviction's delete options, where a dry run of an eviction is flagged. */
  public boolean isDryRun() {
    return request.path("dryRun").asBoolean(false)
        || !object().path("deleteOptions").path("dryRun").isEmpty();
  }
}
