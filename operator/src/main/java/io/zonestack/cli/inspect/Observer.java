package io.zonestack.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.health.TransitionText;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdicts;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Rest;
import io.zonestack.stack.SecretRolloutCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an object and its related objects from the API server, and judges it. */
final class Observer {
  static final int LONGEST_LABEL = 63;

  /**
   * One look at an object.
   *
   * @param lastWarning reads the Event that may explain the verdict, when it is asked for
   */
  record Look(Verdict verdict, Supplier<Optional<String>> lastWarning) {}

  /** One look at a stack, with the health of its workloads as they are now. */
  record StackLook(StackHealth health, Look look) {}

  private final Rest rest;
  private final ClusterReader reader;

  Observer(KubernetesClient client) {
    rest = new Rest(client);
    reader = new ClusterReader(client);
  }

  ClusterReader reader() {
    return reader;
  }

  Look look(Target target) {
    var type = Verdicts.typeOf(target.kind().apiVersion(), target.kind().kind());
    HasMetadata object = reader.get(target, type).orElse(null);
    if (object == null) {
      return new Look(Verdicts.NOT_FOUND, Optional::empty);
    }
    if (object instanceof ZoneStack stack) {
      return lookAt(stack).look();
    }
    RelatedObjects related = relatedTo(object);
    return withEvents(Verdicts.of(object, related), List.of(object), related);
  }

  /**
   * Judges a stack by its status and its workloads. The workloads are read after the stack, so they
   * are at least as new as its status.
   */
  StackLook lookAt(ZoneStack stack) {
    ZoneStackStatus status = stack.getStatus();
    return lookAt(stack, status == null ? null : status.transition());
  }

  /** The same, with a transition that is newer than the one in its status. */
  StackLook lookAt(ZoneStack stack, @Nullable Transition transition) {
    String namespace = stack.getMetadata().getNamespace();
    String name = stack.getMetadata().getName();
    List<HasMetadata> objects = new ArrayList<>();
    RelatedObjects related = RelatedObjects.NONE;
    if (name.length() <= LONGEST_LABEL) {
      String selector = selector(name);
      objects.addAll(reader.list(StatefulSet.class, namespace, selector));
      objects.addAll(reader.list(Deployment.class, namespace, selector));
      List<Pod> pods = reader.list(Pod.class, namespace, selector);
      var claims = reader.list(PersistentVolumeClaim.class, namespace, Keys.INSTANCE + "=" + name);
      related = reader.explain(pods, claims).withLastZones(reader.lastZones(Key.of(stack)));
    }
    if (stack.getStatus() != null) {
      related = related.withFindings(related.findings().withPublished(stack.getStatus()));
    }
    related = related.withFindings(related.findings().withTransition(transition));
    StackHealth health = StackHealth.of(objects, related);
    Verdict reported =
        SecretRolloutCheck.correct(Verdicts.of(stack, related), rest, stack, objects);
    Verdict verdict = stack.isMarkedForDeletion() ? reported : combine(reported, health.verdict());
    if (transition != null && verdict.status().equals(transition.phase())) {
      verdict =
          Verdict.waiting(
              verdict.status(),
              verdict.message() + TransitionText.timeLeft(transition, Instant.now()));
    }
    return new StackLook(health, withEvents(verdict, objects, related));
  }

  /** The status may be old, as when the operator is down, so the live workloads must agree. */
  private static Verdict combine(Verdict reported, Verdict live) {
    if (reported.status().equals(Verdict.STALE)) {
      return reported;
    }
    // When both name the same problem, prefer the live message: it is newer, and has seen volumes
    // and storage classes. Keep the reported one if it already contains the live one.
    boolean sameFinding =
        live.status().equals(reported.status()) || reported.status().equals("Unschedulable");
    boolean liveSaysMore = sameFinding && !reported.message().contains(live.message());
    return Verdict.worst(liveSaysMore ? List.of(live, reported) : List.of(reported, live))
        .orElseThrow();
  }

  static String selector(String stack) {
    return Keys.MANAGED_BY + "=" + Keys.MANAGER + "," + Keys.INSTANCE + "=" + stack;
  }

  private Look withEvents(Verdict verdict, List<HasMetadata> objects, RelatedObjects related) {
    return new Look(
        verdict, verdict.hasSucceeded() ? Optional::empty : () -> lastWarning(objects, related));
  }

  /** The latest Warning Event of the unhealthy objects. A failing probe shows nowhere else. */
  private Optional<String> lastWarning(List<HasMetadata> objects, RelatedObjects related) {
    List<HasMetadata> unhealthy =
        Stream.of(objects, related.pods(), related.claims())
            .<HasMetadata>flatMap(List::stream)
            .filter(object -> !Verdicts.of(object, related).hasSucceeded())
            .toList();
    String namespace = unhealthy.isEmpty() ? "" : Key.of(unhealthy.get(0)).namespace();
    if (namespace.isEmpty()) {
      return Optional.empty();
    }
    var uids = unhealthy.stream().map(o -> o.getMetadata().getUid()).collect(Collectors.toSet());
    return reader.warnings(namespace).stream()
        .filter(event -> uids.contains(event.getInvolvedObject().getUid()))
        // The verdict already quotes the scheduler.
        .filter(event -> !"FailedScheduling".equals(event.getReason()))
        .max(Comparator.comparing(Observer::timeOf))
        .map(Observer::describe);
  }

  private static String timeOf(Event event) {
    String first = event.getEventTime() == null ? "" : event.getEventTime().getTime();
    return requireNonNullElse(event.getLastTimestamp(), first);
  }

  private static String describe(Event event) {
    var object = event.getInvolvedObject();
    String reason = requireNonNullElse(event.getReason(), "");
    String message = requireNonNullElse(event.getMessage(), "");
    return "%s %s, %s: %s".formatted(object.getKind(), object.getName(), reason, message);
  }

  private RelatedObjects relatedTo(HasMetadata object) {
    String namespace = object.getMetadata().getNamespace();
    if (object instanceof Pod pod) {
      return reader.explain(List.of(pod));
    }
    if (object instanceof PersistentVolumeClaim claim) {
      return reader.explain(List.of(), List.of(claim));
    }
    JsonNode selector = Json.tree(object).at("/spec/selector");
    if (object instanceof Service && !selector.isEmpty()) {
      List<Pod> pods = reader.list(Pod.class, namespace, terms(selector));
      RelatedObjects related = RelatedObjects.of(pods, List.of(), null);
      return !pods.isEmpty()
          ? related
          : related
              .with(reader.list(ReplicaSet.class, namespace, ""))
              .with(reader.list(StatefulSet.class, namespace, ""));
    }
    if (object instanceof Deployment
        || object instanceof StatefulSet
        || object instanceof DaemonSet
        || object instanceof Job) {
      String labels = terms(selector.path("matchLabels"));
      RelatedObjects related = reader.explain(reader.list(Pod.class, namespace, labels));
      return object instanceof Deployment
          ? related.with(reader.list(ReplicaSet.class, namespace, labels))
          : related;
    }
    return RelatedObjects.NONE;
  }

  private static String terms(JsonNode labels) {
    return labels
        .propertyStream()
        .map(label -> label.getKey() + "=" + label.getValue().asText())
        .collect(Collectors.joining(","));
  }
}
