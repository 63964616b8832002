package io.zonestack.guard.downscale.tracker;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Amazon S3, or a server that speaks its API and honours conditional writes. */
record S3Bucket(S3Client client, String bucket) implements Bucket {
  static Bucket open(TrackerUrl url, Map<String, String> environment, Duration timeout) {
    var credentials = DefaultCredentialsProvider.builder().build();
    return new S3Bucket(client(url, region(url, environment), credentials, timeout), url.name());
  }

  /** Picks the region. The SDK would ask the instance metadata service for it during start-up. */
  static String region(TrackerUrl url, Map<String, String> environment) {
    String region = url.region() != null ? url.region() : environment.get("AWS_REGION");
    if (region != null && !region.isBlank()) {
      return region;
    }
    if (url.endpoint() == null) {
      throw TrackerUrl.bad("needs a region; add ?region=REGION or set AWS_REGION");
    }
    return Region.US_EAST_1.id();
  }

  static S3Client client(
      TrackerUrl url, String region, AwsCredentialsProvider credentials, Duration timeout) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder().connectionTimeout(timeout).socketTimeout(timeout))
            .region(Region.of(region))
            .credentialsProvider(credentials)
            // Several compatible servers reject the trailing checksums that the SDK prefers.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false));
    if (url.endpoint() != null) {
      builder.endpointOverride(url.endpoint()).forcePathStyle(true);
    }
    return builder.build();
  }

  @Override
  public Optional<Blob> get(String name) throws IOException {
    try (var content = client.getObject(request -> request.bucket(bucket).key(name))) {
      return Optional.of(Blob.read(content, content.response().eTag()));
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    } catch (S3Exception e) {
      throw brief(e);
    }
  }

  @Override
  public boolean put(String name, String text, @Nullable String version) throws IOException {
    PutObjectRequest request =
        PutObjectRequest.builder()
            .bucket(bucket)
            .key(name)
            .contentType(CONTENT_TYPE)
            .ifMatch(version)
            .ifNoneMatch(version == null ? "*" : null)
            // MinIO drops the connection after a refused write, which would fail the next request.
            .overrideConfiguration(call -> call.putHeader("Connection", "close"))
            .build();
    try {
      client.putObject(request, RequestBody.fromString(text));
      return true;
    } catch (S3Exception e) {
      if (e instanceof NoSuchKeyException || e.statusCode() == 409 || e.statusCode() == 412) {
        return false;
      }
      throw brief(e);
    }
  }

  /** Shortens an error. The SDK's message has a request ID, so it would differ at every retry. */
  private static IOException brief(S3Exception e) {
    String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
    return new IOException("status " + e.statusCode() + (code == null ? "" : ", " + code), e);
  }
}
