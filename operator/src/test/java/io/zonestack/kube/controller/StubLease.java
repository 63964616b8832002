package io.zonestack.kube.controller;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.kube.StubApiServer.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Serves one Lease, with compare-and-set and watches. Each watch ends after one event. */
final class StubLease implements Consumer<Call> {
  /** What happens to the next write. */
  enum Fault {
    NONE,
    /** It is not stored, and gets no answer. */
    HANG,
    /** It is stored, but the caller gets an error. */
    LOSE_ANSWER
  }

  private final List<Call> watches = new ArrayList<>();
  private ObjectNode lease;
  private String lastEvent;
  private int version = 1;
  private Fault fault = Fault.NONE;

  synchronized JsonNode spec() {
    return lease.path("spec");
  }

  synchronized JsonNode annotations() {
    return lease.at("/metadata/annotations");
  }

  /** Waits until this many replicas have seen every change. */
  void awaitWatchers(int count) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofMinutes(2))
        .until(() -> watchers() == count);
  }

  private synchronized int watchers() {
    return watches.size();
  }

  synchronized void failNextWrite(Fault next) {
    fault = next;
  }

  /** Writes the Lease as another process would. */
  synchronized void put(String spec) {
    String metadata = "{'namespace': 'ns', 'name': 'zonestack', 'annotations': {'note': 'kept'}}";
    store(parse("{'metadata': " + metadata + ", 'spec': " + spec + "}"));
  }

  synchronized void delete() {
    publish("DELETED");
    lease = null;
  }

  @Override
  public synchronized void accept(Call call) {
    if (!call.method().equals("GET")) {
      write(call);
    } else if (call.uri().contains("resourceVersion=" + version + "&")) {
      watches.add(call);
    } else if (call.uri().contains("watch=true")) {
      call.answer(200, lastEvent);
    } else if (call.uri().contains("limit=")) {
      String list = "{'metadata': {'resourceVersion': '%d'}, 'items': [%s]}";
      call.answer(200, list.formatted(version, lease == null ? "" : lease));
    } else if (lease == null) {
      call.refuse(404);
    } else {
      call.answer(200, lease.toString());
    }
  }

  private void write(Call call) {
    Fault now = fault;
    fault = Fault.NONE;
    if (now == Fault.HANG) {
      return;
    }
    ObjectNode next = parse(call.body());
    String path = "/metadata/resourceVersion";
    if (lease == null && call.method().equals("PUT")) {
      call.refuse(404);
    } else if (lease != null && !lease.at(path).equals(next.at(path))) {
      call.refuse(409);
    } else {
      store(next);
      call.answer(now == Fault.LOSE_ANSWER ? 408 : 200, now == Fault.NONE ? next.toString() : "");
    }
  }

  private void store(ObjectNode next) {
    lease = next;
    publish("MODIFIED");
  }

  private void publish(String type) {
    lease.withObject("/metadata").put("resourceVersion", String.valueOf(++version));
    lastEvent = "{'type': '%s', 'object': %s}".formatted(type, lease);
    watches.forEach(watch -> watch.answer(200, lastEvent));
    watches.clear();
  }

  private static ObjectNode parse(String json) {
    try {
      return (ObjectNode) Json.MAPPER.readTree(json.replace('\'', '"'));
    } catch (JsonProcessingException e) {
      throw new AssertionError(e);
    }
  }
}
