package io.zonestack.guard.downscale.tracker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.kube.UnknownStateException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * The format of a tracker entry, which is rollout-operator's. Every release parses {@code
 * lastDownscaled} as an RFC 3339 time and keeps other fields, so anything new goes in a new field.
 */
final class EntryFormat {
  /** A strict reader, since a lenient read followed by a write would drop what was skipped. */
  static final ObjectReader JSON =
      Json.MAPPER
          .reader()
          .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static final String FIELD = "lastDownscaled";

  private EntryFormat() {}

  static Instant time(String where, String key, String json) {
    try {
      return OffsetDateTime.parse(parse(where, key, json).path(FIELD).asText()).toInstant();
    } catch (DateTimeParseException e) {
      throw malformed(where, key);
    }
  }

  static String withTime(String where, String key, @Nullable String json, Instant time) {
    ObjectNode entry = json == null ? Json.object() : parse(where, key, json);
    return entry.put(FIELD, time.toString()).toString();
  }

  /** The error for a store that holds something else than a tracker. */
  static UnknownStateException corrupt(String where, String why) {
    return new UnknownStateException(
        "the zone tracker " + where + " is corrupt: " + why + "; repair or delete it");
  }

  private static ObjectNode parse(String where, String key, String json) {
    try {
      if (JSON.readTree(json) instanceof ObjectNode entry) {
        return entry;
      }
    } catch (JsonProcessingException e) {
      throw malformed(where, key);
    }
    throw malformed(where, key);
  }

  private static UnknownStateException malformed(String where, String key) {
    return corrupt(
        where, "the entry " + key + " is not like {\"" + FIELD + "\":\"2023-12-14T23:37:41Z\"}");
  }
}
