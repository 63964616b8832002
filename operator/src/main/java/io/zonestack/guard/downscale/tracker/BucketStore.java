package io.zonestack.guard.downscale.tracker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps one JSON object in a bucket for each namespace, with a member for each zone. */
record BucketStore(TrackerUrl url, Bucket bucket) implements TrackerStore {
  @Override
  public String where(String namespace) {
    return url.root() + "/" + url.object(namespace);
  }

  @Override
  public Page load(String namespace) throws IOException {
    Optional<Bucket.Blob> blob = bucket.get(url.object(namespace));
    ObjectNode seen =
        blob.isEmpty() ? Json.object() : parse(where(namespace), blob.get().content());
    Map<String, String> entries = new LinkedHashMap<>();
    seen.forEachEntry((key, value) -> entries.put(key, value.toString()));
    String version = blob.map(Bucket.Blob::version).orElse(null);
    return new Page(
        entries,
        (key, json) -> {
          JsonNode next = seen.deepCopy().set(key, EntryFormat.JSON.readTree(json));
          return bucket.put(url.object(namespace), next.toPrettyString() + "\n", version);
        });
  }

  private static ObjectNode parse(String where, byte[] content) {
    if (content.length > Bucket.MOST_BYTES) {
      throw EntryFormat.corrupt(where, "it is larger than 1 MiB");
    }
    try {
      if (EntryFormat.JSON.readTree(content) instanceof ObjectNode object) {
        return object;
      }
    } catch (IOException e) {
      String line =
          e instanceof JsonProcessingException json && json.getLocation() != null
              ? " at line " + json.getLocation().getLineNr()
              : "";
      throw EntryFormat.corrupt(where, "it has a syntax error or a repeated key" + line);
    }
    throw EntryFormat.corrupt(where, "it is not a JSON object");
  }
}
