package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.guard.Guard;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Events;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reconcile of one stack: observe, decide, act, and report. It never waits. */
final class StackReconciliation {
  /** What all passes share. */
  record Shared(
      OperatorContext context,
      Webhooks webhooks,
      Guard guard,
      StackCaches caches,
      StackSettings settings) {}

  private static final int FAILURES_WORTH_REPORTING = 8;

  private final Shared shared;
  private final OperatorContext context;
  private final ReconcileCache memory;
  private final ObservedState inventory;
  private final Instant now;
  private final List<Cause> causes = new ArrayList<>();
  private Stack stack;
  private @Nullable DesiredState inForce;
  private @Nullable Cause waiting;

  StackReconciliation(Shared shared, Stack stack, ReconcileCache memory) {
    this.shared = shared;
    this.context = shared.context();
    this.stack = stack;
    this.memory = memory;
    this.inventory = shared.caches().of(stack.key());
    this.now = context.clock().instant();
  }

  /** Returns the status as it now stands. */
  ZoneStackStatus run() {
    try {
      if (stack.isManaged()) {
        apply();
      }
    } catch (Blocked blocked) {
      causes.add(0, blocked.why());
    } catch (KubernetesClientException failure) {
      // One failure is not news, but a status that froze would hide whatever happens next.
      if (memory.failedAgain() >= FAILURES_WORTH_REPORTING) {
        waiting = new Cause("ApplyFailed", Rest.messageOf(failure));
        report();
      }
      throw failure;
    }
    memory.succeeded();
    return report();
  }

  private void apply() throws Blocked {
    Plan valid = DesiredState.validate(stack.tree(), now);
    ReferencedSecrets.Names names = ReferencedSecrets.Names.of(valid);
    ReferencedSecrets inputs = ReferencedSecrets.read(context.rest()::get, names);
    memory.polled(names, inputs);
    DesiredState intent = DesiredState.of(stack, inputs, facts(), inventory);
    Plan plan = intent.plan();
    List<String> refusedKeys =
        plan.topologyKeys().stream()
            .filter(key -> !shared.settings().allowedLabels().permits(key))
            .toList();
    if (!refusedKeys.isEmpty()) {
      throw new Blocked(
          new Cause(
              "ZoneKeyNotAllowed",
              "spec.replication.zones: " + shared.settings().allowedLabels().refusal(refusedKeys)));
    }
    Map<String, Map<String, String>> nodes = context.nodes().byName("");
    SpecUpdateValidator.check(
        stack,
        plan,
        inventory,
        () -> ObservedState.read(context.rest(), stack.key()),
        () -> nodes,
        now);
    SpecUpdateValidator.fit(plan, plan.topologyKeys(), plan.zoneValues(), nodes)
        .ifPresent(misfit -> causes.add(new Cause(misfit.reason(), misfit.message())));
    if (inventory.workloads().isEmpty()
        && !plan.topologyKeys().isEmpty()
        && !isBindingRegistered()) {
      waiting =
          new Cause(
              "WebhookPending", "the binding webhook is not yet registered for this namespace");
      return;
    }
    Applier applier = new Applier(context, stack, intent, inventory, memory);
    applier.compare();
    recordBeforeWriting(plan);
    inForce = intent;
    List<String> forbidden = applier.write();
    if (!forbidden.isEmpty()) {
      causes.add(0, Cause.of("ChangeForbidden", forbidden));
    }
  }

  private DesiredState.Facts facts() {
    String namespace = stack.key().namespace();
    Map<String, String> labels = context.namespaces().get("", namespace).orElse(Map.of());
    return new DesiredState.Facts(
        shared.settings().image(),
        DesiredState.Facts.assignsUserIds(
            context.rest().get(Kind.NAMESPACE, new Key("", namespace))),
        DesiredState.Facts.isGuarded(
            shared.webhooks().registered(Webhooks.EVICTION), labels, inventory),
        now);
  }

  private boolean isBindingRegistered() {
    String namespace = stack.key().namespace();
    Webhooks webhooks = shared.webhooks();
    return !webhooks.isEnabled()
        || webhooks
            .registered(Webhooks.BINDING)
            .filter(webhook -> webhook.namespaces().contains(namespace))
            .isPresent()
        || (webhooks.registered(Webhooks.BINDING_OPT_IN).isPresent()
            && context
                .namespaces()
                .get("", namespace)
                .filter(labels -> Keys.ENABLED.equals(labels.get(Keys.NAMESPACE_ZONE_AWARE)))
                .isPresent());
  }

  /**
   * The image and the schemas are stored before any pod can use them, or a crash could lose them.
   */
  private void recordBeforeWriting(Plan plan) {
    ObjectNode status =
        Json.tree(stack.status())
            .put("image", plan.image())
            .put("defaultImage", plan.environment().defaultImage());
    status.set("applied", Json.tree(plan.applied()));
    write(Json.as(status, ZoneStackStatus.class));
  }

  private ZoneStackStatus report() {
    ObservedState latest = shared.caches().of(stack.key());
    boolean caughtUp = memory.isCaughtUp(latest);
    if (waiting == null && inForce != null && !caughtUp) {
      waiting = new Cause("Applying", "generation " + stack.generation() + " is being applied");
    }
    RelatedObjects around =
        RelatedObjects.of(latest.pods(), latest.claims(), context.nodes().byName(""));
    StackHealth health = StackHealth.of(latest.workloads(), around);
    boolean inFlux =
        (inForce != null && !caughtUp) || health.verdict().status().equals(Verdict.STALE);
    if (inFlux && causes.isEmpty() && memory.unreported().isEmpty() && stack.isObserved()) {
      // Someone annotated a workload. An event follows within moments, and most likely no news.
      return stack.status();
    }
    Observation seen =
        new Observation(
            stack,
            latest,
            health,
            inForce == null ? null : inForce.plan(),
            causes,
            inForce == null ? List.of() : warnings(inForce, health),
            waiting,
            shared.guard().holdOf(stack.key()).orElse(null),
            caughtUp ? List.copyOf(memory.unreported()) : List.of(),
            shared.settings().image());
    ZoneStackStatus status = Statuses.of(seen, now);
    if (write(status)) {
      causes.forEach(
          cause ->
              context
                  .events()
                  .warning(
                      Events.Subject.of(Kind.STACK, stack.key(), stack.uid()),
                      cause.reason(),
                      cause.message()));
    }
    memory.unreported().removeAll(seen.changes());
    return status;
  }

  /** An ingester that still lacks a schema on its first day writes lines that no query finds. */
  private List<Problem> warnings(DesiredState intent, StackHealth health) {
    String today = LocalDate.ofInstant(now, ZoneOffset.UTC).toString();
    boolean outdated = health.zones().stream().anyMatch(zone -> zone.updated() < zone.ready());
    Stream<Problem> late =
        intent.plan().storage().schemas().stream()
            .skip(1)
            .map(schema -> String.valueOf(schema.effectiveDate()))
            .filter(date -> outdated && date.compareTo(today) >= 0)
            .map(
                date ->
                    new Problem(
                        "spec.storage.schemas",
                        "the ingesters' rollout must finish before "
                            + date
                            + " begins, or later lines may be unreadable"));
    return Stream.concat(intent.warnings().stream(), late).toList();
  }

  /** Writes a status unless it is the stored one. */
  private boolean write(ZoneStackStatus status) {
    ObjectNode tree = Json.tree(status);
    if (tree.equals(Json.tree(stack.status()))) {
      return false;
    }
    ArrayNode patch = Json.MAPPER.createArrayNode();
    patch.addObject().put("op", "test").put("path", "/metadata/uid").put("value", stack.uid());
    patch.addObject().put("op", "add").put("path", "/status").set("value", tree);
    context.leaderRest().bounded().patch(Kind.STACK.path(stack.key()) + "/status", patch);
    stack = new Stack(stack.tree(), status);
    return true;
  }
}
