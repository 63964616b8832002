package io.zonestack.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Reads the API server's answer to a list as it arrives, so that it is never held whole. */
final class ListBody {
  private ListBody() {}

  /** Hands over each item, without its managed fields, and returns the list's metadata. */
  static JsonNode read(InputStream body, Consumer<ObjectNode> each) throws IOException {
    JsonNode metadata = Json.object();
    try (JsonParser parser = Json.MAPPER.createParser(body)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("the answer is no JSON object");
      }
      for (String field; (field = parser.nextFieldName()) != null; ) {
        if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (!parser.isExpectedStartObjectToken()) {
              throw new IOException("an item of the list is no JSON object");
            }
            each.accept(Unread.readWithoutManagedFields(parser));
          }
        } else if (field.equals("metadata")) {
          metadata = Json.MAPPER.readTree(parser);
        } else {
          parser.skipChildren();
        }
      }
      // Read to the end, so that the connection can be used again.
      parser.nextToken();
    }
    return metadata;
  }
}
