package io.zonestack.storage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.zonestack.api.Storage;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StoragePlan;
import io.zonestack.plan.StorageSecret;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Connects Loki to one kind of object store. Credentials go from the Secret to the container, never
 * through a ConfigMap. The other settings are written into Loki's configuration if the plan knows
 * the Secret; if not, as in {@code render}, Loki reads them from variables when it starts.
 */
public abstract class ObjectStore {
  /** The prefix of the variables that carry the Secret's keys into a pod. */
  public static final String VARIABLE_PREFIX = "OBJECT_STORE_";

  public static ObjectStore of(Storage.Type type) {
    return switch (type) {
      case S3 -> new S3Store();
      case GCS -> new GcsStore();
      case AZURE -> new AzureStore();
    };
  }

  /** Reads and checks a Secret's decoded data. */
  public static StorageSecret read(Storage.Type type, Map<String, String> data) {
    SecretReader secret = new SecretReader(data);
    of(type).read(secret);
    return secret.result(type);
  }

  abstract void read(SecretReader secret);

  /** The keys that Loki reads from variables if the plan does not know the Secret. */
  abstract List<SecretKey> variableKeys();

  /** The variables that give Loki its credentials. */
  abstract List<EnvVar> credentials(StoragePlan storage);

  /** The server that Loki calls, or empty if only a Secret that the plan does not know can tell. */
  public abstract Optional<Endpoint> endpoint(Plan plan);

  /** The volumes that Loki reads, by the path at which each is mounted. */
  public Map<String, Volume> volumes(StoragePlan storage) {
    return Map.of();
  }

  /** The variables of a pod that opens the store. */
  public List<EnvVar> env(Plan plan) {
    List<EnvVar> env = new ArrayList<>(credentials(plan.storage()));
    if (plan.environment().storage() == null) {
      variableKeys().forEach(key -> env.add(key.env(key.variable(), plan.storage())));
    }
    return env;
  }

  /** The store's section of Loki's configuration. */
  public ObjectNode settings(Plan plan) {
    ObjectNode settings = Trees.object();
    StorageSecret secret = plan.environment().storage();
    if (secret == null) {
      variableKeys().forEach(key -> put(settings, requireNonNull(key.setting()), key.reference()));
    } else {
      // Loki reads $$ as $, so doubling keeps a value from being taken for a variable.
      secret
          .settings()
          .forEach((setting, value) -> put(settings, setting, value.replace("$", "$$")));
    }
    return settings;
  }

  private static void put(ObjectNode settings, String path, String value) {
    int dot = path.lastIndexOf('.');
    ObjectNode parent = dot < 0 ? settings : Trees.at(settings, path.substring(0, dot));
    parent.put(path.substring(dot + 1), value);
  }

  /**
   * A key of the storage Secret.
   *
   * @param setting Loki's name for the value below the store's section, with dots for nesting; null
   *     for a credential, and for a key that only helps to derive a setting
   */
  record SecretKey(String name, @Nullable String setting, boolean required) {
    /** The variable that holds the key's value in a pod, such as OBJECT_STORE_REGION. */
    String variable() {
      return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT);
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

  static SecretKey required(String name, @Nullable String setting) {
    return new SecretKey(name, setting, true);
  }

  static SecretKey optional(String name, @Nullable String setting) {
    return new SecretKey(name, setting, false);
  }
}
