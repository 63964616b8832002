package io.zonestack.storage;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.zonestack.plan.StoragePlan;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A key of the storage Secret.
 *
 * @param setting Loki's name for the value below the store's section, with dots for nesting; null
 *     for a credential, and for a key that only helps to derive a setting
 */
record SecretKey(String name, @Nullable String setting, boolean required) {
  static SecretKey required(String name, @Nullable String setting) {
    return new SecretKey(name, setting, true);
  }

  static SecretKey optional(String name, @Nullable String setting) {
    return new SecretKey(name, setting, false);
  }

  /** The variable that holds the key's value in a pod, such as OBJECT_STORE_REGION. */
  String variable() {
    return ObjectStore.VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT);
  }

  /** The text that Loki replaces with the value of {@link #variable}. */
  String reference() {
    return "${" + variable() + "}";
  }

  EnvVar env(String variable, StoragePlan storage) {
    var source =
        new EnvVarSourceBuilder()
            .withNewSecretKeyRef(name, storage.secretName(), required ? null : true);
    return new EnvVar(variable, null, source.build());
  }
}
