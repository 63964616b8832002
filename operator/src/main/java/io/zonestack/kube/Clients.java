package io.zonestack.kube;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.kubernetes.api.model.NamedExtension;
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
import io.fabric8.kubernetes.client.utils.Serialization;
import io.zonestack.api.Keys;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Builds Kubernetes clients from an explicit configuration. */
public final class Clients {
  private static final Executor TASKS = Executors.newCachedThreadPool(Threads.named("client"));

  private Clients() {}

  /**
   * A client that reads an object of unstated type as a {@code GenericKubernetesResource}, and
   * retries little: work queues do that, from fresh state.
   */
  public static KubernetesClient create(Config config) {
    // With HTTP/2 one dead connection would stall every watch and every replacement of one.
    config.setHttp2Disable(true);
    config.setOnlyHttpWatches(true);
    config.setRequestRetryBackoffLimit(2);
    config.setUserAgent(Keys.MANAGER);
    Json.SERIALIZATION.registerKubernetesResource(Status.class);
    return over(new JdkHttpClientFactory().newBuilder(config).build(), config);
  }

  /**
   * Has the client read a kubeconfig's extensions as plain maps. Otherwise it loads the class of
   * every kind that it knows, in case an extension is one, which costs time and memory.
   */
  @SuppressWarnings("deprecation") // The kubeconfig parser uses this mapper and takes no other.
  public static void prepareKubeconfigParser() {
    Serialization.jsonMapper().addMixIn(NamedExtension.class, PlainExtension.class);
  }

  /** The annotations that replace those of {@link NamedExtension}. */
  interface PlainExtension {
    @JsonDeserialize
    Object getExtension();

    @JsonDeserialize
    void setExtension(Object extension);
  }

  /** The same connection, refusing every write for which {@code mayWrite} is false. */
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
    HttpClient http =
        client.getHttpClient().newBuilder().addOrReplaceInterceptor("fence", fence).build();
    return over(http, client.getConfiguration());
  }

  private static KubernetesClient over(HttpClient http, Config config) {
    return new KubernetesClientImpl(http, config, () -> TASKS, Json.SERIALIZATION);
  }
}
