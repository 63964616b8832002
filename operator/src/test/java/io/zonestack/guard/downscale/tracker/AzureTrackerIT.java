package io.zonestack.guard.downscale.tracker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.zonestack.devcluster.Child;
import io.zonestack.devcluster.Loopback;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** The contract on Azurite. */
@Tag("azurite-blob")
class AzureTrackerIT extends BucketStoreContract {
  private static final String ACCOUNT = "tracker";

  private final String key = newKey();
  private final int port = Loopback.freePort();
  private Child azurite;

  @BeforeAll
  void start(@TempDir Path directory) {
    azurite =
        new Child(
            Child.onPath("azurite-blob"),
            List.of(
                "--blobHost=" + Loopback.HOST,
                "--blobPort=" + port,
                "--inMemoryPersistence",
                "--disableTelemetry",
                "--silent"),
            directory,
            Map.of("AZURITE_ACCOUNTS", ACCOUNT + ":" + key));
    var container = ((AzureBucket) store().bucket()).container();
    await().atMost(PATIENT).ignoreExceptions().until(() -> !container.exists());
    container.create();
  }

  @AfterAll
  void stop() {
    azurite.close();
  }

  @Override
  String endpoint() {
    return "http://" + Loopback.HOST + ":" + port;
  }

  @Override
  BucketStore open(String endpoint, String bucket, boolean rightCredentials) {
    TrackerUrl url =
        TrackerUrl.parse(
            "azblob://%s/%s/prod/eu?endpoint=%s/%s".formatted(ACCOUNT, bucket, endpoint, ACCOUNT));
    var environment = Map.of(AzureBucket.KEY_VARIABLE, rightCredentials ? key : newKey());
    return new BucketStore(url, AzureBucket.open(url, environment, PATIENT));
  }

  private static String newKey() {
    return Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));
  }
}
