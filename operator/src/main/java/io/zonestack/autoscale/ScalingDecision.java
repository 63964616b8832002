package io.zonestack.autoscale;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.ScaleTarget;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.split.Demand;
import io.zonestack.autoscale.split.Demand.Eligibility;
import io.zonestack.autoscale.split.Share;
import io.zonestack.autoscale.split.ShareStep;
import io.zonestack.autoscale.split.Split;
import io.zonestack.validation.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one reconcile of a ZoneAutoscaler does: a pure function of the resource, the snapshots of
 * its members and the time. The status must be stored before any of the writes is sent.
 *
 * @param abandoned former members whose autoscalers are left behind
 */
record ScalingDecision(
    ZoneAutoscalerStatus status, Map<Member, List<MemberWrite>> writes, List<Member> abandoned) {
  private static final Duration DEFAULT_REBALANCE_AFTER = Duration.ofMinutes(2);

  /** Kubernetes cuts its timestamps to whole seconds, which must not shorten the wait. */
  private static final Duration TIMESTAMP_PRECISION = Duration.ofSeconds(1);

  static ScalingDecision decide(
      ZoneAutoscaler resource, Map<Member, MemberSnapshot> snapshots, Instant now) {
    MemberList members = MemberList.of(resource);
    Map<Member, MemberStatus> recorded = MemberList.recorded(resource);
    List<MemberState> states = new ArrayList<>();
    for (Member member : members.all()) {
      MemberSnapshot snapshot = Objects.requireNonNull(snapshots.get(member));
      boolean leaving = members.leaving().contains(member);
      states.add(new MemberState(member, leaving, recorded.get(member), snapshot));
    }
    Instant settledSince = now.minus(rebalanceAfter(resource)).minus(TIMESTAMP_PRECISION);
    List<Demand> demands = states.stream().map(state -> state.demand(settledSince)).toList();
    Share range = range(resource.getSpec());
    List<Share> plan = plan(members, range, demands);
    List<ShareStep> steps =
        ShareStep.towards(range.max(), states.stream().map(MemberState::inForce).toList(), plan);
    String withShare =
        IntStream.range(0, members.staying().size())
            .filter(i -> plan.get(i).exists())
            .mapToObj(i -> members.staying().get(i).name())
            .collect(Collectors.joining(","));

    // While a share is planned for a cluster that has not answered yet, no running member is scaled
    // to zero, because that cluster may turn out to be down.
    boolean tentative =
        IntStream.range(0, states.size())
            .anyMatch(i -> plan.get(i).exists() && states.get(i).observation() instanceof Pending);

    ZoneAutoscalerStatusBuilder builder = new ZoneAutoscalerStatusBuilder(resource, range, now);
    Map<Member, List<MemberWrite>> writes = new LinkedHashMap<>();
    List<Member> abandoned = new ArrayList<>();
    for (int i = 0; i < states.size(); i++) {
      MemberState state = states.get(i);
      Share write = steps.get(i).write();
      boolean waitsForRoom = plan.get(i).exists() && !write.exists();
      ScaleTarget target = state.target();
      boolean keepsRunning =
          tentative
              && demands.get(i).eligibility() == Eligibility.ADJUSTABLE
              && !plan.get(i).exists()
              && target != null
              && target.replicas() > 0;
      boolean acts = state.isCurrent() && !waitsForRoom && !keepsRunning;
      List<MemberWrite> needed =
          !acts
              ? List.of()
              : demands.get(i).eligibility() == Eligibility.EXCLUDED
                  ? release(state)
                  : enforce(resource, state, write, withShare);
      if (!needed.isEmpty()) {
        writes.put(state.member(), needed);
      }
      boolean done = acts && needed.isEmpty() && write.equals(plan.get(i));
      boolean givenUp = state.observation() instanceof Unreachable && !plan.get(i).exists();
      if (!state.leaving() || !(done || givenUp)) {
        builder.add(state, state.isCurrent() ? steps.get(i).ceiling() : state.ceiling(), done);
      }
      if (state.isAbandoned() && state.ceiling().exists()) {
        abandoned.add(state.member());
      }
    }
    return new ScalingDecision(builder.status(), writes, abandoned);
  }

  /** How long a member must go without scaling before room moves to or from it. */
  static Duration rebalanceAfter(ZoneAutoscaler resource) {
    return Optional.ofNullable(resource.getSpec())
        .map(ZoneAutoscalerSpec::rebalanceAfter)
        .flatMap(Durations::parse)
        .orElse(DEFAULT_REBALANCE_AFTER);
  }

  private static Share range(@Nullable ZoneAutoscalerSpec spec) {
    return spec == null
        ? Share.NONE
        : Share.within(requireNonNullElse(spec.minReplicas(), 1), spec.maxReplicas());
  }

  private static List<Share> plan(MemberList members, Share range, List<Demand> demands) {
    if (members.balanced()) {
      return Split.balanced(range, demands);
    }
    int staying = members.staying().size();
    List<Share> plan = new ArrayList<>(Split.equal(range, demands.subList(0, staying)));
    demands.subList(staying, demands.size()).forEach(former -> plan.add(former.share()));
    return plan;
  }

  /** Removes a member's autoscaler and annotation, and leaves its replicas as they are. */
  private static List<MemberWrite> release(MemberState state) {
    List<MemberWrite> writes = new ArrayList<>();
    Hpa hpa = state.hpa();
    ScaleTarget target = state.target();
    if (hpa != null) {
      writes.add(new MemberWrite.DeleteHpa(hpa));
    }
    if (target != null && target.members() != null) {
      writes.add(new MemberWrite.AnnotateTarget(target.path(), null));
    }
    return writes;
  }

  /** Puts a share in force: the autoscaler, the annotation, and a scale to or from zero. */
  private static List<MemberWrite> enforce(
      ZoneAutoscaler resource, MemberState state, Share share, String withShare) {
    List<MemberWrite> writes = new ArrayList<>();
    Hpa hpa = state.hpa();
    if (share.exists()) {
      ObjectNode desired = Hpa.desired(resource, state.member(), share);
      if (hpa == null || !hpa.matches(desired)) {
        writes.add(new MemberWrite.ApplyHpa(desired, hpa));
      }
    } else if (hpa != null) {
      writes.add(new MemberWrite.DeleteHpa(hpa));
    }
    ScaleTarget target = Objects.requireNonNull(state.target());
    if (!withShare.equals(target.members())) {
      writes.add(new MemberWrite.AnnotateTarget(target.path(), withShare));
    }
    // A HorizontalPodAutoscaler scales neither from zero nor to zero, so we do.
    if (share.exists() == (target.replicas() == 0)) {
      writes.add(new MemberWrite.SetReplicas(target.path(), share.min()));
    }
    return writes;
  }
}
