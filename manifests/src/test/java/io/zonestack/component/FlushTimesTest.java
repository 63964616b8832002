package io.zonestack.component;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Trees;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlushTimesTest {
  @ParameterizedTest
  @CsvSource({"10:00:00, 10:22:30", "10:14:29, 10:22:30", "10:14:30, 10:37:30"})
  void aFlushIsQueryableAfterTheNextQuarterAnUploadAndAResync(String flushed, String queryable) {
    assertThat(FlushTimes.DEFAULT.queryableAt(Instant.parse("2026-03-01T" + flushed + "Z")))
        .isEqualTo("2026-03-01T" + queryable + "Z");
  }

  @Test
  void theSpecsOwnSettingsCount() {
    ObjectNode config = Trees.object();
    config.withObject("/ingester").put("max_chunk_age", "1h");
    config.withObject("/storage_config/tsdb_shipper").put("resync_interval", "20m");
    assertThat(FlushTimes.of(config))
        .isEqualTo(new FlushTimes(Duration.ofMinutes(90), Duration.ofMinutes(20)));
  }
}
