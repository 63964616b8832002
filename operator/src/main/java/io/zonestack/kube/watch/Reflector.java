package io.zonestack.kube.watch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.MonotonicClock;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.Unread;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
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
  private static final int SMALL_PAGE_SIZE = 50;
  private static final Duration LIST_LIMIT = Duration.ofMinutes(1);

  private final Rest rest;
  private final ListSelector selector;
  private final String namespace;
  private final Cache<?> cache;
  private final Duration period;
  private final MonotonicClock monotonic;
  private final Backoff backoff;
  private final Thread thread;
  private final CompletableFuture<Void> synced = new CompletableFuture<>();
  private volatile boolean closed;
  private volatile boolean connected;
  private volatile long lastHeard;
  private OptionalLong watchOpened = OptionalLong.empty();
  private int pageSize = PAGE_SIZE;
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
    this.backoff = new Backoff(period);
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
    try {
      while (!closed) {
        monotonic.sleep(attempt());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Lists if need be, and watches until the watch ends. Returns the milliseconds to pause. */
  private long attempt() {
    watchOpened = OptionalLong.empty();
    try {
      if (resourceVersion.isEmpty()) {
        list();
      }
      watch();
      lastHeard = monotonic.nanoTime();
      return backoff.afterEnd(watchedFor());
    } catch (IOException | RuntimeException e) {
      int code = e instanceof KubernetesClientException refusal ? refusal.getCode() : 0;
      failed(e, code);
      boolean stalled = watchOpened.isPresent() && e instanceof SocketTimeoutException;
      return stalled || code == 410
          ? backoff.afterEnd(watchedFor())
          : backoff.afterFailure(watchedFor(), code == 429);
    }
  }

  /** How long this attempt's watch was open, which is zero if the server never accepted it. */
  private Duration watchedFor() {
    long now = monotonic.nanoTime();
    return Duration.ofNanos(now - watchOpened.orElse(now));
  }

  private void failed(Exception failure, int code) {
    if (!(failure instanceof SocketTimeoutException)) {
      lastHeard = monotonic.nanoTime();
    }
    // A full page of large objects may never arrive in time, so ask for less after a broken list.
    if (resourceVersion.isEmpty() && failure instanceof IOException) {
      pageSize = SMALL_PAGE_SIZE;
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
    if (code > 0 && selector.kind().isOptional()) {
      synced.complete(null);
    }
    if (notInstalled) {
      cache.retain(namespace, Set.of());
      synced.complete(null);
      // Another project's CRD is optional, so there is nothing to warn of.
      if (!selector.kind().apiVersion().startsWith("zonestack.io/")) {
        LOG.debug("Not watching {}, as the kind is not installed", this);
        return;
      }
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
    Consumer<ObjectNode> store =
        item -> {
          listed.add(Key.of(item));
          cache.put(item);
        };
    JsonNode page = Json.object();
    do {
      String from = ListSelector.parameter("continue", page.path("continue").asText(""));
      String path = selector.query(namespace) + from + "limit=" + pageSize;
      page = rest.within(LIST_LIMIT).readList(path, acceptHeader("List"), store);
      if (!page.has("resourceVersion")) {
        throw new IOException("the list has no resource version");
      }
      lastHeard = monotonic.nanoTime();
    } while (!page.path("continue").asText("").isEmpty());
    pageSize = PAGE_SIZE;
    cache.retain(namespace, listed);
    resourceVersion = page.path("resourceVersion").asText("");
    connected = true;
    synced.complete(null);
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
    watchOpened = OptionalLong.of(monotonic.nanoTime());
    connected = true;
    lastWarning = "";
    try (JsonParser parser = Json.MAPPER.createParser(body)) {
      while (parser.nextToken() != null) {
        receive(Unread.readWithoutManagedFields(parser));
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
