package io.zonestack.stack.status;

import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.component.MonitoringObjects;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.ClaimVerdicts;
import io.zonestack.health.ConditionHistory;
import io.zonestack.health.Findings;
import io.zonestack.health.PodReadiness;
import io.zonestack.health.TransitionText;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.kube.Key;
import io.zonestack.plan.Component;
import io.zonestack.plan.MissingProtection;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.topology.PodName;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides a stack's conditions. */
public final class StackConditions {
  public static final String ZONE_LOST = "ZoneLost";
  private static final int MAX_MESSAGE = 8000;
  private static final ConditionDetail FINE = new ConditionDetail("AsExpected", "");
  private static final ConditionDetail PLAIN_PODS =
      new ConditionDetail(
          "NoInternalTLS",
          "some of Loki's pods have yet to restart with TLS, so whoever reaches them can go around the gateway as any tenant");
  private static final ConditionDetail NO_MONITORING_KINDS =
      new ConditionDetail("NoMonitoringKinds", MonitoringObjects.NO_KINDS.toString());

  /** Verdicts that say only that a workload is not done, and not why. */
  private static final Set<String> UNEXPLAINED = Set.of(Verdict.PROGRESSING, "Downscaling");

  /** Holds that last until someone changes the spec. */
  private static final Set<Hold.Reason> FINAL_HOLDS =
      Set.of(
          Hold.Reason.BELOW_FACTOR,
          Hold.Reason.TOO_FEW_ZONES,
          Hold.Reason.NO_DOWNSCALE,
          Hold.Reason.BAD_SETTING);

  private StackConditions() {}

  public static boolean isTrue(ZoneStackStatus status, String type) {
    return stored(status)
        .anyMatch(each -> type.equals(each.getType()) && "True".equals(each.getStatus()));
  }

  /** Whether the stack's monitoring waits for the Prometheus Operator's CRDs. */
  public static boolean awaitsMonitoringKinds(ZoneStackStatus status) {
    return stored(status)
        .anyMatch(
            each -> String.valueOf(each.getMessage()).contains(NO_MONITORING_KINDS.message()));
  }

  /** The true conditions that call for a Warning Event of their own. */
  public static List<Condition> alarms(ZoneStackStatus status) {
    return stored(status)
        .filter(
            each ->
                List.of(ZONE_LOST, Findings.STORE_FAILING).contains(each.getType())
                    && "True".equals(each.getStatus()))
        .toList();
  }

  /** Our conditions, Ready first, and then those of any other writer. */
  static List<Condition> of(StatusInputs inputs) {
    Verdict verdict = inputs.health().verdict();
    Optional<ConditionDetail> degraded = degraded(inputs);
    Optional<ConditionDetail> progressing = progressing(inputs);
    Optional<ConditionDetail> unready = degraded.or(() -> progressing);
    Optional<ConditionDetail> warning = warning(inputs);
    Optional<ConditionDetail> lost = lostZones(inputs);
    Optional<ConditionDetail> store =
        Optional.ofNullable(inputs.related().findings().storeError())
            .map(error -> new ConditionDetail("UploadsFail", error));
    boolean moving = progressing.isPresent() && degraded.isEmpty();
    List<Condition> ours =
        List.of(
            condition(inputs, "Ready", unready.isEmpty(), unready.orElse(detailOf(verdict))),
            condition(inputs, "Progressing", moving, unready.orElse(FINE)),
            condition(inputs, "Degraded", degraded.isPresent(), degraded.orElse(FINE)),
            condition(inputs, "Warning", warning.isPresent(), warning.orElse(FINE)),
            condition(inputs, ZONE_LOST, lost.isPresent(), lost.orElse(FINE)),
            condition(inputs, Findings.STORE_FAILING, store.isPresent(), store.orElse(FINE)));
    List<String> ourTypes = ours.stream().map(Condition::getType).toList();
    return Stream.concat(
            ours.stream(),
            stored(inputs.stack().status()).filter(each -> !ourTypes.contains(each.getType())))
        .toList();
  }

  private static Stream<Condition> stored(ZoneStackStatus status) {
    return Stream.ofNullable(status.conditions()).flatMap(List::stream);
  }

  private static Optional<ConditionDetail> degraded(StatusInputs inputs) {
    List<ConditionDetail> causes = new ArrayList<>(inputs.problems());
    // Until the workloads show the new spec, their health is that of the old one.
    if (inputs.waiting() == null) {
      if (inputs.health().verdict().outcome() == Outcome.FAILED) {
        causes.add(detailOf(inputs.health().verdict()));
      }
      Hold hold = inputs.hold();
      if (hold != null && FINAL_HOLDS.contains(hold.reason())) {
        causes.add(new ConditionDetail(hold.reason().word(), hold.message()));
      }
    }
    List<String> messages = causes.stream().map(ConditionDetail::message).toList();
    return causes.stream()
        .findFirst()
        .map(first -> ConditionDetail.listing(first.reason(), messages));
  }

  private static Optional<ConditionDetail> progressing(StatusInputs inputs) {
    if (inputs.waiting() != null) {
      return Optional.of(inputs.waiting());
    }
    Verdict verdict = inputs.health().verdict();
    boolean waiting = verdict.outcome() == Outcome.WAITING;
    Transition transition = inputs.related().findings().transition();
    if (transition != null) {
      boolean explains =
          waiting
              && !UNEXPLAINED.contains(verdict.status())
              && !verdict.status().equals(transition.phase());
      return Optional.of(
          new ConditionDetail(
              transition.phase(),
              TransitionText.of(transition) + (explains ? "; " + verdict.message() : "")));
    }
    Hold hold = inputs.hold();
    if (hold == null) {
      return waiting ? Optional.of(detailOf(verdict)) : Optional.empty();
    }
    // A verdict such as Unschedulable explains more than the hold that it causes.
    return Optional.of(
        waiting && !UNEXPLAINED.contains(verdict.status())
            ? new ConditionDetail(verdict.status(), verdict.message() + "; " + hold.message())
            : new ConditionDetail(hold.reason().word(), hold.message()));
  }

  private static Optional<ConditionDetail> warning(StatusInputs inputs) {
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
        : stored(inputs.stack().status())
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

  private static Optional<ConditionDetail> lostZones(StatusInputs inputs) {
    List<String> lost =
        inputs.health().lostZones(inputs.observed().ingesterSets(), inputs.related());
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    String message =
        "every node of zone %s is unreachable or deleted, so its ingesters are down; take nothing down in other zones until its nodes are back; ";
    Key stack = inputs.stack().key();
    String stranded = stranded(inputs, lost);
    String next =
        stranded.isEmpty()
            ? "if they are gone for good, give the stack another zone"
            : "if they are gone for good, run `zonestack recover %s -n %s`; stranded: %s"
                .formatted(stack.name(), stack.namespace(), stranded);
    return Optional.of(
        new ConditionDetail("NodesLost", message.formatted(String.join(", ", lost)) + next));
  }

  /**
   * The pods with a claim that are on a lost node or on none, and the lost zones' missing
   * ingesters.
   */
  private static String stranded(StatusInputs inputs, List<String> lost) {
    Set<String> pods = new TreeSet<>();
    Set<String> bound =
        inputs.observed().claims().stream()
            .filter(claim -> claim.getSpec().getVolumeName() != null)
            .map(claim -> Key.of(claim).name())
            .collect(Collectors.toSet());
    inputs
        .related()
        .lastZones()
        .forEach(
            (pod, zone) -> {
              if (lost.contains(zone)
                  && bound.contains(Keys.DATA_VOLUME + "-" + pod)
                  && PodName.parse(pod)
                      .filter(name -> name.ordinal() < inputs.observed().replicasOf(name.set()))
                      .isPresent()) {
                pods.add(pod);
              }
            });
    inputs.observed().pods().stream()
        .filter(pod -> ClaimVerdicts.claimNames(pod).findAny().isPresent())
        .filter(
            pod ->
                pod.getSpec().getNodeName() == null
                    ? PodReadiness.isDead(pod) && !ObservedState.isIngester(pod)
                    : inputs
                        .related()
                        .findings()
                        .faults()
                        .contains(
                            Findings.nodeLost(Key.of(pod).name(), pod.getSpec().getNodeName())))
        .forEach(pod -> pods.add(Key.of(pod).name()));
    return pods.stream()
        .map(pod -> "%1$s (claim %2$s-%1$s)".formatted(pod, Keys.DATA_VOLUME))
        .collect(Collectors.joining(", "));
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

  private static ConditionDetail detailOf(Verdict verdict) {
    return new ConditionDetail(verdict.status(), verdict.message());
  }

  private static Condition condition(
      StatusInputs inputs, String type, boolean holds, ConditionDetail detail) {
    String message =
        detail.message().substring(0, Math.min(detail.message().length(), MAX_MESSAGE));
    return new ConditionHistory(
            inputs.stack().status().conditions(), inputs.stack().generation(), inputs.now())
        .next(type, holds, detail.reason(), message);
  }
}
