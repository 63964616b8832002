package io.zonestack.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records Kubernetes Events in the background. They are best effort: an Event is dropped when the
 * queue is full, and the same Event on the same object is sent at most once in half an hour.
 */
public final class Events implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final Duration REPEAT_AFTER = Duration.ofMinutes(30);
  private static final int MAX_REMEMBERED = 2048;
  private static final int MAX_MESSAGE = 1000;
  private static final int MAX_NAME_PREFIX = 56;

  /** The object that an event is about. */
  public record Subject(String apiVersion, String kind, Key key, String uid) {
    public static Subject of(Kind kind, Key key, String uid) {
      return new Subject(kind.apiVersion(), kind.kind(), key, uid);
    }

    public static Subject of(HasMetadata object) {
      String uid = requireNonNullElse(object.getMetadata().getUid(), "");
      return new Subject(object.getApiVersion(), object.getKind(), Key.of(object), uid);
    }
  }

  private record EventKey(Subject subject, String reason, String message) {}

  private final KubernetesClient client;
  private final Clock clock;
  private final ExecutorService sender = Threads.pool("events", 1, new LinkedBlockingQueue<>(1000));
  private final Map<EventKey, Instant> lastSent = new LinkedHashMap<>();

  public Events(KubernetesClient client, Clock clock) {
    this.client = client;
    this.clock = clock;
  }

  public void normal(Subject subject, String reason, String message) {
    record("Normal", new EventKey(subject, reason, message));
  }

  public void warning(Subject subject, String reason, String message) {
    record("Warning", new EventKey(subject, reason, message));
  }

  @Override
  public void close() {
    sender.shutdownNow();
  }

  private synchronized void record(String type, EventKey event) {
    Instant now = clock.instant();
    Instant last = lastSent.get(event);
    if (last != null && last.plus(REPEAT_AFTER).isAfter(now)) {
      return;
    }
    try {
      sender.execute(() -> send(type, event, now));
    } catch (RejectedExecutionException full) {
      return;
    }
    lastSent.put(event, now);
    if (lastSent.size() > MAX_REMEMBERED) {
      lastSent.remove(lastSent.keySet().iterator().next());
    }
  }

  private void send(String type, EventKey key, Instant at) {
    Subject subject = key.subject();
    String name = subject.key().name();
    String time = at.truncatedTo(ChronoUnit.SECONDS).toString();
    String message = key.message();
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(subject.key().namespace())
            .withGenerateName(name.substring(0, Math.min(name.length(), MAX_NAME_PREFIX)) + "-")
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(subject.apiVersion())
            .withKind(subject.kind())
            .withNamespace(subject.key().namespace())
            .withName(name)
            .withUid(subject.uid())
            .endInvolvedObject()
            .withNewSource(Keys.MANAGER, null)
            .withType(type)
            .withReason(key.reason())
            .withMessage(message.substring(0, Math.min(message.length(), MAX_MESSAGE)))
            .withFirstTimestamp(time)
            .withLastTimestamp(time)
            .withCount(1)
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      LOG.debug("Could not record {} on {}: {}", key.reason(), subject.key(), Rest.messageOf(e));
      synchronized (this) {
        lastSent.remove(key);
      }
    }
  }
}
