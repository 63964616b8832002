package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.kubectl;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * The gateway of a stack that has {@link #SPEC}, with its certificate and its callers.
 *
 * @param folder where the test keeps the CA that signs the gateway's certificate
 */
record LiveGateway(LiveStack stack, Path folder) {
  static final String SPEC = Cluster.fixture("gateway-spec.yaml");

  /** Installs the operator, and makes all that the stack needs. {@code cleanUp} undoes that. */
  static LiveGateway onUnusedCluster(LiveStack stack, Path folder, Deque<Runnable> cleanUp)
      throws IOException {
    Cluster.requireUnused(3);
    BundleInstall bundle = new BundleInstall();
    cleanUp.push(bundle::uninstall);
    bundle.install();
    stack.startMinio();
    var gateway = new LiveGateway(stack, folder);
    cleanUp.push(gateway::delete);
    gateway.prepare();
    return gateway;
  }

  /** Makes what the stack and its callers need, in a namespace that exists. */
  void prepare() {
    Cluster.apply(stack.namespace(), callers());
    issueCertificate();
  }

  /** Puts a new key and certificate into the gateway's Secret. The CA stays the same. */
  void issueCertificate() {
    Cluster.shell(
        """
        cd '%s'
        new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'
        [ -f ca.crt ] || $new -subj /CN=e2e -keyout ca.key -out ca.crt
        $new -subj /CN=gateway -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key \
          -addext basicConstraints=CA:false -addext subjectAltName=DNS:logs-gateway-http.%2$s.svc
        kubectl create secret generic gateway-cert --from-file tls.crt,tls.key,ca.crt \
          --dry-run=client -o yaml | kubectl apply --server-side -n %2$s -f -
        """
            .formatted(folder, stack.namespace()));
  }

  /** The pods that are up. */
  List<Pod> pods() {
    return stack.pods("gateway").stream().filter(Cluster::isUp).toList();
  }

  String token(String serviceAccount) {
    return kubectl("create token " + serviceAccount + " -n " + stack.namespace()).strip();
  }

  /** Returns the answer's body and then its status. The path begins with the tenant. */
  String call(Pod pod, String token, String path, String... flags) {
    String[] own = {"--cacert", folder.resolve("ca.crt").toString(), "--oauth2-bearer", token};
    return new PodPort(pod, 8080)
        .curl(
            "https",
            "/api/logs/v1" + path,
            Stream.of(own, flags).flatMap(Stream::of).toArray(String[]::new))
        .output();
  }

  /** Reads the tenant "application" as a service account. */
  Loki.Reader readerAs(String serviceAccount) {
    String token = token(serviceAccount);
    return path -> {
      String answer = call(pods().get(0), token, "/application" + path);
      if (!answer.endsWith("200")) {
        throw new IllegalStateException("the gateway answered " + answer);
      }
      return Loki.JSON.readTree(answer.substring(0, answer.length() - 3));
    };
  }

  void delete() {
    Cluster.tryKubectl(callers(), "delete --ignore-not-found -f - -n " + stack.namespace())
        .output();
    stack.delete();
  }

  private String callers() {
    return Cluster.fixture("callers.yaml", stack.namespace());
  }
}
