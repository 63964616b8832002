package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How long Loki takes to make a line queryable from the object store.
 *
 * @param unflushedFor how long an ingester can keep a line before it flushes it unasked
 * @param resync how often readers look for new index files
 */
public record FlushTimes(Duration unflushedFor, Duration resync) {
  public static final FlushTimes DEFAULT = of(Trees.object());

  /** Ingesters close their index file on each quarter of an hour. */
  private static final long ROTATION_SECONDS = 15 * 60;

  /** The last uploads of a flush may still be under way when its queue is empty. */
  private static final long LAST_UPLOADS_SECONDS = 30;

  /** An ingester notices the quarter within a minute, and uploads within another. */
  private static final long SHIPPING_SECONDS = 150;

  /** Reads the times from {@code spec.config}, with Loki's defaults. */
  static FlushTimes of(JsonNode config) {
    Duration resync =
        Stream.of("tsdb", "boltdb")
            .flatMap(
                index ->
                    setting(config, "/storage_config/" + index + "_shipper/resync_interval")
                        .stream())
            .max(Comparator.naturalOrder())
            .orElse(Duration.ofMinutes(5));
    return new FlushTimes(
        setting(config, "/ingester/max_chunk_age")
            .orElse(Duration.ofHours(2))
            .plus(setting(config, "/ingester/chunk_idle_period").orElse(Duration.ofMinutes(30))),
        resync);
  }

  private static Optional<Duration> setting(JsonNode config, String path) {
    return Durations.parse(config.at(path).asText());
  }

  /** When every querier finds the lines that a running ingester had flushed by this time. */
  public Instant queryableAt(Instant flushed) {
    long quarter = (flushed.getEpochSecond() + LAST_UPLOADS_SECONDS) / ROTATION_SECONDS + 1;
    return Instant.ofEpochSecond(quarter * ROTATION_SECONDS + SHIPPING_SECONDS).plus(resync);
  }
}
