package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Storage;
import io.zonestack.storage.ObjectStore;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageSecretTest {
  @Test
  void anEmptySecretNamesEveryKeyThatIsNeeded() {
    assertThat(problems(Storage.Type.S3))
        .contains("bucketnames", "endpoint", "access_key_id", "access_key_secret");
    assertThat(problems(Storage.Type.GCS)).contains("bucketname", "key.json");
    assertThat(problems(Storage.Type.AZURE))
        .contains("container", "account_name", "account_key", "environment");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "endpoint | minio:9000 | key endpoint must be",
        "endpoint | https://user:hunter2@minio | key endpoint must be",
        "endpoint | https://minio/hunter2 | key endpoint must be",
        "endpoint | https://s3.amazonaws.com | key region is missing",
        "bucketnames | a,b | several buckets",
        "access_key_secret | 'hunter2 ' | white space",
        "forcepathstyle | hunter2 | true or false",
        "sse_type | hunter2 | SSE-S3 or SSE-KMS",
        "sse_type | SSE-KMS | key sse_kms_key_id is missing"
      })
  void aBadKeyIsNamedAndItsValueIsNot(String key, String value, String message) {
    assertThat(with(key, value).problems())
        .singleElement()
        .asString()
        .contains(message)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "http://loki.minio.svc:9000, true",
    "https://loki.s3.example.com/, true",
    "http://loki, true",
    "http://loki:9000, false",
    "http://Loki.minio.svc, false",
    "http://loki-store.minio.svc, false",
    "http://minio.loki.svc, false"
  })
  void anEndpointIsRefusedWhereLokiTakesItForTheBucketsOwn(String endpoint, boolean refused) {
    assertThat(with("endpoint", endpoint).problems())
        .hasSize(refused ? 1 : 0)
        .allMatch(problem -> problem.startsWith("key endpoint has a host that starts with"));
  }

  @ParameterizedTest
  @CsvSource({"1, false, virtual-hosted", "2, false, ''", "1, true, path", "2, true, path"})
  void onlyRevisionOneForcesVirtualHosts(int revision, String pathStyle, String lookup) {
    Plan plan =
        Stacks.plan(
            Stacks.stack("templateRevision: " + revision),
            Environment.builder().storage(with("forcepathstyle", pathStyle)).build());

    assertThat(ObjectStore.of(Storage.Type.S3).settings(plan).path("bucket_lookup_type").asText())
        .isEqualTo(lookup);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'type': 'external_account', 'credential_source': {'file': '/hunter2'}} | true",
        "{'source_credentials': {'type': 'external_account', 'credential_source': {'file': '/t'}}} | true",
        "{'type': 'external_account', 'credential_source': {'url': 'http://tokens'}} | false",
        "{'type': 'service_account'} | false"
      })
  void aGoogleKeyThatNeedsATokenFileIsRefused(String key, boolean refused) {
    var data = Map.of("bucketname", "loki", "key.json", key.replace('\'', '"'));

    assertThat(StorageSecret.read(Storage.Type.GCS, data).problems())
        .hasSize(refused ? 1 : 0)
        .allSatisfy(
            problem ->
                assertThat(problem).contains("key.json", "no token").doesNotContain("hunter2"));
  }

  @Test
  void settingsAreTrimmedAndHoldNoCredential() {
    StorageSecret secret = with("endpoint", "http://[fd00::1]:9000/\n");
    assertThat(secret.problems()).isEmpty();
    assertThat(secret.settings())
        .isEqualTo(Map.of("bucket_name", "loki", "endpoint", "[fd00::1]:9000", "insecure", "true"));
  }

  @Test
  void theDigestFollowsOnlyTheKeysThatLokiReads() {
    String digest = StorageSecret.read(Storage.Type.S3, Stacks.S3).digest();
    assertThat(with("note", "rotated on Mondays").digest()).isEqualTo(digest);
    assertThat(with("access_key_secret", "rotated").digest()).isNotEqualTo(digest);
  }

  private static String problems(Storage.Type type) {
    return String.join("\n", StorageSecret.read(type, Map.of()).problems());
  }

  private static StorageSecret with(String key, String value) {
    Map<String, String> data = new HashMap<>(Stacks.S3);
    data.put(key, value);
    return StorageSecret.read(Storage.Type.S3, data);
  }
}
