package io.zonestack.guard.downscale.tracker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One JSON object for each namespace, with a member for each zone. */
record ObjectStore(TrackerUrl url, Bucket bucket) implements Store {
  @Override
  public String where(String namespace) {
    return url.root() + "/" + url.object(namespace);
  }

  @Override
  public Page load(String namespace) throws ZoneTrackerException {
    Optional<Bucket.Blob> blob;
    try {
      blob = bucket.get(url.object(namespace));
    } catch (IOException e) {
      throw ZoneTrackerException.unreachable(where(namespace), e);
    }
    ObjectNode seen =
        blob.isEmpty() ? Entries.JSON.createObjectNode() : parse(namespace, blob.get().text());
    return new Page() {
      @Override
      public Map<String, String> entries() {
        Map<String, String> entries = new LinkedHashMap<>();
        seen.forEachEntry((key, value) -> entries.put(key, value.toString()));
        return entries;
      }

      @Override
      public boolean put(String key, String json) throws ZoneTrackerException {
        try {
          JsonNode next = seen.deepCopy().set(key, Entries.JSON.readTree(json));
          return bucket.put(
              url.object(namespace),
              next.toPrettyString() + "\n",
              blob.map(Bucket.Blob::version).orElse(null));
        } catch (IOException e) {
          throw ZoneTrackerException.unreachable(where(namespace), e);
        }
      }
    };
  }

  private ObjectNode parse(String namespace, @Nullable String text) throws ZoneTrackerException {
    if (text == null) {
      throw ZoneTrackerException.corrupt(where(namespace), "it is larger than 1 MiB");
    }
    try {
      if (Entries.JSON.readTree(text.replaceFirst("^\uFEFF", "")) instanceof ObjectNode object) {
        return object;
      }
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw ZoneTrackerException.corrupt(
          where(namespace), "it has a syntax error or a repeated key" + line);
    }
    throw ZoneTrackerException.corrupt(where(namespace), "it is not a JSON object");
  }
}
