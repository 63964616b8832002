package io.zonestack.loki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class FlushQueueTest {
  @Test
  void readsTheQueueAndTheFailures() throws IOException {
    String page =
        "# HELP loki_ingester_flush_queue_length 9\nloki_ingester_flush_queue_length 1.2e+06\nloki_ingester_chunks_flush_failures_total 3\n";
    assertThat(FlushQueue.parse(page)).isEqualTo(new FlushQueue(1_200_000, 3));
  }

  @Test
  void aMissingMetricIsNoEmptyQueue() {
    assertThatThrownBy(() -> FlushQueue.parse("up 1\n")).hasMessageContaining("flush_queue_length");
  }
}
