package io.zonestack.cli.kubeconfig;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.zonestack.kube.Clients;
import io.zonestack.kube.RenewedHttpClient;
import io.zonestack.plan.BadInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Sends a user's credential with each call, and gets a new one when it expires or is rejected. */
final class Connection implements Interceptor {
  private static final String AUTHORIZATION = "Authorization";

  /** Watches retry often, and many failed logins in a row can lock an account. */
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);

  private final Config config;
  private final Optional<SSLParameters> serverName;
  private final User user;
  private volatile Credential credential = new Credential("", null, Instant.MIN);
  private @Nullable HttpClient http;
  private @Nullable BadInputException failure;
  private Instant nextLogin = Instant.MIN;

  Connection(Cluster cluster, User user, String namespace) {
    this.user = user;
    serverName = cluster.serverName();
    config = Clients.tune(cluster.config());
    config.setNamespace(namespace);
    user.impersonate(config);
  }

  KubernetesClient open() {
    return Clients.over(new RenewedHttpClient(http(), this::http), config);
  }

  private synchronized Credential credential() {
    if (Instant.now().isAfter(credential.expiry())) {
      Credential renewed = logIn();
      if (!Objects.equals(renewed.certificate(), credential.certificate())) {
        // Open connections keep the old certificate, and Java cannot close them one by one.
        http = null;
      }
      credential = renewed;
    }
    return credential;
  }

  private Credential logIn() {
    if (failure != null && Instant.now().isBefore(nextLogin)) {
      throw failure;
    }
    try {
      return user.logIn();
    } catch (BadInputException e) {
      failure = e;
      nextLogin = Instant.now().plus(PAUSE_AFTER_FAILURE);
      throw e;
    }
  }

  private synchronized HttpClient http() {
    ClientCertificate certificate = credential().certificate();
    if (http == null) {
      config.setClientCertData(null);
      http =
          Clients.transport(serverName)
              .newBuilder(certificate == null ? config : certificate.addTo(config))
              .addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, this)
              .build();
    }
    return http;
  }

  /**
   * {@link #http} has just renewed the credential, on the caller's thread and before its deadline.
   */
  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    String authorization = credential.authorization();
    if (!authorization.isEmpty()) {
      builder.setHeader(AUTHORIZATION, authorization);
    }
  }

  /** Sends a rejected call once more, if there is another token by now. */
  @Override
  public CompletableFuture<Boolean> afterFailure(
      BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
    if (response.code() != 401) {
      return completedFuture(false);
    }
    String rejected = Objects.toString(response.request().header(AUTHORIZATION), "");
    String next = replace(rejected);
    boolean again = !next.isEmpty() && !next.equals(rejected);
    if (again) {
      builder.setHeader(AUTHORIZATION, next);
    }
    return completedFuture(again);
  }

  private synchronized String replace(String rejected) {
    if (credential.authorization().equals(rejected)) {
      credential = new Credential(rejected, credential.certificate(), Instant.MIN);
    }
    try {
      return credential().authorization();
    } catch (BadInputException e) {
      // The call fails with its 401, and a later one tries to log in again.
      return rejected;
    }
  }
}
