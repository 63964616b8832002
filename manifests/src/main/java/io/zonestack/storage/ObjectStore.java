package io.zonestack.storage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.ProjectedVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.zonestack.api.Storage;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StoragePlan;
import io.zonestack.plan.StorageSecret;
import io.zonestack.plan.StorageSecret.Identity;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Endpoint;
import io.zonestack.validation.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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

  private static final String TOKEN_DIR = "/var/run/secrets/storage/serviceaccount";
  private static final long TOKEN_SECONDS = 3600;

  /** The Loki operator mounts the token here too, and a Google key file names this path. */
  static final String TOKEN_FILE = TOKEN_DIR + "/token";

  static final SecretKey AUDIENCE = optional("audience", null);

  public static ObjectStore of(Storage.Type type) {
    return switch (type) {
      case S3 -> new S3Store();
      case GCS -> new GcsStore();
      case AZURE -> new AzureStore();
    };
  }

  /** Reads and checks a Secret's decoded data. */
  public static StorageSecret read(
      Storage.Type type, Storage.@Nullable CredentialMode mode, Map<String, String> data) {
    SecretReader secret = new SecretReader(mode, data);
    of(type).read(secret);
    return secret.result(type);
  }

  abstract void read(SecretReader secret);

  /** The keys that Loki reads from variables if the plan does not know the Secret. */
  abstract List<SecretKey> variableKeys(Plan plan);

  /** The variables that give Loki its key. */
  abstract List<EnvVar> credentials(StoragePlan storage);

  /** The variables with which Loki exchanges its mounted token. */
  abstract List<EnvVar> tokenVariables(StoragePlan storage, Identity identity);

  /** The login in token mode if the plan does not know the Secret. */
  abstract Identity assumedIdentity();

  /** Says what {@link #assumedIdentity} takes for granted. */
  abstract String assumption();

  /** The ports at which the platform gives pods their credentials, if no token is mounted. */
  List<Integer> agentPorts() {
    return List.of(80);
  }

  /** How Loki logs in without a key. It is empty if Loki has a key. */
  Optional<Identity> identity(Plan plan) {
    StorageSecret secret = plan.environment().storage();
    if (secret != null) {
      return Optional.ofNullable(secret.identity());
    }
    return plan.storage().credentialMode() == Storage.CredentialMode.TOKEN
        ? Optional.of(assumedIdentity())
        : Optional.empty();
  }

  /** Whether the store trusts the stack's ServiceAccount, so that every pod must run as that. */
  public final boolean usesToken(Plan plan) {
    return identity(plan).isPresent();
  }

  /** The audience of the token that the pods mount, if they mount one. */
  public final Optional<String> tokenAudience(Plan plan) {
    return identity(plan).map(Identity::audience);
  }

  /** The servers that Loki calls to log in. Only the ports of a cloud's own are known. */
  public final List<Endpoint> loginEndpoints(Plan plan) {
    Identity identity = identity(plan).orElse(null);
    if (identity == null) {
      return List.of();
    }
    if (identity.tokenService() != null) {
      return Endpoint.of(identity.tokenService()).stream().toList();
    }
    List<Integer> ports = identity.audience() == null ? agentPorts() : List.of(443);
    return ports.stream().map(port -> new Endpoint(port == 443, "", port)).toList();
  }

  /** Warns at {@code credentialMode} of a login that may not be the one that was meant. */
  public void check(Plan plan, Field mode) {
    StorageSecret secret = plan.environment().storage();
    if (secret != null) {
      secret.warnings().forEach(mode::warning);
    } else if (usesToken(plan)) {
      mode.warning(
          "the Secret is not known here, so this assumes "
              + assumption()
              + "; for anything else, give render the Secret with the stack");
    }
  }

  /** The server that Loki calls, or empty if only a Secret that the plan does not know can tell. */
  public abstract Optional<Endpoint> endpoint(Plan plan);

  /** The volumes that Loki reads, by the path at which each is mounted. */
  public Map<String, Volume> volumes(Plan plan) {
    Map<String, Volume> volumes = new LinkedHashMap<>();
    tokenAudience(plan).ifPresent(audience -> volumes.put(TOKEN_DIR, token(audience)));
    return volumes;
  }

  private static Volume token(String audience) {
    var source =
        new ProjectedVolumeSourceBuilder()
            .addNewSource()
            .withNewServiceAccountToken()
            .withAudience(audience)
            .withExpirationSeconds(TOKEN_SECONDS)
            .withPath("token")
            .endServiceAccountToken()
            .endSource();
    return new VolumeBuilder().withName("storage-token").withProjected(source.build()).build();
  }

  /** The variables of a pod that opens the store. */
  public List<EnvVar> env(Plan plan) {
    List<EnvVar> env = new ArrayList<>();
    Identity identity = identity(plan).orElse(null);
    if (identity == null) {
      env.addAll(credentials(plan.storage()));
    } else if (identity.audience() != null) {
      env.addAll(tokenVariables(plan.storage(), identity));
    }
    if (plan.environment().storage() == null) {
      variableKeys(plan).forEach(key -> env.add(key.env(key.variable(), plan.storage())));
    }
    return env;
  }

  /** The store's section of Loki's configuration. */
  public ObjectNode settings(Plan plan) {
    ObjectNode settings = Trees.object();
    StorageSecret secret = plan.environment().storage();
    if (secret == null) {
      variableKeys(plan)
          .forEach(key -> put(settings, requireNonNull(key.setting()), key.reference()));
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

    SecretKey asRequired() {
      return new SecretKey(name, setting, true);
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
