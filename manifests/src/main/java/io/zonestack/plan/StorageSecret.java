package io.zonestack.plan;

import io.zonestack.api.Storage;
import io.zonestack.storage.ObjectStore;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a stack needs to know of its storage Secret. It holds no credential, and its problems quote
 * no value.
 *
 * @param settings the store's settings under Loki's own keys, with dots for nesting
 * @param digest a digest that changes whenever a key that Loki reads changes
 * @param problems a sentence for each missing or malformed key
 */
public record StorageSecret(
    Storage.Type type, Map<String, String> settings, String digest, List<String> problems) {
  /** Copies the collections, so that the caller cannot change a plan through them. */
  public StorageSecret {
    settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
    problems = List.copyOf(problems);
  }

  /** Reads a Secret's decoded data. */
  public static StorageSecret read(Storage.Type type, Map<String, String> data) {
    return ObjectStore.read(type, data);
  }
}
