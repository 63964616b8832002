package io.zonestack.stack.apply.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shows values without the secrets that people put in variables, settings and URLs. */
final class SecretMasking {
  private static final String HIDDEN = "(hidden)";
  private static final int MAX_LENGTH = 300;
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)passw|secret|token(?!s)|credential|authorization|connection.?string|dsn|(^|[_.-]|api|access|account|private)key$");
  private static final Pattern USER_IN_URL = Pattern.compile("(^|://)[^/\\s]*@(?!sha256:)");

  private SecretMasking() {}

  /** Whether a field or variable of this name holds a secret. Kubernetes' references do not. */
  static boolean isSecret(String name) {
    return !name.equals("key")
        && !name.matches(
            "secret(KeyRef|Ref|Name)?|(automountS|s)erviceAccountToken|imagePullSecrets")
        && SECRET_NAME.matcher(name).find();
  }

  static @Nullable String show(JsonNode value, boolean secret) {
    if (value.isMissingNode()) {
      return null;
    }
    String text = secret ? HIDDEN : masked(value).toString();
    return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
  }

  private static JsonNode masked(JsonNode value) {
    if (value.isTextual()) {
      return TextNode.valueOf(USER_IN_URL.matcher(value.asText()).replaceAll("$1" + HIDDEN + "@"));
    }
    if (value.isArray()) {
      ArrayNode copy = JsonNodeFactory.instance.arrayNode();
      value.forEach(item -> copy.add(masked(item)));
      return copy;
    }
    if (value.isObject()) {
      ObjectNode copy = JsonNodeFactory.instance.objectNode();
      value.forEachEntry(
          (name, child) ->
              copy.set(name, hides(value, name) ? TextNode.valueOf(HIDDEN) : masked(child)));
      return copy;
    }
    return value;
  }

  /** Whether this field of an object is secret by its own name, or by the variable's. */
  static boolean hides(JsonNode object, String field) {
    return isSecret(field) || (field.equals("value") && isSecret(object.path("name").asText("")));
  }
}
