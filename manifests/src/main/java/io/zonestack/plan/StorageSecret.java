package io.zonestack.plan;

import io.zonestack.api.Storage;
import io.zonestack.storage.ObjectStore;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a stack needs to know of its storage Secret. It holds no credential, and its problems quote
 * no value.
 *
 * @param settings the store's settings under Loki's own keys, with dots for nesting
 * @param digest a digest that changes whenever a key that Loki reads changes
 * @param problems a sentence for each missing or malformed key
 * @param identity how Loki logs in with no key; null if it has a key
 * @param warnings a sentence for each key that Loki ignores, though its author may not expect that
 */
public record StorageSecret(
    Storage.Type type,
    Map<String, String> settings,
    String digest,
    List<String> problems,
    @Nullable Identity identity,
    List<String> warnings) {
  /** Copies the collections, so that the caller cannot change a plan through them. */
  public StorageSecret {
    settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
    problems = List.copyOf(problems);
    warnings = List.copyOf(warnings);
  }

  /** The constructor of 0.1.0, for a Secret with a key. */
  public StorageSecret(
      Storage.Type type, Map<String, String> settings, String digest, List<String> problems) {
    this(type, settings, digest, problems, null, List.of());
  }

  /**
   * A login as the pods' ServiceAccount.
   *
   * @param audience that of the token to mount; null if the platform gives pods their credentials
   * @param tokenService the URL at which the token is exchanged; null for the cloud's usual one
   */
  public record Identity(@Nullable String audience, @Nullable String tokenService) {}

  /** Reads a Secret's decoded data, for a stack that sets no {@code credentialMode}. */
  public static StorageSecret read(Storage.Type type, Map<String, String> data) {
    return read(type, null, data);
  }

  /** Reads a Secret's decoded data. Without a mode, the Secret's keys decide it. */
  public static StorageSecret read(
      Storage.Type type, Storage.@Nullable CredentialMode mode, Map<String, String> data) {
    return ObjectStore.read(type, mode, data);
  }
}
