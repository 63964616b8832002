package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.encode;
import static io.zonestack.gateway.TestGateway.send;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads that name more namespaces than the gateway reviews at once, which is eight. */
class ManyNamespacesIT extends WithStubLoki {
  private ApiServerFixture cluster;

  @BeforeEach
  void start() throws Exception {
    cluster = ApiServerFixture.get();
    gateway.start("mode: openshift-logging\n" + cluster.openshift(gateway, "gateway", false));
  }

  @Test
  void theLastNamespaceIsLeftOutIfItAloneIsDenied() throws Exception {
    List<String> granted = numbered(9);
    for (String namespace : granted) {
      cluster.grant("wide", "get", cluster.cluster.createNamespace(namespace, Map.of()));
    }
    assertThat(query("wide", granted).statusCode()).isEqualTo(200);
    assertThat(loki.last().parameters().first("query"))
        .endsWith(", kubernetes_namespace_name=~\"" + String.join("|", granted) + "\"}");
  }

  @Test
  void aRequestMayNameAThousandAndNoMore() throws Exception {
    cluster.grant("narrow", "get", "shop");
    assertThat(query("narrow", numbered(999)).statusCode()).isEqualTo(200);
    assertThat(loki.last().parameters().first("query"))
        .endsWith(", kubernetes_namespace_name=~\"shop\"}");

    HttpResponse<String> refused = query("narrow", numbered(1000));
    assertThat(refused.statusCode()).isEqualTo(403);
    assertThat(refused.body()).contains("up to 1000 namespaces");
  }

  private static List<String> numbered(int count) {
    return IntStream.range(0, count).mapToObj(i -> "many-" + i).toList();
  }

  /** Names these namespaces and then shop, which is also the last by the alphabet. */
  private HttpResponse<String> query(String account, List<String> namespaces) throws Exception {
    String selector = "{kubernetes_namespace_name=~\"" + String.join("|", namespaces) + "|shop\"}";
    return send(
        gateway
            .request("/api/logs/v1/application/loki/api/v1/query?query=" + encode(selector))
            .header("Authorization", "Bearer " + cluster.token(account)));
  }
}
