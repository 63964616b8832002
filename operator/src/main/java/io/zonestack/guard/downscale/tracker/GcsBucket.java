package io.zonestack.guard.downscale.tracker;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.StorageScopes;
import com.google.auth.Credentials;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.GoogleCredentials;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Google Cloud Storage, through Google's client for its JSON API, which needs no gRPC. */
final class GcsBucket implements Bucket {
  private final HttpTransport transport;
  private final Storage storage;
  private final String bucket;
  private final CredentialSource source;
  private final int timeoutMillis;
  private volatile @Nullable Credentials credentials;

  /** Finds credentials. It is asked at the first request, as it may need a network call. */
  interface CredentialSource {
    Credentials find(HttpTransport transport) throws IOException;
  }

  GcsBucket(TrackerUrl url, CredentialSource source, ProxySelector proxies, Duration timeout) {
    this.bucket = url.name();
    this.source = source;
    this.timeoutMillis = (int) timeout.toMillis();
    this.transport =
        new NetHttpTransport.Builder().setConnectionFactory(to -> connect(to, proxies)).build();
    Storage.Builder builder =
        new Storage.Builder(transport, GsonFactory.getDefaultInstance(), this::prepare)
            .setApplicationName("zonestack");
    if (url.endpoint() != null) {
      builder.setRootUrl(url.endpoint().toString());
    }
    this.storage = builder.build();
  }

  static Bucket open(TrackerUrl url, Map<String, String> environment, Duration timeout) {
    return new GcsBucket(
        url,
        transport ->
            GoogleCredentials.getApplicationDefault(() -> transport)
                .createScoped(StorageScopes.DEVSTORAGE_READ_WRITE),
        HttpsProxy.of(environment),
        timeout);
  }

  private static HttpURLConnection connect(URL url, ProxySelector proxies) throws IOException {
    URI server = URI.create(url.getProtocol() + "://" + url.getAuthority());
    return (HttpURLConnection) url.openConnection(proxies.select(server).get(0));
  }

  @Override
  public Optional<Blob> get(String name) throws IOException {
    HttpResponse response;
    try {
      response = storage.objects().get(bucket, name).executeMedia();
    } catch (HttpResponseException e) {
      // Only the text tells a missing object from a missing bucket.
      if (e.getStatusCode() == 404 && !String.valueOf(e.getContent()).contains("bucket does not")) {
        return Optional.empty();
      }
      throw e;
    }
    try {
      String generation = response.getHeaders().getFirstHeaderStringValue("x-goog-generation");
      if (generation == null) {
        throw new IOException("the server sent no x-goog-generation header");
      }
      return Optional.of(Blob.read(response.getContent(), generation));
    } finally {
      response.disconnect();
    }
  }

  @Override
  public boolean put(String name, String text, @Nullable String version) throws IOException {
    var content = new ByteArrayContent(CONTENT_TYPE, text.getBytes(StandardCharsets.UTF_8));
    var insert = storage.objects().insert(bucket, null, content).setName(name);
    insert.setIfGenerationMatch(version == null ? 0 : Long.parseLong(version));
    insert.setDisableGZipContent(true);
    insert.getMediaHttpUploader().setDirectUploadEnabled(true);
    try {
      insert.execute();
      return true;
    } catch (HttpResponseException e) {
      if (e.getStatusCode() == 412) {
        return false;
      }
      throw e;
    }
  }

  private void prepare(HttpRequest request) throws IOException {
    Credentials found = credentials;
    if (found == null) {
      found = source.find(transport);
      credentials = found;
    }
    new HttpCredentialsAdapter(found).initialize(request);
    request.setConnectTimeout(timeoutMillis).setReadTimeout(timeoutMillis);
  }
}
