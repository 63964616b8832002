package io.zonestack.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.zonestack.kube.Json;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * Another webhook, which refuses some fleets' scaling and pod deletions whatever the guards say.
 */
final class Veto implements AutoCloseable {
  static final String NAME = "veto.example.com";

  private final HttpsServer server;

  Veto(List<Fleet> fleets) {
    try {
      server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setHttpsConfigurator(new HttpsConfigurator(TestCluster.get().tls()));
    server.createContext("/", Veto::refuse);
    server.start();
    TestCluster.apply(
        "default",
        """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: veto}
        webhooks:
          - name: %s
            admissionReviewVersions: [v1]
            sideEffects: None
            clientConfig: {url: "https://127.0.0.1:%d/", caBundle: "%s"}
            namespaceSelector:
              matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: %s}]
            rules:
              - {apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [statefulsets/scale]}
              - {apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [pods]}
        """
            .formatted(
                NAME,
                server.getAddress().getPort(),
                TestCluster.get().caBundle(),
                fleets.stream().map(fleet -> fleet.namespace).toList()));
  }

  private static void refuse(HttpExchange exchange) throws IOException {
    try (exchange) {
      ObjectNode review = (ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody());
      review
          .putObject("response")
          .put("allowed", false)
          .set("uid", review.remove("request").path("uid"));
      byte[] body = Json.MAPPER.writeValueAsBytes(review);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    TestCluster.get().kubectl("delete", "validatingwebhookconfiguration", "veto").orThrow();
    server.stop(0);
  }
}
