package io.zonestack.guard.downscale.tracker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import com.azure.core.credential.TokenRequestContext;
import com.azure.identity.WorkloadIdentityCredentialBuilder;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.auth.oauth2.UserCredentials;
import io.zonestack.devcluster.Loopback;
import io.zonestack.kube.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every call here fails. What counts is whether it came to the proxy or straight to the server. */
class HttpsProxyTest {
  private static final Duration PATIENT = Duration.ofMinutes(1);

  @AutoClose private final Refuser proxy = new Refuser();
  @AutoClose private final Refuser server = new Refuser();
  private final String endpoint = "https://" + server.address();

  HttpsProxyTest() throws IOException {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https://a.example | '' | true",
        "http://a.example | '' | false",
        "https://a.example | * | false",
        "https://a.example | b.example, A.example | false",
        "https://b.a.example | a.example | false",
        "https://b.a.example | .a.example | false",
        "https://b.a.example | *.a.example | false",
        "https://ba.example | a.example, | true",
        "https://a.example | a.example:443 | false",
        "https://a.example:9000 | a.example:443 | true",
        "https://10.1.2.3 | 10.0.0.0/8 | false",
        "https://11.1.2.3 | 10.0.0.0/8 | true",
        "https://a.example | 10.0.0.0/8,fd00::/8 | true"
      })
  void noProxyNamesDomainsPortsAndRanges(URI uri, String noProxy, boolean proxied) {
    var selector = HttpsProxy.of(Map.of("https_proxy", "127.0.0.1:3128", "no_proxy", noProxy));

    Proxy through = new Proxy(Proxy.Type.HTTP, new InetSocketAddress("127.0.0.1", 3128));
    assertThat(selector.select(uri)).containsExactly(proxied ? through : Proxy.NO_PROXY);
  }

  @Test
  void withoutTheVariableTheJvmChooses() {
    assertThat(HttpsProxy.of(Map.of("HTTPS_PROXY", ""))).isSameAs(ProxySelector.getDefault());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gs", "azblob"})
  void aStoreIsCalledThroughTheProxy(String scheme) {
    assertThatException().isThrownBy(() -> bucket(scheme, environment("")).get("a"));

    assertOnlyTheProxyWasCalled();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gs", "azblob"})
  void aStoreInNoProxyIsCalledDirectly(String scheme) {
    assertThatException().isThrownBy(() -> bucket(scheme, environment(Loopback.HOST)).get("a"));

    assertThat(server.requests).isNotEmpty();
    assertThat(proxy.requests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gs", "azblob"})
  void aProxyWithAPasswordIsRefusedWithoutQuotingIt(String scheme) {
    var environment = Map.of("HTTPS_PROXY", "http://me:hunter2@" + proxy.address());

    assertThatException()
        .isThrownBy(() -> bucket(scheme, environment).get("a"))
        .withMessageContaining("HTTPS_PROXY is not like")
        .withMessageNotContaining("hunter2");
  }

  @Test
  void aGoogleTokenIsFetchedThroughTheProxy() {
    GcsBucket.CredentialSource user =
        transport ->
            UserCredentials.newBuilder()
                .setClientId("id")
                .setClientSecret("secret")
                .setRefreshToken("token")
                .setTokenServerUri(URI.create(endpoint))
                .setHttpTransportFactory(() -> transport)
                .build();
    TrackerUrl url = TrackerUrl.parse("gs://ops?endpoint=https://" + proxy.address());
    Bucket bucket = new GcsBucket(url, user, HttpsProxy.of(environment("")), PATIENT);

    assertThatException().isThrownBy(() -> bucket.get("a"));

    assertOnlyTheProxyWasCalled();
  }

  @Test
  void anAzureTokenIsFetchedThroughTheProxy(@TempDir Path directory) throws IOException {
    var identity =
        new WorkloadIdentityCredentialBuilder()
            .tenantId("tenant")
            .clientId("id")
            .tokenFilePath(Files.writeString(directory.resolve("token"), "token").toString())
            .authorityHost(endpoint)
            .disableInstanceDiscovery()
            .maxRetry(0)
            .httpClient(AzureBucket.http(environment(""), PATIENT))
            .build();

    assertThatException()
        .isThrownBy(() -> identity.getTokenSync(new TokenRequestContext().addScopes("blobs")));

    assertOnlyTheProxyWasCalled();
  }

  private void assertOnlyTheProxyWasCalled() {
    assertThat(proxy.requests).containsOnly("CONNECT " + server.address() + " HTTP/1.1");
    assertThat(server.requests).isEmpty();
  }

  private Map<String, String> environment(String noProxy) {
    return Map.of("HTTPS_PROXY", "http://" + proxy.address(), "NO_PROXY", noProxy);
  }

  private Bucket bucket(String scheme, Map<String, String> proxies) {
    TrackerUrl url = TrackerUrl.parse(scheme + "://ops/times?endpoint=" + endpoint + "/ops");
    if (scheme.equals("gs")) {
      var token = OAuth2Credentials.create(new AccessToken("token", null));
      return new GcsBucket(url, transport -> token, HttpsProxy.of(proxies), PATIENT);
    }
    Map<String, String> environment = new HashMap<>(proxies);
    environment.put(AzureBucket.KEY_VARIABLE, "a2V5");
    return AzureBucket.open(url, environment, PATIENT);
  }

  /** Notes each connection on a loopback port, with its request line if it has one, and refuses. */
  private static final class Refuser implements AutoCloseable {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final ServerSocket socket;

    Refuser() throws IOException {
      socket = new ServerSocket(0, 0, InetAddress.getByName(Loopback.HOST));
      Threads.named("refuser").newThread(this::serve).start();
    }

    String address() {
      return Loopback.HOST + ":" + socket.getLocalPort();
    }

    private void serve() {
      while (!socket.isClosed()) {
        try (Socket caller = socket.accept()) {
          var in = new BufferedReader(new InputStreamReader(caller.getInputStream(), UTF_8));
          requests.add(in.read() == 'C' ? "C" + in.readLine() : "a TLS handshake");
          caller.getOutputStream().write("HTTP/1.1 403 Forbidden\r\n\r\n".getBytes(UTF_8));
        } catch (IOException e) {
          // The caller hung up, or the test is over.
        }
      }
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }
}
