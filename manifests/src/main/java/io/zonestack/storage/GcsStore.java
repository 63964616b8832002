package io.zonestack.storage;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.SecretVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.zonestack.api.Storage.CredentialMode;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StoragePlan;
import io.zonestack.plan.StorageSecret.Identity;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.validation.Endpoint;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Google Cloud Storage. */
final class GcsStore extends ObjectStore {
  private static final SecretKey BUCKET = required("bucketname", "bucket_name");
  private static final SecretKey KEY_FILE = required("key.json", null);
  private static final String KEY_DIR = "/etc/loki/gcs";

  /** GKE's metadata server gives the pods their credentials, so they need no file. */
  private static final Identity GKE = new Identity(null, null);

  @Override
  void read(SecretReader secret) {
    secret.read(BUCKET);
    boolean wantsToken = secret.mode == CredentialMode.TOKEN;
    if (wantsToken && secret.peek(KEY_FILE).isEmpty()) {
      secret.logInAs(GKE);
      return;
    }
    JsonNode key = secret.readJsonObject(KEY_FILE, "must be a service account's key file, in JSON");
    if (secret.mode == CredentialMode.STATIC || !key.isObject()) {
      return;
    }
    // A file that impersonates a service account holds the real credentials one level down.
    JsonNode account = key.has("source_credentials") ? key.path("source_credentials") : key;
    boolean external = account.path("type").asText().equals("external_account");
    String tokenFile = external ? account.at("/credential_source/file").asText("") : "";
    if (tokenFile.equals(TOKEN_FILE)) {
      // A provider that lists no audiences accepts its own name, which the key file has.
      String audience = secret.audience(account.path("audience").asText(""));
      if (audience.isEmpty()) {
        secret.problem(AUDIENCE, "is missing, and key.json has none either");
      }
      secret.logInAs(new Identity(audience, null));
    } else if (wantsToken || !tokenFile.isEmpty()) {
      secret.problem(
          KEY_FILE,
          "must be an external_account whose credential_source.file is "
              + TOKEN_FILE
              + ", as the pods mount no token elsewhere; or set credentialMode: static");
    }
  }

  /** Release 0.1.0 took a federated key file and mounted no token, so revision 1 does not infer. */
  @Override
  Optional<Identity> identity(Plan plan) {
    return plan.templateRevision() == TemplateRevision.V1 && plan.storage().credentialMode() == null
        ? Optional.empty()
        : super.identity(plan);
  }

  @Override
  public void check(Plan plan, Field mode) {
    super.check(plan, mode);
    if (identity(plan).isEmpty() && super.identity(plan).isPresent()) {
      mode.warning(
          "is unset, so on template revision 1 the pods lack the token that key.json reads; set token");
    }
  }

  @Override
  Identity assumedIdentity() {
    return GKE;
  }

  @Override
  String assumption() {
    return "GKE's workload identity, with no key.json";
  }

  /** Without Dataplane V2, GKE redirects calls to its metadata server from port 80 to 988. */
  @Override
  List<Integer> agentPorts() {
    return List.of(80, 988);
  }

  @Override
  public Optional<Endpoint> endpoint(Plan plan) {
    return Endpoint.of("https://storage.googleapis.com");
  }

  @Override
  List<SecretKey> variableKeys(Plan plan) {
    return List.of(BUCKET);
  }

  @Override
  List<EnvVar> credentials(StoragePlan storage) {
    String path = KEY_DIR + "/" + KEY_FILE.name();
    return List.of(new EnvVar("GOOGLE_APPLICATION_CREDENTIALS", path, null));
  }

  @Override
  List<EnvVar> tokenVariables(StoragePlan storage, Identity identity) {
    return credentials(storage);
  }

  @Override
  public Map<String, Volume> volumes(Plan plan) {
    Map<String, Volume> volumes = super.volumes(plan);
    if (identity(plan).filter(GKE::equals).isEmpty()) {
      var key =
          new SecretVolumeSourceBuilder()
              .withSecretName(plan.storage().secretName())
              .addNewItem()
              .withKey(KEY_FILE.name())
              .withPath(KEY_FILE.name())
              .endItem();
      volumes.put(KEY_DIR, new VolumeBuilder().withName("gcs-key").withSecret(key.build()).build());
    }
    return volumes;
  }
}
