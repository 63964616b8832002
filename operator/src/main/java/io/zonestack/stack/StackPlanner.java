package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.guard.Guard;
import io.zonestack.kube.ApiDiscovery;
import io.zonestack.kube.BoundedSpec;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Planner;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.stack.secrets.GatewayFiles;
import io.zonestack.stack.secrets.InternalCertificates;
import io.zonestack.stack.secrets.RulerCredentials;
import io.zonestack.stack.secrets.StackSecrets;
import io.zonestack.stack.transition.LeavingSets;
import io.zonestack.stack.transition.SettingsInForce;
import io.zonestack.stack.transition.SpecUpdateValidator;
import io.zonestack.topology.AllowedLabels;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps from a spec to the objects that it should have. The reconciler and {@code diff} both
 * run them, so that they refuse the same stacks. Nothing here writes.
 */
final class StackPlanner {
  /**
   * What the reconciler knows from its settings and caches, and {@code diff} has to find out.
   *
   * @param nodes the labels of each node, by name
   */
  record ClusterFacts(
      String defaultImage,
      AllowedLabels allowedLabels,
      boolean assignsUserIds,
      Map<String, Map<String, String>> nodes,
      String gatewayImage,
      String operatorNamespace,
      Instant now) {}

  private StackPlanner() {}

  /** Checks a spec by itself, and returns the names of the Secret and the CA to read for it. */
  static ReferencedSecrets.Names validate(ObjectNode stack, @Nullable Instant now)
      throws StackRefusedException {
    if (BoundedSpec.isCut(stack)) {
      throw new StackRefusedException(
          "InvalidSpec",
          "spec: has more than %d JSON tokens; shorten config, limits or template"
              .formatted(BoundedSpec.MAX_TOKENS));
    }
    return ReferencedSecrets.Names.of(validPlan(Planner.plan(stack, Environment.offline(now))));
  }

  /**
   * Plans a stack that has passed {@link #validate} for this cluster, and renders it. The writes
   * that its own Secrets need are left in {@code owned}.
   */
  static DesiredState plan(
      Rest rest,
      StackDocument stack,
      ObservedState observed,
      ReferencedSecrets secrets,
      StackSecrets owned,
      ClusterFacts facts)
      throws StackRefusedException {
    ConditionDetail problem = secrets.problem();
    if (problem != null) {
      throw new StackRefusedException(problem);
    }
    Environment.Builder environment =
        Environment.builder()
            .defaultImage(
                SettingsInForce.defaultImage(stack, observed).orElse(facts.defaultImage()))
            .defaultTemplateRevision(SettingsInForce.templateRevision(stack, observed))
            .assignsUserIds(facts.assignsUserIds())
            .storage(secrets.storage())
            .caDigest(secrets.caDigest())
            .autoscaled(observed.autoscaled())
            .ingesterSets(LeavingSets.toKeep(observed, () -> Guard.readLedger(rest, stack.key())))
            .gatewayImage(facts.gatewayImage())
            .operatorNamespace(facts.operatorNamespace())
            .openShift(
                (stack.sets("tenants") || stack.sets("networkPolicies")) && isOpenShift(rest))
            .defaultInternalTls(SettingsInForce.internalTls(stack, observed))
            .monitoringKinds(stack.sets("monitoring") && servesMonitoring(rest))
            .operatorWritesSecrets(true)
            .clusterProxy(ClusterProxy.of(stack, owned::get))
            .now(facts.now());
    ObjectNode document = SettingsInForce.toPlan(stack, observed);
    Planned planned = Planner.plan(document, environment.build());
    Plan plan = validPlan(planned);
    checkZoneKeys(plan, facts.allowedLabels());
    SpecUpdateValidator.check(
        SettingsInForce.applied(stack, observed),
        plan,
        observed,
        () -> ObservedState.read(rest, stack.key()),
        facts.nodes(),
        facts.now());
    if (plan.internalTls()) {
      // The plan says which certificates there are, and its pod templates name their CA bundle.
      String digest = new InternalCertificates(owned, observed, facts.now()).issue(plan);
      plan = validPlan(Planner.plan(document, environment.internalCaDigest(digest).build()));
    }
    GatewayFiles.fill(owned, plan);
    RulerCredentials.fill(owned, plan);
    DesiredState desired = DesiredState.of(stack, plan, planned.warnings(), observed);
    return SharedAccount.leaveAlone(desired, stack, owned::get);
  }

  /** Routes alone are no proof, since other clusters can install them, and have no service CA. */
  private static boolean isOpenShift(Rest rest) {
    return new ApiDiscovery(rest.client())
        .groups()
        .containsAll(List.of("route.openshift.io", "security.openshift.io"));
  }

  private static boolean servesMonitoring(Rest rest) {
    var discovery = new ApiDiscovery(rest.client());
    return Stream.of(Kind.POD_MONITOR, Kind.PROMETHEUS_RULE)
        .allMatch(kind -> discovery.find(kind.apiVersion(), kind.kind()).isPresent());
  }

  /** OpenShift gives each namespace a range of user ids, and refuses pods that name other ids. */
  static boolean assignsUserIds(Optional<ObjectNode> namespace) {
    return namespace
        .filter(found -> found.at("/metadata/annotations").has("openshift.io/sa.scc.uid-range"))
        .isPresent();
  }

  private static void checkZoneKeys(Plan plan, AllowedLabels allowed) throws StackRefusedException {
    List<String> refused =
        plan.topologyKeys().stream().filter(key -> !allowed.permits(key)).toList();
    if (!refused.isEmpty()) {
      throw new StackRefusedException(
          "ZoneKeyNotAllowed", "spec.replication.zones: " + allowed.refusal(refused));
    }
  }

  private static Plan validPlan(Planned planned) throws StackRefusedException {
    Plan plan = planned.plan();
    if (plan == null) {
      throw new StackRefusedException(ConditionDetail.listing("InvalidSpec", planned.problems()));
    }
    return plan;
  }
}
