package io.zonestack.loki;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Threads;
import io.zonestack.pki.TlsSecret;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP clients for pods: one for plain HTTP, and one for each client certificate and server
 * name. They are made at the first call, so that an operator with no stack has no threads for them.
 */
final class PodClients {
  /** How long a Secret is used before it is read again. */
  private static final Duration REREAD = Duration.ofSeconds(10);

  /** A client that is not used for this long is dropped, together with its thread. */
  private static final Duration UNUSED = Duration.ofMinutes(5);

  private record Entry(TlsSecret secret, HttpClient client, Instant readAt) {}

  private final Function<Key, Optional<ObjectNode>> secrets;
  private final InstantSource clock;
  private final Map<PodTls, Entry> entries = new ConcurrentHashMap<>();
  private @Nullable HttpClient plain;

  PodClients(Function<Key, Optional<ObjectNode>> secrets, InstantSource clock) {
    this.secrets = secrets;
    this.clock = clock;
  }

  /** Throws if the pod needs a client certificate, and none has ever been read. */
  HttpClient of(@Nullable PodTls tls) throws ConnectException {
    Instant now = clock.instant();
    entries.values().removeIf(entry -> now.isAfter(entry.readAt().plus(UNUSED)));
    if (tls == null) {
      return plain();
    }
    Entry last = entries.get(tls);
    if (last != null && now.isBefore(last.readAt().plus(REREAD))) {
      return last.client();
    }
    TlsSecret secret = read(tls).orElse(last == null ? null : last.secret());
    if (secret == null) {
      throw new ConnectException("no client certificate can be read from Secret " + tls.secret());
    }
    HttpClient client =
        last != null && last.secret().equals(secret)
            ? last.client()
            : mutual(secret, tls.serverName());
    entries.put(tls, new Entry(secret, client, now));
    return client;
  }

  private Optional<TlsSecret> read(PodTls tls) {
    try {
      return secrets
          .apply(new Key(tls.namespace(), tls.secret()))
          .flatMap(secret -> TlsSecret.fromSecretData(Json.texts(secret.path("data"))));
    } catch (KubernetesClientException e) {
      return Optional.empty();
    }
  }

  private synchronized HttpClient plain() {
    if (plain == null) {
      plain = builder().build();
    }
    return plain;
  }

  /** The JDK verifies the name that it sends as SNI, where the URL has only an IP address. */
  private static HttpClient mutual(TlsSecret secret, String serverName) {
    SSLParameters parameters = new SSLParameters();
    parameters.setServerNames(List.of(new SNIHostName(serverName)));
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    return builder().sslContext(secret.sslContext()).sslParameters(parameters).build();
  }

  private static HttpClient.Builder builder() {
    return HttpClient.newBuilder()
        .executor(Threads.WORKERS)
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY)
        .followRedirects(HttpClient.Redirect.NEVER)
        .connectTimeout(Duration.ofSeconds(3));
  }
}
