package io.zonestack.cli.kubeconfig;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.zonestack.kube.Json;
import io.zonestack.kube.NoProxy;
import io.zonestack.pki.Pem;
import io.zonestack.plan.BadInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;

/** A kubeconfig's cluster: where the API server is, how to reach it, and how to know it. */
final class Cluster {
  private static final String AUTHORITY = "certificate-authority";
  private static final String INSECURE = "insecure-skip-tls-verify";
  private static final String SERVER_NAME = "tls-server-name";
  private static final String PROXY = "proxy-url";

  private final Entry entry;
  private final Map<String, String> environment;
  private final URI server;

  Cluster(Entry entry, Map<String, String> environment) {
    this.entry = entry;
    this.environment = environment;
    Entry field = entry.get("server");
    server =
        parse(field.text())
            .filter(url -> url.toString().matches("https?://[^@/]+(/[^?#]*)?"))
            .orElseThrow(
                () ->
                    field.refuse(
                        "is not like https://HOST[:PORT][/PATH], with no _ in HOST; correct it"));
  }

  private static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text)).filter(u -> u.getHost() != null && u.getPort() <= 65535);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  boolean hasTls() {
    return server.getScheme().equals("https");
  }

  boolean isOnLoopback() {
    return server.getHost().matches("localhost|127\\.[0-9.]+|\\[::1]");
  }

  /** Returns a configuration with no user. It takes nothing from fabric8's own variables. */
  Config config() {
    Config config = Config.empty();
    config.setMasterUrl(server.toString());
    byte[] authority = entry.fileOrData(AUTHORITY);
    boolean insecure = entry.get(INSECURE).isTrue();
    if (authority.length > 0) {
      if (insecure) {
        throw entry.refuse("sets both " + AUTHORITY + " and " + INSECURE + "; remove one");
      }
      byte[] certificates = Pem.blocks("CERTIFICATE", authority);
      if (Pem.certificates(certificates).isEmpty()) {
        throw entry.refuse("its " + AUTHORITY + " holds no PEM certificate; get a new copy");
      }
      config.setCaCertData(Base64.getEncoder().encodeToString(certificates));
    }
    config.setTrustCerts(insecure);
    proxy().ifPresent(hasTls() ? config::setHttpsProxy : config::setHttpProxy);
    return config;
  }

  private Optional<String> proxy() {
    Entry own = entry.get(PROXY);
    if (own.isSet()) {
      return Optional.of(checkProxy(own.text(), own::refuse));
    }
    String name = hasTls() ? "HTTPS_PROXY" : "HTTP_PROXY";
    String url = variable(name);
    if (url.isEmpty() || isOnLoopback() || NoProxy.covers(variable("NO_PROXY"), server)) {
      return Optional.empty();
    }
    String fix = ", or add " + server.getHost() + " to NO_PROXY";
    return Optional.of(
        checkProxy(
            url.contains("://") ? url : "http://" + url,
            problem -> new BadInputException(name + ": " + problem + fix)));
  }

  private String variable(String name) {
    String value = environment.getOrDefault(name, "");
    return value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value;
  }

  /** Returns the proxy's URL with a port, which fabric8 needs. */
  private static String checkProxy(String text, Function<String, BadInputException> refuse) {
    URI url =
        parse(text).orElseThrow(() -> refuse.apply("is not like http://HOST:PORT; correct it"));
    if (!"http".equalsIgnoreCase(url.getScheme())) {
      throw refuse.apply(
          "Java's client supports neither SOCKS nor TLS to a proxy; use an http:// proxy");
    }
    if (url.getUserInfo() != null) {
      // By default, Java leaves a proxy's password out of CONNECT.
      System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    }
    String authority = url.getRawAuthority().replaceFirst(":$", "");
    return "http://" + authority + (url.getPort() < 0 ? ":80" : "");
  }

  /** Returns the TLS settings for {@code tls-server-name}, which fabric8's JDK client ignores. */
  Optional<SSLParameters> serverName() {
    Entry name = entry.get(SERVER_NAME);
    if (!hasTls() || !name.isSet() || name.text().equalsIgnoreCase(server.getHost())) {
      return Optional.empty();
    }
    // Java's client takes a name from its settings only if the URL has none.
    if (!NoProxy.isAddress(server.getHost()) || NoProxy.isAddress(name.text())) {
      throw name.refuse(
          "works only as a DNS name beside a server that is an IP address; write the server so");
    }
    SSLParameters parameters = new SSLParameters(null, new String[] {"TLSv1.3", "TLSv1.2"});
    try {
      parameters.setServerNames(List.of(new SNIHostName(name.text())));
    } catch (IllegalArgumentException e) {
      throw name.refuse("is no DNS name; correct it");
    }
    return Optional.of(parameters);
  }

  /** Returns what an exec plugin with {@code provideClusterInfo} is told. */
  ObjectNode describe() {
    ObjectNode info = Json.object();
    for (String key : List.of("server", SERVER_NAME, INSECURE, PROXY, "disable-compression")) {
      if (entry.get(key).isSet()) {
        info.set(key, entry.get(key).value());
      }
    }
    byte[] authority = entry.fileOrData(AUTHORITY);
    if (authority.length > 0) {
      info.put(AUTHORITY + "-data", authority);
    }
    info.putNull("config");
    for (Entry extension : entry.get("extensions").items()) {
      if (extension.get("name").text().equals("client.authentication.k8s.io/exec")) {
        info.set("config", extension.value().get("extension"));
      }
    }
    return info;
  }
}
