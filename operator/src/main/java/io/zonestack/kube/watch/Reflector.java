package io.zonestack.kube.watch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.ListSelector;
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
 * Keeps a cache filled from one list and watch. The server is asked to end each watch within a
 * period, so one that outlasts it has stalled and is replaced: silence alone would prove nothing.
 */
final class Reflector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);
  private static final int PAGE = 500;
  private static final long MAX_PAUSE_MILLIS = 3000;

  private final Rest rest;
  private final ListSelector source;
  private final String namespace;
  private final Cache<?> cache;
  private final Duration period;
  private final Thread thread;
  private final CompletableFuture<Void> synced = new CompletableFuture<>();
  private volatile boolean closed;
  private volatile boolean connected;
  private volatile long lastHeard = System.nanoTime();
  private String version = "";
  private String lastComplaint = "";

  Reflector(Rest rest, ListSelector source, String namespace, Cache<?> cache, Duration period) {
    this.rest = rest;
    this.source = source;
    this.namespace = namespace;
    this.cache = cache;
    this.period = period;
    this.thread = Threads.named("watch-" + source.kind().plural()).newThread(this::run);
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
    return !closed && System.nanoTime() - lastHeard > 3 * period.toNanos();
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  @Override
  public String toString() {
    return source.kind().plural() + (namespace.isEmpty() ? "" : " in " + namespace);
  }

  private void run() {
    long pause = 50;
    while (!closed) {
      long began = System.nanoTime();
      try {
        if (version.isEmpty()) {
          list();
        }
        watch();
        lastHeard = System.nanoTime();
      } catch (IOException | RuntimeException e) {
        failed(e);
      }
      boolean lasted = System.nanoTime() - began > TimeUnit.SECONDS.toNanos(1);
      pause = lasted ? 0 : Math.min(MAX_PAUSE_MILLIS, 2 * pause + 50);
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void failed(Exception failure) {
    int code = failure instanceof KubernetesClientException refusal ? refusal.getCode() : 0;
    if (!(failure instanceof SocketTimeoutException)) {
      lastHeard = System.nanoTime();
    }
    // 410: our version was compacted away. 504: the server is behind it, as after a restore.
    if (code == 404 || code == 410 || code == 504) {
      version = "";
    }
    // A kind that is not installed has no objects, and the rest of the operator can go on.
    connected = code == 404;
    if (code == 404) {
      cache.retain(namespace, Set.of());
      synced.complete(null);
    }
    String complaint =
        code == 404
            ? "the kind is not installed; see `zonestack install --crds-only`"
            : String.valueOf(failure.getMessage());
    if (!closed && code != 410 && !complaint.equals(lastComplaint)) {
      LOG.warn("Cannot watch {}, and will keep trying: {}", this, complaint);
    }
    lastComplaint = complaint;
  }

  private void list() throws IOException {
    Set<Key> listed = new HashSet<>();
    JsonNode page = Json.object();
    do {
      String path =
          source.query(namespace)
              + ListSelector.parameter("continue", page.path("continue").asText(""))
              + "limit="
              + PAGE;
      try (InputStream body = rest.stream(path, accept("List"), Duration.ofMinutes(1))) {
        page = readPage(body, listed);
      }
      lastHeard = System.nanoTime();
    } while (!page.path("continue").asText("").isEmpty());
    cache.retain(namespace, listed);
    version = page.path("resourceVersion").asText("");
    connected = true;
    synced.complete(null);
  }

  /** Stores a page's items one by one, never holding the page. Returns the list's metadata. */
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
      // Reading to the end leaves the connection fit for the next request.
      parser.nextToken();
    }
    if (!metadata.has("resourceVersion")) {
      throw new IOException("the list has no resource version");
    }
    return metadata;
  }

  private void watch() throws IOException {
    long seconds =
        Math.max(1, period.toSeconds() * ThreadLocalRandom.current().nextInt(60, 81) / 100);
    String path =
        source.query(namespace)
            + ListSelector.parameter("resourceVersion", version)
            + "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + seconds;
    try (InputStream body = rest.stream(path, accept(""), period.plusSeconds(1))) {
      connected = true;
      lastComplaint = "";
      try (JsonParser parser = Json.MAPPER.createParser(body)) {
        while (parser.nextToken() != null) {
          receive(Json.MAPPER.readTree(parser));
        }
      }
    }
  }

  private void receive(JsonNode event) throws IOException {
    if (!(event.path("object") instanceof ObjectNode object)) {
      throw new IOException("a watch event has no object");
    }
    String next = object.path("metadata").path("resourceVersion").asText(version);
    switch (event.path("type").asText()) {
      case "ADDED", "MODIFIED" -> cache.put(object);
      case "DELETED" -> cache.remove(Key.of(object));
      case "ERROR" -> throw Rest.refusal(object.path("code").asInt(500), object);
      default -> {}
    }
    version = next;
    lastHeard = System.nanoTime();
  }

  private String accept(String suffix) {
    return source.onlyMetadata()
        ? "application/json;as=PartialObjectMetadata" + suffix + ";g=meta.k8s.io;v=v1"
        : "application/json";
  }
}
