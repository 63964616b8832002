package io.zonestack.stack.status;

import io.zonestack.component.MonitoringObjects;
import io.zonestack.plan.Component;
import io.zonestack.plan.MissingProtection;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what a stack's Warning condition says, most urgent first. */
final class StackWarnings {
  private static final ConditionDetail PLAIN_PODS =
      new ConditionDetail(
          "NoInternalTLS",
          "some of Loki's pods have yet to restart with TLS, so whoever reaches them can go around the gateway as any tenant");
  private static final ConditionDetail NO_MONITORING_KINDS =
      new ConditionDetail("NoMonitoringKinds", MonitoringObjects.NO_KINDS.toString());

  private StackWarnings() {}

  static Optional<ConditionDetail> of(StatusInputs inputs) {
    if (!inputs.stack().isManaged()) {
      return Optional.of(
          new ConditionDetail(
              "Unmanaged", "spec.managementState is Unmanaged, so the spec is not applied"));
    }
    DesiredState applied = inputs.applied();
    List<Problem> warnings =
        applied == null
            ? List.of()
            : Stream.concat(applied.warnings().stream(), lateSchemas(applied.plan(), inputs))
                .toList();
    List<ConditionDetail> all = new ArrayList<>();
    Optional.ofNullable(inputs.webhookProblem())
        .ifPresent(problem -> all.add(new ConditionDetail("WebhookUnreachable", problem)));
    List<Problem> risks = new ArrayList<>(warnings);
    for (MissingProtection missing : missingProtections(inputs)) {
      all.add(new ConditionDetail(missing.reason(), missing.problem().toString()));
      risks.remove(missing.problem());
    }
    if (hasPlainPodsBehindGateway(inputs.observed())
        && all.stream().noneMatch(each -> each.reason().equals(PLAIN_PODS.reason()))) {
      all.add(inputs.webhookProblem() == null ? 0 : 1, PLAIN_PODS);
    }
    all.addAll(inputs.warnings());
    if (risks.remove(MonitoringObjects.NO_KINDS)) {
      all.add(NO_MONITORING_KINDS);
    }
    if (!risks.isEmpty()) {
      all.add(ConditionDetail.listing("RiskySpec", risks));
    }
    if (Boolean.FALSE.equals(inputs.related().findings().ringRead())) {
      all.add(
          new ConditionDetail(
              "LokiUnreachable",
              "the operator cannot read Loki's ring, so its guards and this verdict rest on readiness alone; let it reach the pods' HTTP port"));
    }
    String message = all.stream().map(ConditionDetail::message).collect(Collectors.joining("; "));
    return all.stream().findFirst().map(first -> new ConditionDetail(first.reason(), message));
  }

  /** A spec that is not applied protects nothing, so what was missing before still is. */
  private static List<MissingProtection> missingProtections(StatusInputs inputs) {
    DesiredState applied = inputs.applied();
    return applied != null
        ? applied.plan().missingProtections()
        : StackConditions.stored(inputs.stack().status())
            .filter(each -> "Warning".equals(each.getType()))
            .flatMap(each -> MissingProtection.quotedIn(String.valueOf(each.getMessage())).stream())
            .toList();
  }

  private static boolean hasPlainPodsBehindGateway(ObservedState observed) {
    String gateway = Component.GATEWAY.id();
    return observed.workloads().stream().anyMatch(each -> ObservedState.isOf(gateway, each))
        && observed
            .unfinishedPods()
            .filter(
                pod ->
                    Stream.of(Component.values())
                        .anyMatch(each -> each.runsLoki() && ObservedState.isOf(each.id(), pod)))
            .anyMatch(pod -> !ObservedState.hasTls(pod.getMetadata()));
  }

  /** An ingester that still lacks a schema on its first day writes lines that no query finds. */
  private static Stream<Problem> lateSchemas(Plan plan, StatusInputs inputs) {
    String today = LocalDate.ofInstant(inputs.now(), ZoneOffset.UTC).toString();
    boolean outdated =
        inputs.health().zones().stream().anyMatch(zone -> zone.updated() < zone.ready());
    return plan.storage().schemas().stream()
        .skip(1)
        .map(schema -> String.valueOf(schema.effectiveDate()))
        .filter(date -> outdated && date.compareTo(today) >= 0)
        .map(
            date ->
                new Problem(
                    "spec.storage.schemas",
                    "the ingesters' rollout must finish before %s begins, or later lines may be unreadable"
                        .formatted(date)));
  }
}
