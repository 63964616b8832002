package io.zonestack.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** Reads the values of a Secret, from the cluster or from a file. */
public final class SecretData {
  private SecretData() {}

  /** Its values in base64. A Secret from a file may have them as {@code stringData}. */
  public static Map<String, String> of(JsonNode secret) {
    Map<String, String> data = Json.texts(secret.path("data"));
    secret.path("stringData").forEachEntry((key, text) -> data.put(key, encode(text.asText())));
    return data;
  }

  public static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  /** The text of a value, or nothing if it is not base64. Its lines may be wrapped. */
  public static Optional<String> decode(String base64) {
    try {
      return Optional.of(new String(TextNode.valueOf(base64).binaryValue(), UTF_8));
    } catch (IOException notBase64) {
      return Optional.empty();
    }
  }
}
