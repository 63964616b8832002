package io.zonestack.admission;

import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfigBuilder;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the API server reaches the webhooks, and where they listen.
 *
 * @param url the address to register, or null for the Service in the operator's namespace
 * @param clientAuthorities callers need a certificate from one of these, unless there are none
 */
public record WebhookSettings(
    @Nullable URI url,
    InetSocketAddress listen,
    List<X509Certificate> clientAuthorities,
    Duration certificateLifetime) {

  private static final String SERVICE = "zonestack-webhook";

  /** Returns the names that the serving certificate must carry. */
  Set<String> hostNames(String namespace) {
    if (url != null) {
      return Set.of(url.getHost().replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT));
    }
    return Set.of(SERVICE + "." + namespace + ".svc");
  }

  WebhookClientConfig clientConfig(String namespace, String path, String caBundle) {
    WebhookClientConfigBuilder config = new WebhookClientConfigBuilder().withCaBundle(caBundle);
    return url != null
        ? config.withUrl(url.resolve(path).toString()).build()
        : config.withNewService(SERVICE, namespace, path, 443).build();
  }
}
