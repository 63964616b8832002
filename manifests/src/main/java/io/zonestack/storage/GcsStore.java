package io.zonestack.storage;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.SecretVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.zonestack.plan.StoragePlan;
import java.util.List;
import java.util.Map;

/** Google Cloud Storage. */
final class GcsStore extends ObjectStore {
  private static final SecretKey BUCKET = required("bucketname", "bucket_name");
  private static final SecretKey KEY_FILE = required("key.json", null);
  private static final String KEY_DIR = "/etc/loki/gcs";

  @Override
  void read(SecretReader secret) {
    secret.read(BUCKET);
    secret.readJsonObject(KEY_FILE, "must be a service account's key file, in JSON");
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
