package io.zonestack.guard.downscale.tracker;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.FixedDelayOptions;
import com.azure.core.http.policy.RetryOptions;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.common.StorageSharedKeyCredential;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A container in Azure Blob Storage. */
record AzureBucket(BlobContainerClient container) implements Bucket {
  static final String KEY_VARIABLE = "AZURE_STORAGE_KEY";

  /** Without an account key, the SDK looks for a workload or managed identity. */
  static Bucket open(TrackerUrl url, Map<String, String> environment, Duration timeout) {
    String key = environment.getOrDefault(KEY_VARIABLE, "");
    String azure = "https://" + url.name() + ".blob.core.windows.net";
    HttpClient http = http(environment, timeout);
    BlobServiceClientBuilder builder =
        new BlobServiceClientBuilder()
            .endpoint(url.endpoint() == null ? azure : url.endpoint().toString())
            // The SDK's default is the newest version, which reaches some regions months later.
            .serviceVersion(BlobServiceVersion.V2023_11_03)
            .retryOptions(new RetryOptions(new FixedDelayOptions(1, Duration.ofMillis(200))))
            .httpClient(http);
    if (key.isBlank()) {
      builder.credential(new DefaultAzureCredentialBuilder().httpClient(http).build());
    } else {
      builder.credential(new StorageSharedKeyCredential(url.name(), key.strip()));
    }
    return new AzureBucket(builder.buildClient().getBlobContainerClient(url.container()));
  }

  /** The client for both the blobs and the credentials. */
  static HttpClient http(Map<String, String> environment, Duration timeout) {
    var jdk = java.net.http.HttpClient.newBuilder().proxy(HttpsProxy.of(environment));
    return new JdkHttpClientBuilder(jdk)
        .connectionTimeout(timeout)
        .responseTimeout(timeout)
        .build();
  }

  @Override
  public Optional<Blob> get(String name) throws IOException {
    var blob = container.getBlobClient(name);
    var content = new ByteArrayOutputStream();
    var range = new BlobRange(0, MOST_BYTES + 1L);
    try {
      var response =
          blob.downloadStreamWithResponse(content, range, null, null, false, null, Context.NONE);
      return Optional.of(
          new Blob(content.toByteArray(), response.getDeserializedHeaders().getETag()));
    } catch (BlobStorageException e) {
      if (BlobErrorCode.BLOB_NOT_FOUND.equals(e.getErrorCode())) {
        return Optional.empty();
      }
      if (e.getStatusCode() == 416) {
        // An empty blob answers any range with 416.
        return Optional.of(new Blob(new byte[0], blob.getProperties().getETag()));
      }
      throw brief(e);
    }
  }

  @Override
  public boolean put(String name, String text, @Nullable String version) throws IOException {
    BlockBlobSimpleUploadOptions upload =
        new BlockBlobSimpleUploadOptions(BinaryData.fromString(text))
            .setHeaders(new BlobHttpHeaders().setContentType(CONTENT_TYPE))
            .setRequestConditions(
                new BlobRequestConditions()
                    .setIfMatch(version)
                    .setIfNoneMatch(version == null ? "*" : null));
    var blob = container.getBlobClient(name).getBlockBlobClient();
    try {
      blob.uploadWithResponse(upload, null, Context.NONE);
      return true;
    } catch (BlobStorageException e) {
      if (BlobErrorCode.CONDITION_NOT_MET.equals(e.getErrorCode())
          || BlobErrorCode.BLOB_ALREADY_EXISTS.equals(e.getErrorCode())) {
        return false;
      }
      throw brief(e);
    }
  }

  /** Shortens an error, since the SDK's message can quote the request's signature. */
  private static IOException brief(BlobStorageException e) {
    return new IOException("status " + e.getStatusCode() + ", " + e.getErrorCode());
  }
}
