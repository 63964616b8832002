package io.zonestack.storage;

import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY;
import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.zonestack.api.Storage;
import io.zonestack.api.Storage.CredentialMode;
import io.zonestack.plan.Digests;
import io.zonestack.plan.StorageSecret;
import io.zonestack.plan.StorageSecret.Identity;
import io.zonestack.plan.Trees;
import io.zonestack.storage.ObjectStore.SecretKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys of one storage Secret, and collects settings and problems. The digest covers the
 * keys in the order in which a store reads them, so changing that order restarts pods.
 */
final class SecretReader {
  private final Map<String, String> data;
  private final Map<String, String> settings = new TreeMap<>();
  private final List<String> problems = new ArrayList<>();
  private final StringBuilder digested = new StringBuilder();
  private final List<String> warnings = new ArrayList<>();
  private @Nullable Identity identity;

  /** Null if the spec leaves the mode to the Secret. */
  final @Nullable CredentialMode mode;

  SecretReader(@Nullable CredentialMode mode, Map<String, String> data) {
    this.mode = mode;
    this.data = data;
  }

  /** Returns the key's value without outer white space, and leaves it out of the digest. */
  String peek(SecretKey key) {
    return data.getOrDefault(key.name(), "").strip();
  }

  /**
   * Whether Loki logs in with a token. If the spec does not say and the Secret has both a role and
   * a key, the key wins: release 0.1.0 knew no roles, and an upgrade must not change the login.
   */
  boolean usesToken(SecretKey role, SecretKey key) {
    if (mode != null) {
      return mode == CredentialMode.TOKEN;
    }
    boolean hasRole = !peek(role).isEmpty();
    boolean hasKey = !peek(key).isEmpty();
    if (hasRole && hasKey) {
      warnings.add(
          "is unset and the Secret has both %s and %s, so Loki uses the key; set token or static"
              .formatted(role.name(), key.name()));
    }
    return hasRole && !hasKey;
  }

  void logInAs(Identity value) {
    identity = value;
  }

  /** The audience that the Secret asks of the token, or else this one. */
  String audience(String byDefault) {
    String given = peek(ObjectStore.AUDIENCE);
    return given.isEmpty() ? byDefault : given;
  }

  /** Returns the key's value without outer white space, and copies it to the key's setting. */
  String read(SecretKey key) {
    String value = peek(key);
    if (!value.isEmpty()) {
      digested.append(key.name()).append('=').append(value.length()).append(':').append(value);
    } else if (key.required()) {
      problem(key, "is missing or empty");
    }
    if (key.setting() != null) {
      set(key.setting(), value);
    }
    return value;
  }

  /** A credential reaches Loki straight from the Secret, so outer white space is a problem. */
  String readCredential(SecretKey key) {
    String value = read(key);
    if (!value.isEmpty() && !value.equals(data.get(key.name()))) {
      problem(key, "starts or ends with white space; store it without, as echo -n does");
    }
    return value;
  }

  /** Reads a key that must hold a JSON object, and reports the message if it holds other text. */
  JsonNode readJsonObject(SecretKey key, String message) {
    String value = read(key);
    var strict = Trees.mapper().reader(FAIL_ON_TRAILING_TOKENS, FAIL_ON_READING_DUP_TREE_KEY);
    try {
      JsonNode json = strict.readTree(value);
      if (!value.isEmpty() && !json.isObject()) {
        problem(key, message);
      }
      return json;
    } catch (JsonProcessingException e) {
      problem(key, message);
      return MissingNode.getInstance();
    }
  }

  /** Sets one of Loki's settings, or unsets it if the value is empty. */
  void set(String setting, String value) {
    settings.put(setting, value);
    settings.remove(setting, "");
  }

  void problem(SecretKey key, String message) {
    problem("key " + key.name() + " " + message);
  }

  void problem(String message) {
    problems.add(message);
  }

  StorageSecret result(Storage.Type type) {
    return new StorageSecret(
        type, settings, Digests.of(digested.toString()), problems, identity, warnings);
  }
}
