package io.zonestack.kube.watch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.MonotonicClock;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills a cache from a list, and keeps it current with a watch, as client-go's Reflector does.
 *
 * <p>A quiet watch looks just like a stalled one. So the server is asked to end each watch within a
 * period, and a watch that outlasts the period is replaced.
 */
final class Reflector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);
  private static final int PAGE_SIZE = 500;
  private static final Duration LIST_LIMIT = Duration.ofMinutes(1);
  private static final long MAX_PAUSE_MILLIS = 3000;

  private final Rest rest;
  private final ListSelector selector;
  private final String namespace;
  private final Cache<?> cache;
  private final Duration period;
  private final MonotonicClock monotonic;
  private final Thread thread;
  private final CompletableFuture<Void> synced = new CompletableFuture<>();
  private volatile boolean closed;
  private volatile boolean connected;
  private volatile long lastHeard;
  private String resourceVersion = "";
  private String lastWarning = "";

  Reflector(
      Rest rest,
      ListSelector selector,
      String namespace,
      Cache<?> cache,
      Duration period,
      MonotonicClock monotonic) {
    this.rest = rest;
    this.selector = selector;
    this.namespace = namespace;
    this.cache = cache;
    this.period = period;
    this.monotonic = monotonic;
    this.lastHeard = monotonic.nanoTime();
    this.thread = Threads.named("watch-" + selector.kind().plural()).newThread(this::run);
  }

  void start() {
    thread.start();
  }

  CompletableFuture<Void> synced() {
    return synced;
  }

  boolean isFresh() {
    return connected && !closed;
  }

  boolean isClosed() {
    return closed;
  }

  /** Whether three periods have passed with no event, no end of a watch and no error either. */
  boolean isSilent() {
    return !closed && monotonic.nanoTime() - lastHeard > 3 * period.toNanos();
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  @Override
  public String toString() {
    return selector.kind().plural() + (namespace.isEmpty() ? "" : " in " + namespace);
  }

  private void run() {
    long pause = 50;
    while (!closed) {
      long began = monotonic.nanoTime();
      try {
        if (resourceVersion.isEmpty()) {
          list();
        }
        watch();
        lastHeard = monotonic.nanoTime();
      } catch (IOException | RuntimeException e) {
        failed(e);
      }
      // Back off only while attempts end at once.
      boolean lasted = monotonic.nanoTime() - began > TimeUnit.SECONDS.toNanos(1);
      pause = lasted ? 0 : Math.min(MAX_PAUSE_MILLIS, 2 * pause + 50);
      try {
        monotonic.sleep(pause);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void failed(Exception failure) {
    int code = failure instanceof KubernetesClientException refusal ? refusal.getCode() : 0;
    if (!(failure instanceof SocketTimeoutException)) {
      lastHeard = monotonic.nanoTime();
    }
    // List again if our resourceVersion is of no use: it was compacted away (410), or it is ahead
    // of the server, as after a restore (504).
    if (code == 404 || code == 410 || code == 504) {
      resourceVersion = "";
    }
    // A custom resource without its CRD has no objects, and the rest of the operator can go on. A
    // built-in kind always exists, so its 404 is a fault on the way, such as a misrouting proxy.
    boolean notInstalled = code == 404 && selector.kind().isCustomResource();
    connected = notInstalled;
    if (notInstalled) {
      cache.retain(namespace, Set.of());
      synced.complete(null);
    }
    String warning =
        notInstalled
            ? "the kind is not installed; see `zonestack install --crds-only`"
            : String.valueOf(failure.getMessage());
    if (!closed && code != 410 && !warning.equals(lastWarning)) {
      LOG.warn("Cannot watch {}, and will keep trying: {}", this, warning);
    }
    lastWarning = warning;
  }

  private void list() throws IOException {
    Set<Key> listed = new HashSet<>();
    JsonNode page = Json.object();
    do {
      String from = ListSelector.parameter("continue", page.path("continue").asText(""));
      String path = selector.query(namespace) + from + "limit=" + PAGE_SIZE;
      page = rest.stream(path, acceptHeader("List"), LIST_LIMIT, body -> readPage(body, listed));
      lastHeard = monotonic.nanoTime();
    } while (!page.path("continue").asText("").isEmpty());
    cache.retain(namespace, listed);
    resourceVersion = page.path("resourceVersion").asText("");
    connected = true;
    synced.complete(null);
  }

  /** Caches a page's items one by one, without holding the page. Returns the list's metadata. */
  private JsonNode readPage(InputStream body, Set<Key> listed) throws IOException {
    JsonNode metadata = Json.object();
    try (JsonParser parser = Json.MAPPER.createParser(body)) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; ) {
        if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            ObjectNode item = Json.MAPPER.readTree(parser);
            listed.add(Key.of(item));
            cache.put(item);
          }
        } else if (field.equals("metadata")) {
          metadata = Json.MAPPER.readTree(parser);
        } else {
          parser.skipChildren();
        }
      }
      // Read to the end, so that the connection can be used again.
      parser.nextToken();
    }
    if (!metadata.has("resourceVersion")) {
      throw new IOException("the list has no resource version");
    }
    return metadata;
  }

  private void watch() throws IOException {
    // The timeouts vary, so that the watches do not all reconnect at the same moment.
    long seconds =
        Math.max(1, period.toSeconds() * ThreadLocalRandom.current().nextInt(60, 81) / 100);
    String path =
        selector.query(namespace)
            + ListSelector.parameter("resourceVersion", resourceVersion)
            + "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + seconds;
    resourceVersion = rest.stream(path, acceptHeader(""), period.plusSeconds(1), this::readEvents);
  }

  /** Applies the events until the server ends the watch. Returns where the next one starts. */
  private String readEvents(InputStream body) throws IOException {
    connected = true;
    lastWarning = "";
    try (JsonParser parser = Json.MAPPER.createParser(body)) {
      while (parser.nextToken() != null) {
        receive(Json.MAPPER.readTree(parser));
      }
    }
    return resourceVersion;
  }

  private void receive(JsonNode event) throws IOException {
    if (!(event.path("object") instanceof ObjectNode object)) {
      throw new IOException("a watch event has no object");
    }
    String next = object.path("metadata").path("resourceVersion").asText(resourceVersion);
    switch (event.path("type").asText()) {
      case "ADDED", "MODIFIED" -> cache.put(object);
      case "DELETED" -> cache.remove(Key.of(object));
      case "ERROR" -> throw Rest.refusal(object.path("code").asInt(500), object);
      default -> {}
    }
    resourceVersion = next;
    lastHeard = monotonic.nanoTime();
  }

  private String acceptHeader(String suffix) {
    return selector.onlyMetadata()
        ? "application/json;as=PartialObjectMetadata" + suffix + ";g=meta.k8s.io;v=v1"
        : "application/json";
  }
}
