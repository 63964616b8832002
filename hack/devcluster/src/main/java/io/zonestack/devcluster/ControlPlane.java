package io.zonestack.devcluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The processes of a cluster, their flags and their credentials. */
final class ControlPlane implements AutoCloseable {
  static final String ADMIN = "admin";
  static final String SIMULATOR = "devcluster:simulator";
  static final String CONTROLLERS = "devcluster:controllers";

  private static final String API_SERVER = "kube-apiserver";
  private static final String SCHEDULER = "kube-scheduler";
  private static final String CONTROLLER_MANAGER = "kube-controller-manager";

  private final Path directory;
  private final Options options;
  private final LoopbackCertificate certificate = LoopbackCertificate.generate();
  private final HttpClient http =
      HttpClient.newBuilder()
          .sslContext(certificate.tls())
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private final String etcd = "http://" + Loopback.HOST + ":" + Loopback.freePort();
  private final int port = Loopback.freePort();
  private final String secret = UUID.randomUUID().toString();
  private final Map<String, Child> children = new LinkedHashMap<>();

  ControlPlane(Path directory, Options options) {
    this.directory = directory;
    this.options = options;
  }

  LoopbackCertificate certificate() {
    return certificate;
  }

  String url() {
    return "https://" + Loopback.HOST + ":" + port;
  }

  String token(String user) {
    return secret + "-" + user;
  }

  synchronized void start() throws IOException {
    certificate.writeTo(directory);
    Files.writeString(directory.resolve("audit.yaml"), AuditLog.POLICY);
    Files.write(
        directory.resolve("tokens.csv"),
        List.of(ADMIN, SIMULATOR, CONTROLLERS).stream()
            .map(user -> String.join(",", token(user), user, user, "system:masters"))
            .toList());
    startEtcd();
    startApiServer();
    if (options.controllers) {
      writeKubeconfig(directory.resolve("controllers.kubeconfig"), token(CONTROLLERS), "default");
      startControllers();
    }
  }

  private void startEtcd() {
    String peer = "http://" + Loopback.HOST + ":" + Loopback.freePort();
    String flags =
        """
        --data-dir=etcd --unsafe-no-fsync --logger=zap --log-level=warn
        --listen-client-urls=%1$s --advertise-client-urls=%1$s
        --listen-peer-urls=%2$s --initial-advertise-peer-urls=%2$s --initial-cluster=default=%2$s
        """
            .formatted(etcd, peer);
    spawn("etcd", flags, List.of())
        .await("it answered", () -> send(request(etcd + "/health")).isPresent());
  }

  synchronized void startApiServer() {
    if (children.containsKey(API_SERVER)) {
      return;
    }
    // The endpoint reconciler is off because a loopback address cannot be published as an endpoint.
    // WatchList is off because etcd 3.4 then fails every watch that names no resourceVersion.
    // New nodes get no not-ready taint, because no controller here would remove it.
    String flags =
        """
        --etcd-servers=%s --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=%d
        --endpoint-reconciler-type=none --feature-gates=WatchList=false
        --disable-admission-plugins=TaintNodesByCondition%s
        --tls-cert-file=cert.pem --tls-private-key-file=key.pem
        --token-auth-file=tokens.csv --authorization-mode=RBAC
        --service-account-issuer=%s
        --service-account-key-file=public.pem --service-account-signing-key-file=key.pem
        --service-cluster-ip-range=10.96.0.0/16 --profiling=false
        --proxy-client-cert-file=cert.pem --proxy-client-key-file=key.pem
        --audit-policy-file=audit.yaml --audit-log-path=%s --audit-log-maxsize=100000
        """
            .formatted(
                etcd,
                port,
                options.controllers ? "" : ",ServiceAccount",
                options.issuer ? url() : "https://kubernetes.default.svc",
                AuditLog.FILE);
    spawn(API_SERVER, flags, options.apiServerFlags)
        .await("it was ready", () -> answers("/readyz") && answers("/api/v1/namespaces/default"));
  }

  synchronized void stopApiServer() {
    Optional.ofNullable(children.remove(API_SERVER)).ifPresent(Child::close);
  }

  synchronized void restartWithControllers() {
    if (!options.controllers) {
      throw new IllegalStateException("this cluster has only an API server");
    }
    for (String program : List.of(API_SERVER, SCHEDULER, CONTROLLER_MANAGER)) {
      Optional.ofNullable(children.remove(program)).ifPresent(Child::close);
    }
    startApiServer();
    startControllers();
  }

  private void startControllers() {
    String common =
        """
        --kubeconfig=controllers.kubeconfig --secure-port=0 --leader-elect=false
        --kube-api-qps=500 --kube-api-burst=1000
        """;
    spawn(SCHEDULER, common, List.of());
    // The controllers that are off need a real kubelet, for heartbeats and volume attachments, or
    // would publish loopback addresses as endpoints, which the API server refuses.
    String flags =
        """
        --controllers=*,-nodelifecycle,-attachdetach,-ttl,-endpoint,-endpointslice
        --service-account-private-key-file=key.pem --root-ca-file=cert.pem
        --flex-volume-plugin-dir=flex --pvclaimbinder-sync-period=5s
        --horizontal-pod-autoscaler-sync-period=1s
        --horizontal-pod-autoscaler-downscale-stabilization=2s
        --horizontal-pod-autoscaler-cpu-initialization-period=0s
        --horizontal-pod-autoscaler-initial-readiness-delay=0s
        """;
    spawn(CONTROLLER_MANAGER, common + flags, List.of());
    awaitServiceAccount("default");
  }

  /** Pods are refused in a namespace until the controller manager has given it this account. */
  void awaitServiceAccount(String namespace) {
    if (options.controllers) {
      Objects.requireNonNull(child(CONTROLLER_MANAGER), "the cluster is closed")
          .await(
              "namespace " + namespace + " had its default service account",
              () -> answers("/api/v1/namespaces/" + namespace + "/serviceaccounts/default"));
    }
  }

  private synchronized @Nullable Child child(String program) {
    return children.get(program);
  }

  long compactEtcd() {
    long revision = callEtcd("range", "{\"key\": \"AA==\"}").at("/header/revision").asLong();
    callEtcd("compaction", "{\"revision\": " + revision + ", \"physical\": true}");
    return revision;
  }

  private JsonNode callEtcd(String method, String body) {
    String answer =
        send(request(etcd + "/v3/kv/" + method).POST(HttpRequest.BodyPublishers.ofString(body)))
            .orElseThrow(() -> new IllegalStateException("etcd refused " + method + " " + body));
    try {
      return new ObjectMapper().readTree(answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path writeKubeconfig(Path file, String token, String namespace) throws IOException {
    return Files.writeString(
        file,
        """
        apiVersion: v1
        kind: Config
        current-context: devcluster
        clusters:
          - name: devcluster
            cluster: {server: "%s", certificate-authority-data: "%s"}
        users:
          - name: devcluster
            user: {token: "%s"}
        contexts:
          - name: devcluster
            context: {cluster: devcluster, user: devcluster, namespace: "%s"}
        """
            .formatted(url(), certificate.caBundle(), token, namespace));
  }

  private Child spawn(String program, String flags, List<String> extra) {
    var arguments = new ArrayList<>(List.of(flags.strip().split("\\s+")));
    arguments.addAll(extra);
    // Collecting garbage less often takes much of the processor time out of start-up.
    var child = new Child(Child.onPath(program), arguments, directory, Map.of("GOGC", "300"));
    children.put(program, child);
    return child;
  }

  private boolean answers(String path) {
    return send(request(url() + path).header("Authorization", "Bearer " + token(SIMULATOR)))
        .isPresent();
  }

  private static HttpRequest.Builder request(String url) {
    return HttpRequest.newBuilder(URI.create(url)).timeout(Duration.ofSeconds(30));
  }

  private Optional<String> send(HttpRequest.Builder request) {
    try {
      var response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return response.statusCode() == 200 ? Optional.of(response.body()) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  @Override
  public synchronized void close() {
    children.values().forEach(Child::close);
    children.clear();
  }
}
