package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.drift.ManagedFields;
import io.zonestack.drift.ObjectChange;
import io.zonestack.kube.Events;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one stack's objects in line, in the rendered order: configuration before workloads. */
final class Applier {
  private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
  private static final int ATTEMPTS = 5;

  private final OperatorContext context;
  private final Rest rest;
  private final Stack stack;
  private final ObservedState inventory;
  private final ReconcileCache memory;
  private final Comparer comparer;
  private final List<DesiredResource> targets;
  private final List<ResourceDiff> findings = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  Applier(
      OperatorContext context,
      Stack stack,
      DesiredState intent,
      ObservedState inventory,
      ReconcileCache memory) {
    this.context = context;
    this.rest = context.leaderRest();
    this.stack = stack;
    this.inventory = inventory;
    this.memory = memory;
    this.comparer = new Comparer(rest, stack, inventory);
    this.targets = intent.targets();
  }

  /** Looks at every object that may have drifted, so that a conflict is found before any write. */
  void compare() throws Blocked {
    for (DesiredResource target : targets) {
      Optional<List<String>> known =
          memory.recall(
              target.ref(), target.fingerprint(), inventory.objects().get(target.ref()), now());
      if (known.isPresent()) {
        refusals.addAll(known.get());
      } else {
        findings.add(comparer.compare(target));
      }
    }
    // The guards must see a new zone's set before another set is told to shrink or roll.
    findings.sort(Comparator.comparing(Applier::followsNewWorkloads));
  }

  private static boolean followsNewWorkloads(ResourceDiff finding) {
    Ref ref = finding.target().ref();
    return ref.isAutoscaler() || (ref.isWorkload() && finding.live() != null);
  }

  /** Makes the writes that {@link #compare} found, and returns what Kubernetes refused. */
  List<String> write() throws Blocked {
    Set<Ref> kept =
        targets.stream().map(DesiredResource::ref).collect(Collectors.toCollection(HashSet::new));
    // An autoscaler that is turned off must go before we set the replicas, or it would undo that.
    prune(kept, Ref::isAutoscaler);
    boolean autoscalerLeaving =
        inventory.objects().keySet().stream()
            .anyMatch(
                ref ->
                    ref.kind().equals(Kind.ZONE_AUTOSCALER) && !kept.contains(ref) && isOurs(ref));
    for (ResourceDiff finding : findings) {
      if (autoscalerLeaving && finding.target().dependsOnLiveReplicas()) {
        // Its autoscalers live until its finalizer has run. Till then the set counts as unapplied.
        memory.settle(finding.target().ref(), "", null, List.of(), now());
        continue;
      }
      List<String> refused = write(finding);
      refusals.addAll(refused);
      if (!refused.isEmpty()
          && finding.live() == null
          && finding.target().ref().kind().equals(Kind.CONFIG_MAP)) {
        // Workloads would roll to a configuration that is not there. The next pass must stop too.
        memory.forget(finding.target().ref());
        return refusals;
      }
    }
    prune(kept, ref -> !ref.isAutoscaler());
    for (PvcExpansion.Expansion expansion : PvcExpansion.of(targets, inventory)) {
      kept.add(expand(expansion));
    }
    memory.retain(kept);
    return refusals;
  }

  private boolean isOurs(Ref ref) {
    ResourceFingerprint stamp = inventory.objects().get(ref);
    return stamp != null && stamp.controller().equals(stack.uid());
  }

  private List<String> write(ResourceDiff first) throws Blocked {
    ResourceDiff finding = first;
    for (int attempt = 1; ; attempt++) {
      try {
        return writeOnce(takeOver(finding));
      } catch (KubernetesClientException e) {
        // A busy set's status keeps moving its resource version.
        if (e.getCode() != 409 || attempt == ATTEMPTS) {
          throw e;
        }
        finding = comparer.compare(finding.target());
      }
    }
  }

  private List<String> writeOnce(ResourceDiff finding) {
    DesiredResource target = finding.target();
    ObjectNode result = finding.live();
    ObjectNode body = finding.body();
    ObjectChange change = finding.change();
    List<String> refused = new ArrayList<>(finding.refusals());
    if (body != null && change != null) {
      memory.attempted().put(target.ref(), change);
      try {
        result = apply(target, body, result);
        report(change);
      } catch (KubernetesClientException e) {
        refused.add(Comparer.refusal(target.ref(), e));
      }
    } else if (result != null && target.isSettled(result)) {
      Optional.ofNullable(memory.attempted().get(target.ref())).ifPresent(this::report);
    }
    memory.attempted().remove(target.ref());
    memory.settle(
        target.ref(),
        target.fingerprint(),
        result == null ? null : ResourceFingerprint.of(result),
        refused,
        now());
    return refused;
  }

  private ResourceDiff takeOver(ResourceDiff finding) throws Blocked {
    ObjectNode live = finding.live();
    if (live == null || finding.managedFields() == null) {
      return finding;
    }
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata");
    metadata.set("resourceVersion", live.at("/metadata/resourceVersion"));
    metadata.set("managedFields", finding.managedFields());
    // The edited values are now managed by us, and must not pass for the rendered ones.
    metadata.putObject("annotations").put(ManagedFields.APPLIED, "taken-over");
    rest.patch(finding.target().ref().kind().path(Key.of(live)), patch);
    return comparer.compare(finding.target());
  }

  private ObjectNode apply(DesiredResource target, ObjectNode body, @Nullable ObjectNode live) {
    if (live != null && target.dependsOnLiveReplicas()) {
      body.withObject("/metadata").set("resourceVersion", live.at("/metadata/resourceVersion"));
    }
    return rest.apply(target.ref().kind(), body);
  }

  /** The caches only raise the suspicion: a pod that they lack may mount a configuration. */
  private void prune(Set<Ref> rendered, Predicate<Ref> which) {
    if (Pruner.of(stack.uid(), rendered, inventory).keySet().stream().noneMatch(which)) {
      return;
    }
    Pruner.of(stack.uid(), rendered, ObservedState.read(rest, stack.key()))
        .forEach(
            (ref, stamp) -> {
              if (which.test(ref)) {
                rest.delete(ref.kind(), ref.in(stack.key().namespace()), stamp.uid(), "Background");
                report(Pruner.change(ref, stamp));
              }
            });
  }

  private Ref expand(PvcExpansion.Expansion expansion) {
    Ref ref = new Ref(Kind.CLAIM, expansion.claim());
    Optional<List<String>> known = memory.recall(ref, expansion.toString(), null, now());
    List<String> refused = known.orElse(List.of());
    if (known.isEmpty()) {
      ObjectNode patch = Json.object();
      patch.withObject("/spec/resources/requests").put("storage", expansion.to());
      try {
        rest.patch(Kind.CLAIM.path(ref.in(stack.key().namespace())), patch);
        report(expansion.change());
      } catch (KubernetesClientException e) {
        refused = List.of(Comparer.refusal(ref, e));
      }
      memory.settle(ref, expansion.toString(), null, refused, now());
    }
    refusals.addAll(refused);
    return ref;
  }

  private void report(ObjectChange change) {
    if (!change.isVisible()) {
      return;
    }
    LOG.atInfo()
        .addKeyValue("stack", stack.key())
        .addKeyValue("restarts", change.restarts())
        .log("{}: {}", stack.key(), change.summary());
    memory.unreported().add(change);
    if (change.action() != ObjectChange.Action.CREATE) {
      context
          .events()
          .normal(
              Events.Subject.of(Kind.STACK, stack.key(), stack.uid()), "Changed", change.summary());
    }
  }

  private Instant now() {
    return context.clock().instant();
  }
}
