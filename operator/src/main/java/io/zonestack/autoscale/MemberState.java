package io.zonestack.autoscale;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.autoscale.MemberObservation.Observed;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.ScaleTarget;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.MemberObservation.UnschedulablePod;
import io.zonestack.autoscale.split.Demand;
import io.zonestack.autoscale.split.Demand.Eligibility;
import io.zonestack.autoscale.split.Demand.Load;
import io.zonestack.autoscale.split.Share;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the stored status and the latest read say of one member.
 *
 * <p>The share in status is a ceiling. It is raised before the member's autoscaler is, and lowered
 * only afterwards, so it is still a true bound when the member's cluster stops answering.
 */
record MemberState(
    Member member, boolean leaving, @Nullable MemberStatus recorded, MemberSnapshot snapshot) {
  static final String CONNECTING = "Connecting";

  MemberObservation observation() {
    return snapshot.observation();
  }

  Share ceiling() {
    return shareOf(recorded);
  }

  static Share shareOf(@Nullable MemberStatus recorded) {
    return recorded == null
        ? Share.NONE
        : Share.within(
            requireNonNullElse(recorded.minReplicas(), 0L),
            requireNonNullElse(recorded.maxReplicas(), 0L));
  }

  @Nullable Hpa hpa() {
    return observation() instanceof Observed seen ? seen.hpa() : null;
  }

  @Nullable ScaleTarget target() {
    return observation() instanceof Observed seen ? seen.target() : null;
  }

  /** Whether the member has been read since the last write to it. */
  boolean isCurrent() {
    return observation() instanceof Observed && !snapshot.writePending();
  }

  /** Whether it is a former member that can never be reached again, and is given up. */
  boolean isAbandoned() {
    return leaving && observation() instanceof Unreachable unreachable && unreachable.secretGone();
  }

  /** The greatest maximum that its autoscaler may have at this moment. */
  int inForce() {
    if (isAbandoned()) {
      return 0;
    }
    Hpa hpa = hpa();
    return Math.max(hpa == null ? 0 : hpa.share().max(), isCurrent() ? 0 : ceiling().max());
  }

  /** The member's input to the split. It is settled if it has not scaled after the given time. */
  Demand demand(Instant settledSince) {
    if (observation() instanceof Unreachable) {
      return Demand.frozen(isAbandoned() ? Share.NONE : ceiling());
    }
    if (leaving) {
      return Demand.excluded();
    }
    if (observation() instanceof Pending) {
      return demandWhilePending();
    }
    ScaleTarget target = target();
    if (target == null || (observation() instanceof Observed seen && seen.refusal() != null)) {
      return Demand.excluded();
    }
    Hpa hpa = hpa();
    if (hpa == null) {
      return new Demand(
          Eligibility.ADJUSTABLE, ceiling(), target.replicas(), Load.WITHIN_SHARE, false);
    }
    Share ceiling = ceiling().exists() ? ceiling() : hpa.share();
    Share share = Share.within(ceiling.min(), Math.min(ceiling.max(), hpa.share().max()));
    boolean settled = !hpa.lastScaled().isAfter(settledSince);
    UnschedulablePod unschedulable = target.unschedulable();
    if (unschedulable != null) {
      // The pod must have waited that long too, which gives a node autoscaler time to add a node.
      boolean lasting = settled && !unschedulable.since().isAfter(settledSince);
      return new Demand(
          Eligibility.ADJUSTABLE, share, unschedulable.scheduled(), Load.UNSCHEDULABLE, lasting);
    }
    int used = Math.max(target.replicas(), hpa.desiredReplicas());
    Load load = hpa.isLimited() ? Load.LIMITED : Load.WITHIN_SHARE;
    // An autoscaler writes its status after it scales, and until then still reads as limited.
    boolean justScaled = load == Load.LIMITED && target.replicas() != hpa.desiredReplicas();
    return new Demand(Eligibility.ADJUSTABLE, share, used, load, settled && !justScaled);
  }

  /**
   * Until its cluster answers, a new member counts as running one replica, so the others do not
   * take its part. A known member starts from its recorded share, and is not frozen like an
   * unreachable one, so a lowered maximum does not fall on the others alone.
   */
  private Demand demandWhilePending() {
    if (recorded == null || (!ceiling().exists() && CONNECTING.equals(recorded.reason()))) {
      return Demand.newcomer(1);
    }
    int used = (int) Math.min(ceiling().max(), requireNonNullElse(recorded.currentReplicas(), 0L));
    return ceiling().exists()
        ? new Demand(Eligibility.ADJUSTABLE, ceiling(), used, Load.WITHIN_SHARE, false)
        : Demand.excluded();
  }
}
