package io.zonestack.storage;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.SecretVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StoragePlan;
import io.zonestack.validation.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Google Cloud Storage. */
final class GcsStore extends ObjectStore {
  private static final SecretKey BUCKET = required("bucketname", "bucket_name");
  private static final SecretKey KEY_FILE = required("key.json", null);
  private static final String KEY_DIR = "/etc/loki/gcs";

  @Override
  void read(SecretReader secret) {
    secret.read(BUCKET);
    JsonNode key = secret.readJsonObject(KEY_FILE, "must be a service account's key file, in JSON");
    // A file that impersonates a service account holds the real credentials one level down.
    JsonNode account = key.has("source_credentials") ? key.path("source_credentials") : key;
    if (account.path("type").asText().equals("external_account")
        && !account.at("/credential_source/file").asText("").isEmpty()) {
      secret.problem(
          KEY_FILE,
          "is an external_account that reads a token from a file, and Loki's pods mount no token;"
              + " use a service account's key file");
    }
  }

  @Override
  public Optional<Endpoint> endpoint(Plan plan) {
    return Endpoint.of("https://storage.googleapis.com");
  }

  @Override
  List<SecretKey> variableKeys() {
    return List.of(BUCKET);
  }

  @Override
  List<EnvVar> credentials(StoragePlan storage) {
    String path = KEY_DIR + "/" + KEY_FILE.name();
    return List.of(new EnvVar("GOOGLE_APPLICATION_CREDENTIALS", path, null));
  }

  @Override
  public Map<String, Volume> volumes(StoragePlan storage) {
    var key =
        new SecretVolumeSourceBuilder()
            .withSecretName(storage.secretName())
            .addNewItem(KEY_FILE.name(), null, KEY_FILE.name());
    return Map.of(KEY_DIR, new VolumeBuilder().withName("gcs-key").withSecret(key.build()).build());
  }
}
