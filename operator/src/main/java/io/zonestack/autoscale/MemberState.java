package io.zonestack.autoscale;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.autoscale.MemberObservation.Observed;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.Stuck;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.MemberObservation.Workload;
import io.zonestack.autoscale.split.Claim;
import io.zonestack.autoscale.split.Claim.Load;
import io.zonestack.autoscale.split.Claim.Standing;
import io.zonestack.autoscale.split.Share;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where one member stands, by status and by sight. The share in status is a ceiling: it rises
 * before an autoscaler does and falls after, so it holds for a cluster that no longer answers.
 */
record MemberState(Member member, boolean leaving, @Nullable MemberStatus recorded, View view) {
  static final String CONNECTING = "Connecting";

  Share ceiling() {
    return recorded == null
        ? Share.NONE
        : Share.within(
            requireNonNullElse(recorded.minReplicas(), 0L),
            requireNonNullElse(recorded.maxReplicas(), 0L));
  }

  @Nullable Hpa hpa() {
    return view.sighting() instanceof Observed seen ? seen.hpa() : null;
  }

  @Nullable Workload workload() {
    return view.sighting() instanceof Observed seen ? seen.workload() : null;
  }

  /** Whether what we see is what there is. */
  boolean isCurrent() {
    return view.sighting() instanceof Observed && !view.writing();
  }

  /** Whether it is a former member that can never be reached again, and is given up. */
  boolean isAbandoned() {
    return leaving && view.sighting() instanceof Unreachable blind && blind.hopeless();
  }

  /** The greatest maximum that its autoscaler can have. */
  int inForce() {
    if (isAbandoned()) {
      return 0;
    }
    Hpa hpa = hpa();
    return Math.max(hpa == null ? 0 : hpa.share().max(), isCurrent() ? 0 : ceiling().max());
  }

  /** A member is settled if it last scaled at or before {@code calmSince}. */
  Claim claim(Instant calmSince) {
    if (view.sighting() instanceof Unreachable) {
      return Claim.frozen(isAbandoned() ? Share.NONE : ceiling());
    }
    if (leaving) {
      return Claim.out();
    }
    if (view.sighting() instanceof Pending) {
      return awaited();
    }
    Workload workload = workload();
    if (workload == null || (view.sighting() instanceof Observed seen && seen.refusal() != null)) {
      return Claim.out();
    }
    Hpa hpa = hpa();
    if (hpa == null) {
      return new Claim(Standing.OPEN, ceiling(), workload.replicas(), Load.CONTENT, false);
    }
    Share ceiling = ceiling().exists() ? ceiling() : hpa.share();
    Share share = Share.within(ceiling.min(), Math.min(ceiling.max(), hpa.share().max()));
    boolean settled = !hpa.lastScaled().isAfter(calmSince);
    Stuck stuck = workload.stuck();
    if (stuck != null) {
      // A node autoscaler gets the same time to find the pod a place.
      boolean lasting = settled && !stuck.since().isAfter(calmSince);
      return new Claim(Standing.OPEN, share, stuck.scheduled(), Load.STUCK, lasting);
    }
    int used = Math.max(workload.replicas(), hpa.desiredReplicas());
    Load load = hpa.isLimited() ? Load.LIMITED : Load.CONTENT;
    // An autoscaler writes its status after it scales, and until then still reads as limited.
    boolean justScaled = load == Load.LIMITED && workload.replicas() != hpa.desiredReplicas();
    return new Claim(Standing.OPEN, share, used, load, settled && !justScaled);
  }

  /**
   * A cluster that has not answered yet is expected to: the others neither take a new member's
   * part, nor are squeezed for the sake of an old one's. For all we know, a new one runs a pod.
   */
  private Claim awaited() {
    if (recorded == null || (!ceiling().exists() && CONNECTING.equals(recorded.reason()))) {
      return Claim.newcomer(1);
    }
    int used = (int) Math.min(ceiling().max(), requireNonNullElse(recorded.currentReplicas(), 0L));
    return ceiling().exists()
        ? new Claim(Standing.OPEN, ceiling(), used, Load.CONTENT, false)
        : Claim.out();
  }
}
