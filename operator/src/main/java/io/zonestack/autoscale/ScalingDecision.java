package io.zonestack.autoscale;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.MemberObservation.Workload;
import io.zonestack.autoscale.split.Claim;
import io.zonestack.autoscale.split.Claim.Standing;
import io.zonestack.autoscale.split.Handover;
import io.zonestack.autoscale.split.Share;
import io.zonestack.autoscale.split.Split;
import io.zonestack.kube.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One decision about a ZoneAutoscaler: a pure function of the resource, the views of its members
 * and the time. The status must be stored before any of the changes is made.
 *
 * @param abandoned former members whose autoscalers are left behind
 */
record ScalingDecision(
    ZoneAutoscalerStatus status, Map<Member, List<Change>> changes, List<Member> abandoned) {
  private static final Duration DEFAULT_WINDOW = Duration.ofMinutes(2);

  /** Kubernetes cuts its timestamps to whole seconds, which must not shorten the window. */
  private static final Duration TIMESTAMP_PRECISION = Duration.ofSeconds(1);

  static ScalingDecision decide(ZoneAutoscaler resource, Map<Member, View> views, Instant now) {
    MemberList roster = MemberList.of(resource);
    Map<Member, MemberStatus> recorded = MemberList.recorded(resource);
    List<MemberState> positions =
        roster.all().stream()
            .map(
                member ->
                    new MemberState(
                        member,
                        roster.leaving().contains(member),
                        recorded.get(member),
                        Objects.requireNonNull(views.get(member))))
            .toList();
    Instant calmSince = now.minus(window(resource)).minus(TIMESTAMP_PRECISION);
    List<Claim> claims = positions.stream().map(position -> position.claim(calmSince)).toList();
    Share range = range(resource.getSpec());
    List<Share> plan = plan(roster, range, claims);
    List<Handover> steps =
        Handover.towards(range.max(), positions.stream().map(MemberState::inForce).toList(), plan);
    String holders =
        IntStream.range(0, roster.staying().size())
            .filter(i -> plan.get(i).exists())
            .mapToObj(i -> roster.staying().get(i).name())
            .collect(Collectors.joining(","));

    // Nobody is stopped for the sake of a cluster that may turn out to be down.
    boolean tentative =
        IntStream.range(0, positions.size())
            .anyMatch(
                i -> plan.get(i).exists() && positions.get(i).view().sighting() instanceof Pending);

    ZoneAutoscalerStatusBuilder report = new ZoneAutoscalerStatusBuilder(resource, range, now);
    Map<Member, List<Change>> changes = new LinkedHashMap<>();
    for (int i = 0; i < positions.size(); i++) {
      MemberState position = positions.get(i);
      Share write = steps.get(i).write();
      boolean waitsForRoom = plan.get(i).exists() && !write.exists();
      Workload workload = position.workload();
      boolean reprieved =
          tentative
              && claims.get(i).standing() == Standing.OPEN
              && !plan.get(i).exists()
              && workload != null
              && workload.replicas() > 0;
      boolean acts = position.isCurrent() && !waitsForRoom && !reprieved;
      List<Change> own =
          !acts
              ? List.of()
              : claims.get(i).standing() == Standing.OUT
                  ? release(position)
                  : steer(resource, position, write, holders);
      if (!own.isEmpty()) {
        changes.put(position.member(), own);
      }
      boolean done = acts && own.isEmpty() && write.equals(plan.get(i));
      boolean forsaken = position.view().sighting() instanceof Unreachable && !plan.get(i).exists();
      if (!position.leaving() || !(done || forsaken)) {
        report.add(position, position.isCurrent() ? steps.get(i).held() : position.ceiling(), done);
      }
    }
    List<Member> abandoned =
        positions.stream()
            .filter(position -> position.isAbandoned() && position.ceiling().exists())
            .map(MemberState::member)
            .toList();
    return new ScalingDecision(report.status(), changes, abandoned);
  }

  /** How long a member must go without scaling before room moves. */
  static Duration window(ZoneAutoscaler resource) {
    String text = resource.getSpec() == null ? null : resource.getSpec().rebalanceAfter();
    return text == null ? DEFAULT_WINDOW : Durations.parse(text).orElse(DEFAULT_WINDOW);
  }

  private static Share range(@Nullable ZoneAutoscalerSpec spec) {
    return spec == null
        ? Share.NONE
        : Share.within(requireNonNullElse(spec.minReplicas(), 1), spec.maxReplicas());
  }

  private static List<Share> plan(MemberList roster, Share range, List<Claim> claims) {
    if (roster.balanced()) {
      return Split.balanced(range, claims);
    }
    int staying = roster.staying().size();
    List<Share> plan = new ArrayList<>(Split.equal(range, claims.subList(0, staying)));
    claims.subList(staying, claims.size()).forEach(former -> plan.add(former.share()));
    return plan;
  }

  /** Takes back all that we put there, and leaves the replicas as they are. */
  private static List<Change> release(MemberState position) {
    List<Change> changes = new ArrayList<>();
    Hpa hpa = position.hpa();
    Workload workload = position.workload();
    if (hpa != null) {
      changes.add(new Change.Delete(hpa));
    }
    if (workload != null && workload.members() != null) {
      changes.add(new Change.Annotate(workload.path(), null));
    }
    return changes;
  }

  private static List<Change> steer(
      ZoneAutoscaler resource, MemberState position, Share share, String holders) {
    List<Change> changes = new ArrayList<>();
    Hpa hpa = position.hpa();
    if (share.exists()) {
      ObjectNode desired = Hpa.desired(resource, position.member(), share);
      if (hpa == null || !hpa.matches(desired)) {
        changes.add(new Change.Apply(desired, hpa));
      }
    } else if (hpa != null) {
      changes.add(new Change.Delete(hpa));
    }
    Workload workload = Objects.requireNonNull(position.workload());
    if (!holders.equals(workload.members())) {
      changes.add(new Change.Annotate(workload.path(), holders));
    }
    // An autoscaler neither starts from zero nor goes there.
    if (share.exists() == (workload.replicas() == 0)) {
      changes.add(new Change.Scale(workload.path(), share.min()));
    }
    return changes;
  }
}
