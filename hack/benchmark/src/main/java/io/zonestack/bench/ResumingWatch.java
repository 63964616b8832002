package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Delivers every state of a collection's objects in order, and resumes after API server restarts.
 */
final class ResumingWatch implements AutoCloseable {
  interface Listener {
    void see(JsonNode object, boolean gone);
  }

  private final AdminClient api;
  private final String query;
  private final Listener listener;
  private final Map<String, ObjectNode> known = new HashMap<>();
  private final Thread thread = new Thread(this::run, "watch");
  private String version = "";
  private final AtomicInteger gaps = new AtomicInteger();
  private volatile boolean closed;

  /** Returns once the listener has seen the objects that exist now. */
  ResumingWatch(AdminClient api, String collection, String selector, Listener listener) {
    this.api = api;
    this.query = collection + "?labelSelector=" + selector;
    this.listener = listener;
    replaceAll(api.get(query).json());
    thread.start();
  }

  /** How often the watch had to list again after a compaction, and so may have missed states. */
  int gaps() {
    return gaps.get();
  }

  private void run() {
    while (!closed) {
      if (version.isEmpty()) {
        AdminClient.Reply list = api.get(query);
        if (list.isOk()) {
          replaceAll(list.json());
          gaps.incrementAndGet();
        }
      } else {
        watch();
      }
      Timing.pause(Duration.ofMillis(50));
    }
  }

  private void replaceAll(JsonNode list) {
    version = list.at("/metadata/resourceVersion").asText();
    Map<String, ObjectNode> missing = new HashMap<>(known);
    list.path("items").forEach(item -> missing.remove(item.at("/metadata/uid").asText()));
    for (ObjectNode object : missing.values()) {
      object.withObjectProperty("metadata").put("resourceVersion", version);
      deliver(object, true);
    }
    list.path("items").forEach(item -> deliver(item, false));
  }

  private void watch() {
    try (InputStream body = api.stream(query + "&watch=true&resourceVersion=" + version);
        MappingIterator<JsonNode> events =
            AdminClient.JSON.readerFor(JsonNode.class).readValues(body)) {
      while (events.hasNextValue() && !closed) {
        JsonNode event = events.nextValue();
        JsonNode object = event.has("object") ? event.get("object") : event;
        if (object.path("kind").asText().equals("Status")) {
          version = object.path("code").asInt() == 410 ? "" : version;
          return;
        }
        deliver(object, event.path("type").asText().equals("DELETED"));
        version = object.at("/metadata/resourceVersion").asText();
      }
    } catch (IOException | InterruptedException e) {
      // The next watch goes on from the same version.
    }
  }

  private void deliver(JsonNode object, boolean gone) {
    String uid = object.at("/metadata/uid").asText();
    if (gone) {
      known.remove(uid);
    } else {
      ObjectNode last = AdminClient.JSON.createObjectNode();
      last.putObject("metadata")
          .setAll(((ObjectNode) object.get("metadata")).<ObjectNode>without("managedFields"));
      known.put(uid, last);
    }
    listener.see(object, gone);
  }

  @Override
  public void close() {
    closed = true;
  }
}
