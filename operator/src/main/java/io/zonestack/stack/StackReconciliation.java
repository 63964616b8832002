package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.component.MonitoringObjects;
import io.zonestack.guard.Guard;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.stack.apply.ApplyHistory;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.apply.StackApplier;
import io.zonestack.stack.apply.StuckPods;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.stack.secrets.GatewayFiles;
import io.zonestack.stack.secrets.StackSecrets;
import io.zonestack.stack.status.StackStatusBuilder;
import io.zonestack.stack.status.StatusInputs;
import io.zonestack.stack.transition.SettingsInForce;
import io.zonestack.stack.transition.SpecUpdateValidator;
import io.zonestack.zonelabel.ZoneLabelController;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One reconcile of one stack: observe, decide, act, and report. It never waits. */
final class StackReconciliation {
  /** Failures in a row after which the status says so, and does not just go out of date. */
  private static final int FAILURES_WORTH_REPORTING = 8;

  /** The parts of the operator that every reconcile uses. */
  record Services(
      OperatorContext context,
      Webhooks webhooks,
      Guard guard,
      StackCaches caches,
      StackSettings settings,
      GatewayImage gatewayImage,
      GatewayAuthorizer authorizer,
      NamesInUse names) {}

  private final Services services;
  private final OperatorContext context;
  private final ReconcileCache cache;
  private final Consumer<ZoneStackStatus> storeStatus;
  private final Instant now;
  private final List<ConditionDetail> problems = new ArrayList<>();
  private List<ConditionDetail> warnings = List.of();
  private StackDocument stack;
  private @Nullable DesiredState applied;
  private @Nullable ConditionDetail waiting;
  private boolean needsPolling;

  /** {@code storeStatus} writes a status at once, without waiting for the reconcile to end. */
  StackReconciliation(
      Services services,
      StackDocument stack,
      ReconcileCache cache,
      Consumer<ZoneStackStatus> storeStatus) {
    this.services = services;
    this.context = services.context();
    this.stack = stack;
    this.cache = cache;
    this.storeStatus = storeStatus;
    this.now = context.clock().instant();
  }

  /** Returns the status that the stack should now have. */
  ZoneStackStatus run() throws NamesInUse.BusyException {
    cache.history().dropReported(stack.status());
    try {
      if (stack.isManaged()) {
        apply();
      }
    } catch (StackRefusedException refusal) {
      problems.add(0, refusal.detail());
    } catch (KubernetesClientException failure) {
      if (cache.countFailure() >= FAILURES_WORTH_REPORTING) {
        try {
          renewCertificates();
        } catch (KubernetesClientException another) {
          failure.addSuppressed(another);
        }
        waiting = new ConditionDetail("ApplyFailed", Rest.messageOf(failure));
        storeStatus.accept(buildStatus());
      }
      throw failure;
    } finally {
      services.names().release(stack.key());
    }
    if (applied == null || !applied.plan().internalTls()) {
      renewCertificates();
    }
    cache.resetFailures();
    return buildStatus();
  }

  /** Whether the stack waits for something that no event will announce. */
  boolean needsPolling() {
    return needsPolling;
  }

  /** Whether the stack's monitoring waits for the Prometheus Operator's CRDs. */
  boolean awaitsMonitoringKinds() {
    return applied != null && applied.warnings().contains(MonitoringObjects.NO_KINDS);
  }

  private void renewCertificates() {
    try {
      warnings =
          new SecretUpkeep(context, stack, cache)
              .renewOnly(services.caches().observe(stack.key()), now);
    } catch (StackRefusedException refusal) {
      if (!problems.contains(refusal.detail())) {
        problems.add(refusal.detail());
      }
    }
  }

  private void apply() throws StackRefusedException, NamesInUse.BusyException {
    ObservedState observed = services.caches().observe(stack.key());
    ReferencedSecrets secrets = cache.readSecrets(stack, context.rest()::get, now);
    StackPlanner.ClusterFacts facts = facts();
    SecretUpkeep upkeep = new SecretUpkeep(context, stack, cache);
    StackSecrets owned = upkeep.read();
    DesiredState desired;
    try {
      desired = StackPlanner.plan(context.rest(), stack, observed, secrets, owned, facts);
    } finally {
      cache.poll(owned);
    }
    services.names().take(stack.key(), desired.names());
    problems.addAll(owned.problems());
    warnings = owned.warnings();
    SpecUpdateValidator.nodeMisfit(desired.plan(), facts.nodes()).ifPresent(problems::add);
    if (observed.workloads().isEmpty()
        && !desired.plan().topologyKeys().isEmpty()
        && !ZoneLabelController.isRegisteredFor(
            stack.key().namespace(), services.webhooks(), context)) {
      waiting =
          new ConditionDetail(
              "WebhookPending", "the binding webhook is not yet registered for this namespace");
      return;
    }
    RolloutOrder order = order(desired, observed);
    waiting = order.waiting();
    needsPolling = order.needsPolling();
    Optional.ofNullable(order.failure()).ifPresent(failure -> problems.add(0, failure));
    if (order.holdsGateway()) {
      GatewayFiles.keepOldFiles(owned, desired.plan());
    }
    StackApplier applier =
        new StackApplier(context, stack, order.allowed(), observed, cache.history());
    applier.compare();
    upkeep.write(owned);
    // Store the image, the revision and the schemas before any pod uses them, in case we crash.
    ZoneStackStatus planned = StackStatusBuilder.withPlan(stack.status(), desired.plan());
    stack = new StackDocument(stack.tree(), planned);
    storeStatus.accept(stack.status());

    applied = desired;
    List<String> forbidden = applier.write();
    if (!forbidden.isEmpty()) {
      problems.add(0, ConditionDetail.listing("ChangeForbidden", forbidden));
    }
    replaceStuckPods(applier, observed);
    upkeep.prune(desired.plan(), observed);
    if (SettingsInForce.reviewsTokens(desired.plan())) {
      checkTokenReview(desired.plan());
    }
  }

  private void checkTokenReview(Plan plan) {
    Verdict verdict = services.authorizer().judge(stack.key(), plan.nameOf(Component.GATEWAY));
    var detail = new ConditionDetail(verdict.status(), verdict.message());
    if (verdict.outcome() == Verdict.Outcome.FAILED) {
      problems.add(detail);
    } else if (!verdict.hasSucceeded() && waiting == null) {
      waiting = detail;
      needsPolling = true;
    }
  }

  private RolloutOrder order(DesiredState desired, ObservedState observed) {
    RolloutOrder proven =
        stack.tree().at("/metadata/annotations").path(Keys.SKIP_CANARY).asBoolean()
            ? RolloutOrder.of(desired)
            : RolloutOrder.afterCanary(desired, observed, pod -> judgeCanary(pod, observed));
    return proven.inSwitchOrder(observed, () -> services.guard().holdOf(stack.key()));
  }

  private Verdict judgeCanary(Pod pod, ObservedState observed) {
    RelatedObjects related = evidence().about(observed);
    LokiErrors errors = cache.errors(context.rest()).orElseThrow();
    boolean lokiAnswers = Boolean.TRUE.equals(related.findings().ringRead());
    return cache.store().judgeCanary(pod, related, lokiAnswers, errors, now);
  }

  private void replaceStuckPods(StackApplier applier, ObservedState observed) {
    List<Pod> stuck = new ArrayList<>(StuckPods.outdated(observed, now));
    if (services.webhooks().isEnabled() && services.webhooks().unreachable().isEmpty()) {
      stuck.addAll(StuckPods.heldByUnfittedSpread(observed, now));
    }
    stuck.forEach(applier::replace);
  }

  private StackEvidence evidence() {
    return new StackEvidence(context, services.guard(), stack, cache.store());
  }

  private StackPlanner.ClusterFacts facts() throws StackRefusedException {
    String namespace = stack.key().namespace();
    return new StackPlanner.ClusterFacts(
        services.settings().image(),
        services.settings().allowedLabels(),
        StackPlanner.assignsUserIds(context.rest().get(Kind.NAMESPACE, new Key("", namespace))),
        context.nodes().byName(""),
        services.gatewayImage().forStack(stack),
        context.scope().home(),
        now);
  }

  private ZoneStackStatus buildStatus() {
    ApplyHistory history = cache.history();
    ObservedState observed = services.caches().observe(stack.key());
    RelatedObjects related = evidence().about(observed);
    StackHealth health = StackHealth.of(observed.workloads(), related);
    boolean caughtUp = history.isCaughtUp(observed);
    boolean applying = applied != null && !caughtUp;
    if ((applying || health.verdict().status().equals(Verdict.STALE))
        && problems.isEmpty()
        && history.unreported().isEmpty()
        && stack.isObserved()) {
      // A cache or a workload's controller is behind, as after someone annotates a workload. Keep
      // the status, so that it does not flap; the pending watch event reconciles again.
      return stack.status();
    }
    if (applying && waiting == null) {
      waiting =
          new ConditionDetail("Applying", "generation " + stack.generation() + " is being applied");
    }
    List<ObjectChange> changes = caughtUp ? history.unreported() : List.of();
    ZoneStackStatus status =
        StackStatusBuilder.build(
            new StatusInputs(
                stack,
                observed,
                health,
                applied,
                problems,
                warnings,
                waiting,
                services.guard().holdOf(stack.key()).orElse(null),
                changes,
                services.settings().image(),
                services.settings().allowedLabels(),
                now,
                related,
                services.webhooks().unreachable().orElse(null),
                services.gatewayImage().get().orElse(null),
                context.scope().home()));
    history.reportedIn(status, changes);
    if (!status.equals(stack.status())) {
      new StackEvents(context.events(), stack).report(status, problems, now);
    }
    return status;
  }
}
