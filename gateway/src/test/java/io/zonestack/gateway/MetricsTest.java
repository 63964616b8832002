package io.zonestack.gateway;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.testing.ListedSeries;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;

/** Holds the stack's alerts and the dashboard to what a gateway exports. */
class MetricsTest extends WithStubLoki {
  @Test
  void theGatewayExportsEveryListedSeries() throws Exception {
    gateway.start(PASSTHROUGH);
    assertThat(push(bytes(10)).statusCode()).isEqualTo(200);
    TestGateway.send(gateway.request("/otlp/v1/logs").POST(BodyPublishers.ofString("{}")));
    loki.close();
    assertThat(push(bytes(10)).statusCode()).isEqualTo(502);
    eventually(() -> ListedSeries.assertExported("gateway", gateway.metrics()));
  }
}
