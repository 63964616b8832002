package io.zonestack.gateway;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import io.zonestack.gateway.proxy.Backend;
import io.zonestack.gateway.request.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The metrics, and the log, which has one JSON object on each line. */
final class Telemetry {
  private static final String PREFIX = "zonestack.gateway.";

  /** In the passthrough mode callers choose the tenant, and each one costs series. */
  private static final int MAX_TENANTS = 200;

  private static final int MAX_TENANT_LENGTH = 150;

  private static final Duration[] BUCKETS =
      LongStream.of(5, 25, 100, 250, 1000, 2500, 5000, 10_000, 30_000, 120_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /**
   * What is known of a request, which is less the earlier it is refused. None of it is a
   * credential.
   */
  static final class Entry {
    final long began = System.nanoTime();
    String route = "";
    String tenant = "";
    String subject = "";
  }

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Set<String> tenants = new HashSet<>();
  private final Consumer<String> log;

  Telemetry(Consumer<String> log) {
    this.log = log;
  }

  void gauge(String name, Supplier<Number> value) {
    Gauge.builder(PREFIX + name, value).register(registry);
  }

  void watch(String component, Backend backend) {
    Gauge.builder(PREFIX + "dead.pods", backend::deadPods)
        .tag("component", component)
        .register(registry);
    FunctionCounter.builder(PREFIX + "retries", backend, Backend::retries)
        .tag("component", component)
        .register(registry);
  }

  String scrape() {
    return registry.scrape();
  }

  void say(String level, String message) {
    log.accept(line(level, message).encode());
  }

  void record(Entry entry, HttpServerRequest request, int status, @Nullable Refusal refusal) {
    Duration took = Duration.ofNanos(System.nanoTime() - entry.began);
    if (tenants.size() < MAX_TENANTS && entry.tenant.length() <= MAX_TENANT_LENGTH) {
      tenants.add(entry.tenant);
    }
    Tags tags =
        Tags.of("route", entry.route, "tenant", tenants.contains(entry.tenant) ? entry.tenant : "");
    registry.counter(PREFIX + "requests", tags.and("code", Integer.toString(status))).increment();
    registry.counter(PREFIX + "received.bytes", tags).increment((double) request.bytesRead());
    Timer.builder(PREFIX + "request.duration")
        .tags(tags)
        .serviceLevelObjectives(BUCKETS)
        .register(registry)
        .record(took);

    JsonObject line =
        line(status >= 500 ? "WARN" : "INFO", "request")
            .put("remote", request.remoteAddress().hostAddress())
            .put("tenant", entry.tenant)
            .put("route", entry.route)
            .put("subject", entry.subject)
            .put("status", status)
            .put("millis", took.toMillis())
            .put("bytesIn", request.bytesRead())
            .put("bytesOut", request.response().bytesWritten());
    if (refusal != null) {
      line.put(
          "error",
          refusal.getMessage()
              + (refusal.getCause() == null ? "" : " (" + refusal.getCause() + ")"));
    }
    log.accept(line.encode());
  }

  private static JsonObject line(String level, String message) {
    return new JsonObject()
        .put("time", Instant.now().toString())
        .put("level", level)
        .put("message", message);
  }
}
