package io.zonestack.gateway.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The parameters of a read, from its URL and its form. Loki gets them encoded afresh. */
public record Parameters(Map<String, List<String>> values) {
  private static final int MAX_PARAMETERS = 1000;

  /** Where both places have a parameter, the form's comes first, as it does for Loki. */
  public static Parameters parse(String form, String urlQuery) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    String[] pairs = (form + "&" + urlQuery).split("&", MAX_PARAMETERS + 2);
    if (pairs.length > MAX_PARAMETERS + 1) {
      throw new Refusal(400, "a request may have up to " + MAX_PARAMETERS + " parameters");
    }
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        values
            .computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
            .add(parts.length < 2 ? "" : decode(parts[1]));
      }
    }
    return new Parameters(values);
  }

  static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          400, "a % must be followed by two hexadecimal digits; write % itself as %25");
    }
  }

  public List<String> all(String name) {
    return values.getOrDefault(name, List.of());
  }

  /** The value that Loki would use, or empty text. */
  public String first(String name) {
    return all(name).stream().findFirst().orElse("");
  }

  public Parameters only(Set<String> names) {
    Map<String, List<String>> kept = new LinkedHashMap<>(values);
    kept.keySet().retainAll(names);
    return new Parameters(kept);
  }

  public Parameters with(String name, List<String> replacement) {
    Map<String, List<String>> changed = new LinkedHashMap<>(values);
    changed.put(name, replacement);
    return new Parameters(changed);
  }

  public String encode() {
    StringJoiner text = new StringJoiner("&");
    values.forEach(
        (name, all) ->
            all.forEach(
                value ->
                    text.add(
                        URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8))));
    return text.toString();
  }
}
