package io.zonestack.guard.downscale.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrackerUrlTest {
  @ParameterizedTest
  @CsvSource({
    "s3://logs?region=eu-west-1, s3://logs/obs.json",
    "s3://logs/a//b/, s3://logs/a/b/obs.json",
    "gs://my_logs/prod, gs://my_logs/prod/obs.json",
    "azblob://acme/logs, azblob://acme/logs/obs.json",
    "azblob://acme/logs/prod?endpoint=https%3A%2F%2Fblob.example, azblob://acme/logs/prod/obs.json"
  })
  void namesAnObjectForEachNamespace(String url, String object) {
    TrackerUrl parsed = TrackerUrl.parse(url);
    assertThat(parsed.root() + "/" + parsed.object("obs")).isEqualTo(object);
  }

  @ParameterizedTest
  @CsvSource({
    "'', names no known store",
    "ftp://hunter2, names no known store",
    "s3://a hunter2, is malformed",
    "s3:hunter2, must be s3://BUCKET[/PREFIX]",
    "s3://Logs, in lower case",
    "s3://logs#hunter2, must be s3://",
    "s3://me:hunter2@logs, holds credentials",
    "s3://logs/../other, has a prefix",
    "s3://logs/a%2Fb, has a prefix",
    "s3://logs?secret=hunter2, 's3 takes region, endpoint'",
    "s3://logs?region=a&region=b, repeated option",
    "s3://logs?region=a/b, has a region",
    "s3://logs?endpoint=minio:9000, has an endpoint",
    "s3://logs?endpoint=https://me:hunter2@minio, has an endpoint",
    "gs://logs?region=eu, gs takes endpoint",
    "azblob://acme, must be azblob://ACCOUNT/CONTAINER",
    "configmap://obs/times, must be configmap://NAME",
    "configmap://times?a=b, configmap takes none"
  })
  void aBadUrlIsExplainedAndNotRepeated(String url, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TrackerUrl.parse(url))
        .withMessageContaining(message)
        .withMessageNotContaining("hunter2");
  }

  @Test
  void s3TakesItsRegionFromTheUrlOrTheEnvironment() {
    Map<String, String> environment = Map.of("AWS_REGION", "eu-west-1");
    TrackerUrl bare = TrackerUrl.parse("s3://logs");

    assertThat(S3Bucket.region(TrackerUrl.parse("s3://logs?region=eu-north-1"), environment))
        .isEqualTo("eu-north-1");
    assertThat(S3Bucket.region(bare, environment)).isEqualTo("eu-west-1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> S3Bucket.region(bare, Map.of()))
        .withMessageContaining("add ?region=REGION");
  }
}
