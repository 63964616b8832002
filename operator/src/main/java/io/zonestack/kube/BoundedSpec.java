package io.zonestack.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/**
 * Reads a custom resource, leaving out a spec that has too many tokens. Any user can write one, and
 * as a tree 1 MiB of JSON can take 40 MiB of heap.
 */
public final class BoundedSpec {
  public static final int MAX_TOKENS = 100_000;

  private BoundedSpec() {}

  /** Whether the object was read without its spec, which is past the limit. */
  public static boolean isCut(JsonNode object) {
    return object.path("spec").isTextual();
  }

  static JsonNode read(byte[] bytes) throws IOException {
    if (specFits(bytes)) {
      return Json.MAPPER.readTree(bytes);
    }
    ObjectNode object = Json.object();
    try (JsonParser parser = Json.MAPPER.createParser(bytes)) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        if (field.equals("spec")) {
          parser.skipChildren();
          object.put(field, "too large");
        } else {
          object.set(field, Json.MAPPER.readTree(parser));
        }
      }
    }
    return object;
  }

  private static boolean specFits(byte[] bytes) throws IOException {
    try (JsonParser parser = Json.MAPPER.createParser(bytes)) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; parser.skipChildren()) {
        parser.nextToken();
        if (field.equals("spec")) {
          int tokens = 0;
          while (parser.getParsingContext().getNestingDepth() > 1 && tokens++ < MAX_TOKENS) {
            parser.nextToken();
          }
          return tokens <= MAX_TOKENS;
        }
      }
      return true;
    }
  }
}
