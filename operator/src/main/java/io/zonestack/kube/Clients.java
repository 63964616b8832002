package io.zonestack.kube;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.zonestack.api.Keys;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLParameters;

/** Builds Kubernetes clients from an explicit configuration. */
public final class Clients {
  /** How long one call may take, retries included, unless {@link #within} says otherwise. */
  static final Duration DEADLINE = Duration.ofSeconds(15);

  private Clients() {}

  /** Builds a client for a configuration that holds its credentials. */
  public static KubernetesClient create(Config config) {
    return over(transport(Optional.empty()).newBuilder(tune(config)).build(), config);
  }

  /** The JDK's HTTP client on the shared workers, with the given TLS parameters if any. */
  public static HttpClient.Factory transport(Optional<SSLParameters> tls) {
    return new JdkHttpClientFactory() {
      @Override
      protected void additionalConfig(java.net.http.HttpClient.Builder builder) {
        builder.executor(Threads.WORKERS);
        tls.ifPresent(builder::sslParameters);
      }
    };
  }

  /**
   * Changes a configuration to the settings of all our clients. They retry a failed call only
   * twice, because controllers retry too, and do so from fresh state.
   */
  public static Config tune(Config config) {
    // HTTP/2 shares one connection. If that died, all watches and their replacements would stall.
    config.setHttp2Disable(true);
    config.setOnlyHttpWatches(true);
    config.setRequestRetryBackoffLimit(2);
    // With its default of 10 s, fabric8 would send a slow write again while the first still runs.
    config.setRequestTimeout((int) DEADLINE.toMillis());
    config.setUserAgent(Keys.MANAGER);
    return config;
  }

  /** Returns a client on the same connections that writes only while {@code mayWrite} is true. */
  public static KubernetesClient fenced(KubernetesClient client, BooleanSupplier mayWrite) {
    Interceptor fence =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            if (!request.method().equals("GET") && !mayWrite.getAsBoolean()) {
              throw new KubernetesClientException("this replica is not the leader");
            }
          }
        };
    HttpClient base = client.getHttpClient();
    HttpClient http =
        new RenewedHttpClient(
            base, () -> base.newBuilder().addOrReplaceInterceptor("fence", fence).build());
    return over(http, client.getConfiguration(), DEADLINE);
  }

  /** Returns a client on the same connections with another deadline. Keep it; do not close it. */
  public static KubernetesClient within(KubernetesClient client, Duration limit) {
    return over(client.getHttpClient(), client.getConfiguration(), limit);
  }

  /**
   * Builds a client that reads an object of unstated type as a {@code GenericKubernetesResource}.
   */
  public static KubernetesClient over(HttpClient http, Config tuned) {
    Json.SERIALIZATION.registerKubernetesResource(Status.class);
    return over(http, tuned, DEADLINE);
  }

  private static KubernetesClient over(HttpClient http, Config config, Duration limit) {
    return new KubernetesClientImpl(
        new DeadlineHttpClient(http, limit), config, () -> Threads.WORKERS, Json.SERIALIZATION);
  }
}
