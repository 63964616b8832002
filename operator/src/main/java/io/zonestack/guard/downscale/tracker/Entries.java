package io.zonestack.guard.downscale.tracker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * The format of an entry, which is rollout-operator's. It grows only by new fields, and a release
 * keeps the fields that it does not know.
 */
final class Entries {
  /** Strict, since a lenient read followed by a write would drop what was skipped. */
  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private static final String FIELD = "lastDownscaled";

  private Entries() {}

  static Instant time(String where, String key, String json) throws ZoneTrackerException {
    try {
      return OffsetDateTime.parse(parse(where, key, json).path(FIELD).asText()).toInstant();
    } catch (DateTimeParseException e) {
      throw malformed(where, key);
    }
  }

  static String withTime(String where, String key, @Nullable String json, Instant time)
      throws ZoneTrackerException {
    ObjectNode entry = json == null ? JSON.createObjectNode() : parse(where, key, json);
    return entry.put(FIELD, time.toString()).toString();
  }

  private static ObjectNode parse(String where, String key, String json)
      throws ZoneTrackerException {
    JsonNode entry;
    try {
      entry = JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw malformed(where, key);
    }
    if (entry instanceof ObjectNode object) {
      return object;
    }
    throw malformed(where, key);
  }

  private static ZoneTrackerException malformed(String where, String key) {
    return ZoneTrackerException.corrupt(
        where, "the entry " + key + " is not like {\"" + FIELD + "\":\"2023-12-14T23:37:41Z\"}");
  }
}
