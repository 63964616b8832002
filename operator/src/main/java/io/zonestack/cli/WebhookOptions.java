package io.zonestack.cli;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.admission.WebhookSettings;
import io.zonestack.pki.Pem;
import io.zonestack.plan.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code run} that say whether and where the webhooks are served. */
final class WebhookOptions {
  private static final int DEFAULT_PORT = 9443;

  @Option(
      names = "--no-webhooks",
      description =
          "Serve no webhooks: pods get their zones just after binding, and evictions and hand-made downscales are not guarded.")
  private boolean off;

  @Option(
      names = "--webhook-url",
      paramLabel = "URL",
      description =
          "Where the API server reaches this process. Default: the Service in a cluster, and loopback beside an API server on loopback.")
  private @Nullable String url;

  @Option(
      names = "--webhook-port",
      paramLabel = "P",
      description = "The port to listen on. Default: the URL's, or 9443.")
  private @Nullable Integer port;

  @Option(
      names = "--webhook-client-ca",
      paramLabel = "FILE",
      description = "Accept only callers with a client certificate from these authorities.")
  private @Nullable Path clientCa;

  @Option(
      names = "--certificate-lifetime",
      paramLabel = "D",
      defaultValue = "8760h",
      description =
          "How long the webhooks' certificate lasts; it is renewed after two thirds of that. Default: ${DEFAULT-VALUE}.")
  private Duration lifetime;

  /** Checks the flags. Returns null if webhooks are off. */
  @Nullable WebhookSettings settings(ClusterOptions cluster, InetAddress listen) {
    if (off) {
      return null;
    }
    if (lifetime.compareTo(Duration.ofSeconds(30)) < 0) {
      throw new BadInputException("--certificate-lifetime: a renewal needs time; use 30s or more");
    }
    URI address = url == null ? null : parse(url);
    int urlPort = address == null ? DEFAULT_PORT : address.getPort() < 0 ? 443 : address.getPort();
    int listenPort = RunCommand.checkPort("--webhook-port", requireNonNullElse(port, urlPort));
    if (address == null && !cluster.isInCluster()) {
      if (!cluster.isOnLoopback()) {
        throw new BadInputException(
            "the API server cannot reach this machine's loopback; pass --webhook-url, or --no-webhooks");
      }
      address = URI.create("https://127.0.0.1:" + listenPort);
    }
    return new WebhookSettings(
        address,
        new InetSocketAddress(listen, listenPort),
        clientCa == null ? List.of() : readAuthorities(clientCa),
        lifetime);
  }

  private static List<X509Certificate> readAuthorities(Path file) {
    try {
      List<X509Certificate> authorities = Pem.certificates(Files.readAllBytes(file));
      if (!authorities.isEmpty()) {
        return authorities;
      }
    } catch (IOException e) {
      // It is refused below.
    }
    throw new BadInputException(
        "--webhook-client-ca: " + file + " is no readable file of PEM certificates");
  }

  private static URI parse(String text) {
    try {
      // Parsing it as a server's address refuses a bad host or port.
      if (text.matches("https://[^/@?#]+/?")) {
        return new URI(text).parseServerAuthority();
      }
    } catch (URISyntaxException e) {
      // It is refused below.
    }
    throw new BadInputException(
        "--webhook-url: use https://HOST[:PORT], with no user, path or query");
  }
}
