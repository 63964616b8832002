package io.zonestack.stack.apply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.stack.apply.ResourceComparer.ResourceDiff;
import io.zonestack.stack.apply.drift.ManagedFields;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a stack's objects in the rendered order: ConfigMaps before workloads. */
public final class StackApplier {
  private static final Logger LOG = LoggerFactory.getLogger(StackApplier.class);
  private static final int ATTEMPTS = 5;

  private final OperatorContext context;
  private final Rest rest;
  private final StackDocument stack;
  private final ObservedState observed;
  private final ApplyHistory history;
  private final ResourceComparer comparer;
  private final Pruner pruner;
  private final List<DesiredResource> resources;
  private final List<ResourceDiff> diffs = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  public StackApplier(
      OperatorContext context,
      StackDocument stack,
      DesiredState state,
      ObservedState observed,
      ApplyHistory history) {
    this.context = context;
    this.rest = context.leaderRest();
    this.stack = stack;
    this.observed = observed;
    this.history = history;
    this.comparer = new ResourceComparer(rest, stack, observed);
    this.resources = state.resources();
    this.pruner = state.pruner();
  }

  /** Compares every object that may have drifted, so that a name conflict precedes all writes. */
  public void compare() throws StackRefusedException {
    for (DesiredResource desired : resources) {
      ResourceFingerprint live = observed.objects().get(desired.ref());
      Optional<List<String>> known = history.recall(desired.ref(), desired.version(), live, now());
      if (known.isPresent()) {
        refusals.addAll(known.get());
      } else {
        diffs.add(comparer.compare(desired));
      }
    }
    // The guards must see a new zone's set before another set is told to shrink or roll.
    diffs.sort(Comparator.comparing(StackApplier::followsNewWorkloads));
  }

  private static boolean followsNewWorkloads(ResourceDiff diff) {
    ResourceRef ref = diff.desired().ref();
    return ref.isAutoscaler() || (ref.isWorkload() && diff.live() != null);
  }

  /** Makes the writes that {@link #compare} found, and returns what Kubernetes refused. */
  public List<String> write() throws StackRefusedException {
    // An autoscaler that is turned off must go before we set the replicas, or it would undo that.
    prune(ResourceRef::isAutoscaler);
    boolean autoscalerLeaving =
        observed.objects().keySet().stream()
            .filter(ref -> ref.kind().equals(Kind.ZONE_AUTOSCALER))
            .anyMatch(ref -> pruner.isLeftOver(ref, observed));
    for (ResourceDiff diff : diffs) {
      if (autoscalerLeaving && diff.desired().dependsOnLiveReplicas()) {
        // The ZoneAutoscaler's HorizontalPodAutoscalers scale this set until its finalizer has run.
        // Record a version that matches nothing, so that the status keeps saying Applying.
        history.settle(diff.desired().ref(), "", null, List.of(), now());
        continue;
      }
      List<String> refused = write(diff);
      refusals.addAll(refused);
      if (!refused.isEmpty()
          && diff.live() == null
          && diff.desired().ref().kind().equals(Kind.CONFIG_MAP)) {
        // Stop, or the workloads would roll to a ConfigMap that does not exist. Forget the refusal,
        // so that the next reconcile tries the ConfigMap again and does not skip past it.
        history.forget(diff.desired().ref());
        return refusals;
      }
    }
    prune(ref -> !ref.isAutoscaler());
    Set<ResourceRef> kept = new HashSet<>(pruner.rendered());
    for (PvcExpansion expansion : PvcExpansion.of(resources, observed)) {
      kept.add(expand(expansion));
    }
    history.retain(kept);
    return refusals;
  }

  /** Deletes one of the {@link StuckPods}, unless it has changed and so may have recovered. */
  public void replace(Pod pod) {
    Key key = Key.of(pod);
    try {
      rest.deleteUnchanged(
          Kind.POD, key, pod.getMetadata().getUid(), pod.getMetadata().getResourceVersion());
      String message = "Replacing " + key.name() + ", which cannot start as it is";
      context.events().normal(stack.subject(), "ReplacingPods", message);
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409) {
        throw e;
      }
    }
  }

  private List<String> write(ResourceDiff first) throws StackRefusedException {
    ResourceDiff diff = first;
    for (int attempt = 1; ; attempt++) {
      try {
        return writeOnce(takeOver(diff));
      } catch (KubernetesClientException e) {
        // Retry a conflict at once: each status update of a busy StatefulSet causes one.
        if (e.getCode() != 409 || attempt == ATTEMPTS) {
          throw e;
        }
        diff = comparer.compare(diff.desired());
      }
    }
  }

  private List<String> writeOnce(ResourceDiff diff) {
    DesiredResource desired = diff.desired();
    ObjectNode result = diff.live();
    ObjectNode body = diff.body();
    ObjectChange change = diff.change();
    List<String> refused = new ArrayList<>(diff.refusals());
    if (body != null && change != null) {
      history.unanswered().put(desired.ref(), change);
      try {
        result = apply(desired, body, result);
        report(change);
      } catch (KubernetesClientException e) {
        refused.add(ResourceComparer.refusal(desired.ref(), e));
      }
    } else if (result != null && desired.isSettled(result)) {
      Optional.ofNullable(history.unanswered().get(desired.ref())).ifPresent(this::report);
    }
    history.unanswered().remove(desired.ref());
    ResourceFingerprint fingerprint = result == null ? null : ResourceFingerprint.of(result);
    history.settle(desired.ref(), desired.version(), fingerprint, refused, now());
    return refused;
  }

  private ResourceDiff takeOver(ResourceDiff diff) throws StackRefusedException {
    ObjectNode live = diff.live();
    if (live == null || diff.managedFields() == null) {
      return diff;
    }
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata");
    metadata.set("resourceVersion", live.at("/metadata/resourceVersion"));
    metadata.set("managedFields", diff.managedFields());
    // Spoil the digest. We now manage the edited values, which would otherwise look settled.
    metadata.putObject("annotations").put(ManagedFields.APPLIED, "taken-over");
    rest.patch(diff.desired().ref().kind().path(Key.of(live)), patch);
    return comparer.compare(diff.desired());
  }

  private ObjectNode apply(DesiredResource desired, ObjectNode body, @Nullable ObjectNode live) {
    if (live != null && desired.needsPrecondition()) {
      body.withObject("/metadata").set("resourceVersion", live.at("/metadata/resourceVersion"));
    }
    return rest.apply(desired.ref().kind(), body);
  }

  /** Deletes only after a live read, because a pod that the caches lack may mount a ConfigMap. */
  private void prune(Predicate<ResourceRef> which) {
    if (pruner.prunable(observed).keySet().stream().noneMatch(which)) {
      return;
    }
    pruner
        .prunable(ObservedState.read(rest, stack.key()))
        .forEach(
            (ref, live) -> {
              if (which.test(ref)) {
                rest.delete(ref.kind(), ref.in(stack.key().namespace()), live.uid(), "Background");
                report(Pruner.change(ref, live));
              }
            });
  }

  private ResourceRef expand(PvcExpansion expansion) {
    ResourceRef ref = new ResourceRef(Kind.PVC, expansion.claim());
    Optional<List<String>> known = history.recall(ref, expansion.toString(), null, now());
    List<String> refused = known.orElse(List.of());
    if (known.isEmpty()) {
      ObjectNode patch = Json.object();
      patch.withObject("/spec/resources/requests").put("storage", expansion.to());
      try {
        rest.patch(Kind.PVC.path(ref.in(stack.key().namespace())), patch);
        report(expansion.change());
      } catch (KubernetesClientException e) {
        refused = List.of(ResourceComparer.refusal(ref, e));
      }
      history.settle(ref, expansion.toString(), null, refused, now());
    }
    refusals.addAll(refused);
    return ref;
  }

  private void report(ObjectChange change) {
    if (change.isVisible()) {
      history.addUnreported(change);
      announce(context, stack, change);
    }
  }

  /** Logs a change that was made, and raises an Event unless it is a creation. */
  public static void announce(OperatorContext context, StackDocument stack, ObjectChange change) {
    LOG.atInfo()
        .addKeyValue("stack", stack.key())
        .addKeyValue("restarts", change.restarts())
        .log("{}: {}", stack.key(), change.summary());
    if (change.action() != ObjectChange.Action.CREATE) {
      context.events().normal(stack.subject(), "Changed", change.summary());
    }
  }

  private Instant now() {
    return context.clock().instant();
  }
}
