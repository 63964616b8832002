package io.zonestack.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Plays the token services and the empty buckets of three clouds on loopback. It gives {@link
 * #ISSUED} to a caller that shows {@link #TOKEN}, or that asks as a pod on GKE does.
 */
final class CloudStandIn implements AutoCloseable {
  static final String TOKEN = "the-pods-token";
  static final String ISSUED = "issued-by-the-stand-in";

  /** The Authorization header of each call to a bucket. */
  final List<String> bucketCalls = new CopyOnWriteArrayList<>();

  final Path certificate;
  private final HttpServer plain;
  private final HttpsServer secure;

  CloudStandIn(Path directory) throws Exception {
    certificate = directory.resolve("stand-in.crt");
    plain = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    secure = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls(directory.resolve("stand-in.p12"))));
    for (HttpServer server : List.of(plain, secure)) {
      server.createContext("/", this::answer);
      server.start();
    }
  }

  String plainHost() {
    return "127.0.0.1:" + plain.getAddress().getPort();
  }

  String secureHost() {
    return "127.0.0.1:" + secure.getAddress().getPort();
  }

  private void answer(HttpExchange call) throws IOException {
    String uri = call.getRequestURI().toString();
    String authorization = String.valueOf(call.getRequestHeaders().getFirst("Authorization"));
    boolean hasToken =
        (authorization + new String(call.getRequestBody().readAllBytes(), UTF_8)).contains(TOKEN);
    String oauth =
        "{'access_token': '%s', 'token_type': 'Bearer', 'expires_in': 3600}".formatted(ISSUED);
    if (uri.contains("/openid-configuration")) {
      send(
          call,
          200,
          "{'issuer': '%1$s', 'authorization_endpoint': '%1$s/authorize', 'token_endpoint': '%1$s/token'}"
              .formatted("https://" + secureHost() + "/adfs"));
    } else if (uri.startsWith("/computeMetadata/")) {
      send(call, uri.contains("/token") ? 200 : 404, oauth);
    } else if (uri.contains("/token")) {
      send(call, hasToken ? 200 : 403, oauth);
    } else if (uri.equals("/pod-identity")) {
      send(
          call,
          hasToken ? 200 : 403,
          "{'AccessKeyId': '%s', 'SecretAccessKey': 's', 'Token': 't', 'Expiration': '2999-01-01T00:00:00Z'}"
              .formatted(ISSUED));
    } else {
      bucketCalls.add(authorization);
      answerAsBucket(call, uri);
    }
  }

  private static void answerAsBucket(HttpExchange call, String uri) throws IOException {
    if (uri.contains("restype=container")) {
      send(call, 200, "<EnumerationResults><Blobs/><NextMarker/></EnumerationResults>");
    } else if (uri.contains("prefix=")) {
      send(call, 200, uri.startsWith("/storage/") ? "{}" : "<ListBucketResult/>");
    } else {
      call.getResponseHeaders().set("x-ms-error-code", "BlobNotFound");
      send(call, 404, "<Error><Code>NoSuchKey</Code></Error>");
    }
  }

  private static void send(HttpExchange call, int status, String body) throws IOException {
    byte[] bytes = body.replace('\'', '"').getBytes(UTF_8);
    call.getResponseHeaders()
        .set("Content-Type", body.startsWith("<") ? "text/xml" : "application/json");
    try (call) {
      boolean head = call.getRequestMethod().equals("HEAD");
      call.sendResponseHeaders(status, head ? -1 : bytes.length);
      if (!head) {
        call.getResponseBody().write(bytes);
      }
    }
  }

  private SSLContext tls(Path store) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String flags =
        "-genkeypair -keyalg EC -alias a -dname CN=a -ext san=ip:127.0.0.1 -storepass secret";
    var command = new ProcessBuilder(keytool, "-keystore", store.toString());
    command.command().addAll(List.of(flags.split(" ")));
    assertThat(command.start().waitFor()).isZero();
    char[] password = "secret".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    String encoded = Base64.getMimeEncoder().encodeToString(keys.getCertificate("a").getEncoded());
    Files.writeString(
        certificate, "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n");
    var managers = KeyManagerFactory.getInstance("SunX509");
    managers.init(keys, password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    return context;
  }

  @Override
  public void close() {
    plain.stop(0);
    secure.stop(0);
  }
}
