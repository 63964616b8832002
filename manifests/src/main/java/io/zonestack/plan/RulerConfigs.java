package io.zonestack.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.zonestack.validation.FieldNames;
import io.zonestack.validation.RulerChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the Loki operator's RulerConfig into {@code spec.ruler}. No password or token is copied:
 * the result refers to a Secret, and a note says how to make it.
 */
public final class RulerConfigs {
  /** The value of {@code spec.ruler}, not yet validated, and what its user must know or do. */
  public record Converted(ObjectNode ruler, List<Problem> notes) {}

  private static final Pattern USER_IN_URL =
      Pattern.compile("(\\w+://)([^/:@]*)(?::[^/]*)?@(.*)", Pattern.DOTALL);

  private final String secret;
  private final List<Problem> notes = new ArrayList<>();

  private RulerConfigs(String name) {
    secret = name + "-alertmanager-credentials";
  }

  public static boolean is(ObjectNode document) {
    return document.path("kind").asText().equals("RulerConfig");
  }

  /** Converts a RulerConfig. A field that neither kind knows stays, for the planner to report. */
  public static Converted convert(ObjectNode rulerConfig) {
    var converter = new RulerConfigs(rulerConfig.at("/metadata/name").asText("loki"));
    ObjectNode ruler =
        rulerConfig.get("spec") instanceof ObjectNode spec ? spec.deepCopy() : Trees.object();
    if (ruler.get("alertmanager") instanceof ObjectNode section) {
      converter.alertmanager(section, "spec.ruler.alertmanager", "");
    }
    for (Map.Entry<String, JsonNode> tenant : ruler.path("overrides").properties()) {
      if (tenant.getValue().get("alertmanager") instanceof ObjectNode section) {
        String path = FieldNames.child("spec.ruler.overrides", tenant.getKey()) + ".alertmanager";
        converter.alertmanager(section, path, tenant.getKey().replaceAll("[^-\\w]", "_") + "-");
        converter.dropGlobalOnly(section, path);
      }
    }
    if (ruler.at("/remoteWrite/client") instanceof ObjectNode client) {
      converter.remoteWrite(client, "spec.ruler.remoteWrite.client");
    }
    return new Converted(ruler, List.copyOf(converter.notes));
  }

  private void alertmanager(ObjectNode section, String path, String keyPrefix) {
    if (section.get("endpoints") instanceof ArrayNode endpoints) {
      for (int i = 0; i < endpoints.size(); i++) {
        Matcher url = USER_IN_URL.matcher(endpoints.get(i).asText());
        if (url.matches()) {
          endpoints.set(i, TextNode.valueOf(url.group(1) + url.group(3)));
          note(
              path + ".endpoints[" + i + "]", "lost its user and password; client has one for all");
          // In https://TOKEN@host the user is a secret, so copy it only if a password follows.
          if (url.group().startsWith(url.group(1) + url.group(2) + ":")
              && !section.path("client").has("basicAuth")
              && !section.path("client").has("headerAuth")) {
            Trees.at(section, "client.basicAuth").put("username", url.group(2)).put("password", "");
          }
        }
      }
    }
    if (section.at("/client/basicAuth") instanceof ObjectNode basic) {
      refer(basic, path + ".client.basicAuth", "password", keyPrefix);
    }
    if (section.at("/client/headerAuth") instanceof ObjectNode header) {
      refer(header, path + ".client.headerAuth", "credentials", keyPrefix);
      if (header.has("credentialsFile")) {
        noteFile(path + ".client.headerAuth.credentialsFile");
      }
    }
    if (section.get("client") instanceof ObjectNode client
        && client.has("headerAuth")
        && client.remove("basicAuth") != null) {
      note(
          path + ".client.basicAuth",
          "left out: a request has one credential, and headerAuth is set");
    }
    for (String file : List.of("caPath", "certPath", "keyPath")) {
      if (section.at("/client/tls").has(file)) {
        noteFile(path + ".client.tls." + file);
      }
    }
  }

  private void refer(ObjectNode section, String path, String field, String keyPrefix) {
    if (section.remove(field) != null) {
      String key = keyPrefix + field;
      section.putObject(field + "Secret").put("secretName", secret).put("key", key);
      note(
          path + "." + field,
          "is not copied; put it under the key %s of a Secret %s, which %sSecret now names"
              .formatted(key, secret, field));
    }
  }

  private void dropGlobalOnly(ObjectNode section, String path) {
    for (String field : RulerChecks.GLOBAL_ONLY) {
      String[] keys = field.split("\\.", -1);
      JsonNode parent = keys.length == 1 ? section : section.path(keys[0]);
      if (parent instanceof ObjectNode holder && holder.remove(keys[keys.length - 1]) != null) {
        note(
            path + "." + field,
            "has no effect: Loki has it only for all tenants, so it is dropped");
      }
    }
  }

  private void remoteWrite(ObjectNode client, String path) {
    for (String field : List.of("url", "proxyUrl")) {
      Matcher url = USER_IN_URL.matcher(client.path(field).asText());
      if (url.matches()) {
        client.put(field, url.group(1) + url.group(3));
        note(
            path + "." + field,
            "lost its user and password, which would be stored in a ConfigMap; the server's go in"
                + " the Secret of authorizationSecretName, and a proxy's cannot be given");
      }
    }
    if (client.get("additionalHeaders") instanceof ObjectNode headers) {
      for (Map.Entry<String, JsonNode> header : List.copyOf(headers.properties())) {
        if (RulerChecks.holdsCredential(header.getKey())) {
          headers.remove(header.getKey());
          note(
              FieldNames.child(path + ".additionalHeaders", header.getKey()),
              "left out, as it would put a credential into a ConfigMap; use authorization");
        }
      }
    }
  }

  private void noteFile(String path) {
    note(path, "names a file in the ruler's pod; mount it with spec.template.ruler.volumes");
  }

  private void note(String path, String message) {
    notes.add(new Problem(path, message));
  }
}
