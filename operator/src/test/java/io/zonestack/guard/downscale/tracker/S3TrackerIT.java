package io.zonestack.guard.downscale.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.zonestack.devcluster.Child;
import io.zonestack.devcluster.Loopback;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** The contract on MinIO. */
@Tag("minio")
class S3TrackerIT extends BucketStoreContract {
  private static final String USER = "tracker";

  private final String password = UUID.randomUUID().toString();
  private final String address = Loopback.HOST + ":" + Loopback.freePort();
  private Child minio;

  @BeforeAll
  void start(@TempDir Path directory) {
    minio =
        new Child(
            Child.onPath("minio"),
            List.of("server", "--address", address, "--certs-dir", "certs", "data"),
            directory,
            Map.of(
                "MINIO_ROOT_USER", USER,
                "MINIO_ROOT_PASSWORD", password,
                "MINIO_UPDATE", "off",
                "MINIO_CALLHOME_ENABLE", "off",
                "MINIO_BROWSER", "off"));
    var client = ((S3Bucket) store().bucket()).client();
    await().atMost(PATIENT).ignoreExceptions().until(() -> client.listBuckets() != null);
    client.createBucket(request -> request.bucket(BUCKET));
  }

  @AfterAll
  void stop() {
    minio.close();
  }

  @Test
  void aRefusedWriteDoesNotBreakTheNextOne() throws Exception {
    Bucket bucket = store().bucket();
    assertThat(bucket.put(namespace, "{}", null)).isTrue();

    // The SDK hides the first few dozen broken connections by retrying.
    for (int i = 0; i < 200; i++) {
      assertThat(bucket.put(namespace, "{}", null)).isFalse();
    }
  }

  @Override
  String endpoint() {
    return "http://" + address;
  }

  @Override
  BucketStore open(String endpoint, String bucket, boolean rightCredentials) {
    TrackerUrl url = TrackerUrl.parse("s3://" + bucket + "/prod/eu?endpoint=" + endpoint);
    var credentials =
        StaticCredentialsProvider.create(
            AwsBasicCredentials.create(USER, rightCredentials ? password : "wrong"));
    var client = S3Bucket.client(url, S3Bucket.region(url, Map.of()), credentials, PATIENT);
    return new BucketStore(url, new S3Bucket(client, url.name()));
  }
}
