package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.zonestack.devcluster.DevCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;

/**
 * Calls the API server as the administrator. It uses plain HTTP and never retries, so that the
 * benchmark sees each failure and times single requests.
 */
final class AdminClient {
  static final String MUTATING =
      "apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/zonestack";
  static final String VALIDATING = MUTATING.replace("mutating", "validating");

  static final ObjectMapper JSON = new ObjectMapper();

  /** A response. Its code is 0 if the request got none. */
  record Reply(int code, String body) {
    boolean isOk() {
      return code / 100 == 2;
    }

    Reply orThrow() {
      if (!isOk()) {
        throw new IllegalStateException("the API server answered " + code + ": " + body);
      }
      return this;
    }

    JsonNode json() {
      try {
        return JSON.readTree(orThrow().body);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final DevCluster cluster;
  private final HttpClient http;

  AdminClient(DevCluster cluster) {
    this.cluster = cluster;
    http =
        HttpClient.newBuilder()
            .sslContext(cluster.tls())
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
  }

  Reply get(String path) {
    return call("GET", path, "json", "");
  }

  Reply post(String path, KubernetesResource object) {
    return call("POST", path, "json", cluster.client().getKubernetesSerialization().asJson(object));
  }

  Reply post(String path, String yaml) {
    return call("POST", path, "yaml", yaml);
  }

  Reply patch(String path, String mergePatch) {
    return call("PATCH", path, "merge-patch+json", mergePatch);
  }

  /** Makes a server-side apply of an object whose kind is its resource's name, less the "s". */
  Reply apply(JsonNode object) {
    ObjectKey key = ObjectKey.of(object);
    String version = object.path("apiVersion").asText();
    String path =
        "%s/%s/namespaces/%s/%ss/%s?fieldManager=bench"
            .formatted(
                version.contains("/") ? "apis" : "api",
                version,
                key.namespace(),
                object.path("kind").asText().toLowerCase(Locale.ROOT),
                key.name());
    return call("PATCH", path, "apply-patch+yaml", object.toString());
  }

  /** Deletes an object or a collection, with no grace period. */
  Reply delete(String path) {
    return call("DELETE", path, "json", "{\"gracePeriodSeconds\":0}");
  }

  InputStream stream(String path) throws IOException, InterruptedException {
    return http.send(request(path).build(), HttpResponse.BodyHandlers.ofInputStream()).body();
  }

  private Reply call(String method, String path, String type, String body) {
    HttpRequest request =
        request(path)
            .header("Content-Type", "application/" + type)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      return new Reply(response.statusCode(), response.body());
    } catch (IOException e) {
      return new Reply(0, e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Reply(0, e.toString());
    }
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(cluster.url() + "/" + path))
        .timeout(Duration.ofSeconds(90))
        .header("Authorization", "Bearer " + cluster.client().getConfiguration().getOauthToken());
  }
}
