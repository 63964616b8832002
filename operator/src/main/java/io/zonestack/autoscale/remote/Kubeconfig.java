package io.zonestack.autoscale.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.kube.Clients;
import io.zonestack.pki.Pem;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Documents;
import java.io.ByteArrayInputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The few settings that are taken from a user's kubeconfig. Any other is refused, since it could
 * run a program, read a file or pick a route with the operator's privileges.
 */
public record Kubeconfig(
    String server,
    @Nullable String authority,
    boolean insecure,
    @Nullable String token,
    @Nullable String certificate,
    @Nullable String key) {
  /** Cluster API keeps a kubeconfig under the key {@code value}. */
  private static final List<String> SECRET_KEYS = List.of("kubeconfig", "value");

  /** Parsed YAML takes many times its size, and any user may supply this file. */
  private static final int MAX_BYTES = 256 << 10;

  private static final String AUTHORITY = "certificate-authority-data";
  private static final String INSECURE = "insecure-skip-tls-verify";
  private static final String CERTIFICATE = "client-certificate-data";
  private static final String KEY = "client-key-data";
  private static final String TOKEN = "token";
  private static final List<String> HARMLESS = List.of("extensions", "disable-compression");

  /** Reads the current context of the kubeconfig in a Secret. */
  public static Kubeconfig from(Secret secret, AllowedServers allowed) throws KubeconfigException {
    JsonNode file = document(secret);
    JsonNode contexts = file.path("contexts");
    String current = file.path("current-context").asText("");
    if (current.isEmpty() && contexts.size() == 1) {
      current = contexts.at("/0/name").asText();
    }
    JsonNode context = named(file, "context", current);
    JsonNode cluster = named(file, "cluster", context.path("cluster").asText());
    JsonNode user = named(file, "user", context.path("user").asText());
    refuseOtherFields(cluster, "cluster", List.of("server", AUTHORITY, INSECURE));
    refuseOtherFields(user, "user", List.of(TOKEN, CERTIFICATE, KEY));

    String server =
        AllowedServers.canonical(cluster.path("server").asText())
            .orElseThrow(() -> invalid("its server is not like https://HOST[:PORT][/PATH]"));
    if (!allowed.urls().contains(server)) {
      throw new KubeconfigException(
          "ServerNotAllowed",
          "an administrator must add " + server + " to the operator's --member-clusters");
    }
    Kubeconfig config =
        new Kubeconfig(
            server,
            value(cluster, AUTHORITY),
            cluster.path(INSECURE).asBoolean(),
            value(user, TOKEN),
            value(user, CERTIFICATE),
            value(user, KEY));
    if ((config.certificate == null) != (config.key == null)
        || (config.token == null && config.key == null)) {
      throw invalid("its user needs a token, or both " + CERTIFICATE + " and " + KEY);
    }
    return config;
  }

  /** Makes a client from an empty configuration, so it has none of the operator's credentials. */
  public KubernetesClient connect() throws KubeconfigException {
    Config config = Config.empty();
    config.setMasterUrl(server + "/");
    config.setCaCertData(authority);
    config.setTrustCerts(insecure);
    config.setOauthToken(token);
    config.setClientCertData(certificate);
    config.setClientKeyData(key);
    try {
      if (certificate != null) {
        // fabric8 would take every key in PKCS #8 for RSA.
        config.setClientKeyAlgo(
            Pem.decodeCertificates(certificate).get(0).getPublicKey().getAlgorithm());
      }
      return Clients.create(config);
    } catch (RuntimeException e) {
      throw invalid("its certificates or its key are not base64 of PEM");
    }
  }

  @Override
  public String toString() {
    return "the kubeconfig for " + server;
  }

  private static JsonNode document(Secret secret) throws KubeconfigException {
    Map<String, String> data = secret.getData();
    String key =
        SECRET_KEYS.stream()
            .filter(data::containsKey)
            .findFirst()
            .orElseThrow(() -> invalid("it has no key named kubeconfig"));
    byte[] bytes = Base64.getDecoder().decode(data.get(key));
    if (bytes.length > MAX_BYTES) {
      String fix = "use `kubectl config view --minify --flatten`";
      throw invalid("its key " + key + " is larger than 256 KiB; " + fix);
    }
    List<ObjectNode> documents;
    try {
      documents = Documents.read(new ByteArrayInputStream(bytes), key);
    } catch (BadInputException e) {
      // The parser's message is dropped, because it might quote a credential.
      documents = List.of();
    }
    if (documents.size() != 1) {
      throw invalid("its key " + key + " is not one YAML or JSON kubeconfig");
    }
    return documents.get(0);
  }

  private static JsonNode named(JsonNode file, String part, String name)
      throws KubeconfigException {
    for (JsonNode entry : file.path(part + "s")) {
      if (entry.path("name").asText().equals(name) && entry.path(part).isObject()) {
        return entry.path(part);
      }
    }
    throw invalid("its current-context leads to no entry of " + part + "s");
  }

  private static void refuseOtherFields(JsonNode entry, String part, List<String> known)
      throws KubeconfigException {
    for (Map.Entry<String, JsonNode> field : entry.properties()) {
      String name = field.getKey();
      if (!known.contains(name) && !HARMLESS.contains(name) && !field.getValue().isNull()) {
        String shown = name.matches("[-a-zA-Z]{1,24}") ? name : "an unknown field";
        throw invalid(
            "its %s sets %s, which is refused; use only %s"
                .formatted(part, shown, String.join(", ", known)));
      }
    }
  }

  /** Checks a value here, because an HTTP client that rejects a header quotes it in its error. */
  private static @Nullable String value(JsonNode entry, String field) throws KubeconfigException {
    String text = entry.path(field).asText("").strip();
    String value = field.equals(TOKEN) ? text : text.replaceAll("\\s", "");
    if (!value.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw invalid("its " + field + " holds a space or a character beyond ASCII");
    }
    return value.isEmpty() ? null : value;
  }

  private static KubeconfigException invalid(String message) {
    return new KubeconfigException("BadKubeconfig", message);
  }
}
