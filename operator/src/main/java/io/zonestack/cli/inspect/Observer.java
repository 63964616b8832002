package io.zonestack.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneStack;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdicts;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.stack.SecretRolloutCheck;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads an object and what surrounds it, live, and has it judged. */
public final class Observer {
  private static final Kind REPLICA_SET = new Kind("apps/v1", "ReplicaSet", "replicasets", true);
  private static final int LONGEST_LABEL = 63;

  /**
   * One look at an object.
   *
   * @param involved the objects whose Events may explain the verdict
   */
  record Look(Verdict verdict, List<? extends HasMetadata> involved) {}

  /** One look at a stack, with its objects and their health as they are now. */
  record StackLook(ZoneStack stack, List<HasMetadata> objects, StackHealth health, Look look) {}

  private final Rest rest;
  private final ClusterReader reader;

  public Observer(KubernetesClient client) {
    this(new Rest(client));
  }

  public Observer(Rest rest) {
    this.rest = rest;
    reader = new ClusterReader(rest);
  }

  ClusterReader reader() {
    return reader;
  }

  Look look(Target target) {
    Optional<ObjectNode> found = reader.get(target);
    if (found.isEmpty()) {
      return new Look(Verdicts.NOT_FOUND, List.of());
    }
    HasMetadata object = Json.as(found.get(), type(target.kind()));
    if (object instanceof ZoneStack stack) {
      return lookAt(stack).look();
    }
    RelatedObjects around = around(object, found.get().at("/spec/selector"));
    return new Look(Verdicts.of(object, around), involved(List.of(object), around));
  }

  /** The stack is read first: once its status is fresh, so are the workloads read after it. */
  StackLook lookAt(ZoneStack stack) {
    String namespace = stack.getMetadata().getNamespace();
    String name = stack.getMetadata().getName();
    List<HasMetadata> objects = new ArrayList<>();
    RelatedObjects around = RelatedObjects.NONE;
    if (name.length() <= LONGEST_LABEL) {
      String selector = selector(name);
      objects.addAll(reader.list(Kind.STATEFUL_SET, namespace, selector, StatefulSet.class));
      objects.addAll(reader.list(Kind.DEPLOYMENT, namespace, selector, Deployment.class));
      List<Pod> pods = reader.list(Kind.POD, namespace, selector, Pod.class);
      var claims =
          reader.list(
              Kind.CLAIM, namespace, Keys.INSTANCE + "=" + name, PersistentVolumeClaim.class);
      around = reader.explain(pods, claims);
    }
    StackHealth health = StackHealth.of(objects, around);
    Verdict reported = SecretRolloutCheck.correct(Verdicts.of(stack, around), rest, stack, objects);
    Verdict verdict = stack.isMarkedForDeletion() ? reported : combine(reported, health.verdict());
    return new StackLook(stack, objects, health, new Look(verdict, involved(objects, around)));
  }

  /** The status may be old, as when the operator is down, so the live workloads must agree. */
  private static Verdict combine(Verdict reported, Verdict live) {
    if (reported.status().equals(Verdict.STALE)) {
      return reported;
    }
    // On the same finding the live view is newer and has seen volumes and storage classes, unless
    // the status adds to it.
    boolean sameFinding =
        live.status().equals(reported.status()) || reported.status().equals("Unschedulable");
    boolean liveSaysMore = sameFinding && !reported.message().contains(live.message());
    return Verdict.worst(liveSaysMore ? List.of(live, reported) : List.of(reported, live))
        .orElseThrow();
  }

  static String selector(String stack) {
    return Keys.MANAGED_BY + "=" + Keys.MANAGER + "," + Keys.INSTANCE + "=" + stack;
  }

  /** The latest warning Event of what is involved: a failing probe shows nowhere else. */
  Optional<String> lastWarning(String namespace, Look look) {
    if (look.verdict().outcome() == Verdict.Outcome.SUCCEEDED
        || look.involved().isEmpty()
        || namespace.isEmpty()) {
      return Optional.empty();
    }
    Set<String> uids =
        look.involved().stream().map(o -> o.getMetadata().getUid()).collect(Collectors.toSet());
    return reader
        .optionalList(new ListSelector(Kind.EVENT, namespace, null, "type=Warning", false))
        .orElse(List.of())
        .stream()
        .filter(event -> uids.contains(event.at("/involvedObject/uid").asText()))
        // The verdict already quotes the scheduler.
        .filter(event -> !event.path("reason").asText().equals("FailedScheduling"))
        .max(
            Comparator.comparing(
                event -> event.path("lastTimestamp").asText(event.path("eventTime").asText(""))))
        .map(
            event ->
                "%s %s, %s: %s"
                    .formatted(
                        event.at("/involvedObject/kind").asText(),
                        event.at("/involvedObject/name").asText(),
                        event.path("reason").asText(),
                        event.path("message").asText()));
  }

  private static List<HasMetadata> involved(List<HasMetadata> objects, RelatedObjects around) {
    return Stream.of(objects, around.pods(), around.claims())
        .<HasMetadata>flatMap(List::stream)
        .filter(object -> Verdicts.of(object, around).outcome() != Verdict.Outcome.SUCCEEDED)
        .toList();
  }

  private RelatedObjects around(HasMetadata object, JsonNode selector) {
    String namespace = object.getMetadata().getNamespace();
    if (object instanceof Pod pod) {
      return reader.explain(List.of(pod), reader.claimsOfUnready(List.of(pod)));
    }
    if (object instanceof PersistentVolumeClaim claim) {
      return reader.explain(List.of(), List.of(claim));
    }
    if (object instanceof Service && !selector.isEmpty()) {
      List<Pod> pods = reader.list(Kind.POD, namespace, terms(selector), Pod.class);
      RelatedObjects around = RelatedObjects.of(pods, List.of(), null);
      return !pods.isEmpty()
          ? around
          : around
              .withReplicaSets(reader.list(REPLICA_SET, namespace, "", ReplicaSet.class))
              .withStatefulSets(reader.list(Kind.STATEFUL_SET, namespace, "", StatefulSet.class));
    }
    if (object instanceof Deployment
        || object instanceof StatefulSet
        || object instanceof DaemonSet
        || object instanceof Job) {
      String labels = terms(selector.path("matchLabels"));
      List<Pod> pods = reader.list(Kind.POD, namespace, labels, Pod.class);
      RelatedObjects around = reader.explain(pods, reader.claimsOfUnready(pods));
      return object instanceof Deployment
          ? around.withReplicaSets(reader.list(REPLICA_SET, namespace, labels, ReplicaSet.class))
          : around;
    }
    return RelatedObjects.NONE;
  }

  private static String terms(JsonNode labels) {
    return labels
        .propertyStream()
        .map(label -> label.getKey() + "=" + label.getValue().asText())
        .collect(Collectors.joining(","));
  }

  private static Class<? extends HasMetadata> type(Kind kind) {
    return switch (kind.apiVersion() + " " + kind.kind()) {
      case "v1 Pod" -> Pod.class;
      case "v1 Service" -> Service.class;
      case "v1 PersistentVolumeClaim" -> PersistentVolumeClaim.class;
      case "apps/v1 Deployment" -> Deployment.class;
      case "apps/v1 StatefulSet" -> StatefulSet.class;
      case "apps/v1 DaemonSet" -> DaemonSet.class;
      case "batch/v1 Job" -> Job.class;
      case "policy/v1 PodDisruptionBudget" -> PodDisruptionBudget.class;
      case "autoscaling/v2 HorizontalPodAutoscaler" -> HorizontalPodAutoscaler.class;
      case "zonestack.io/v1 ZoneStack" -> ZoneStack.class;
      case "zonestack.io/v1 ZoneAutoscaler" -> ZoneAutoscaler.class;
      default -> GenericKubernetesResource.class;
    };
  }
}
