package io.zonestack.autoscale.split;

import java.util.ArrayList;
import java.util.List;

/**
 * How far one member can move towards its planned share now. Shares shrink at once, but grow only
 * into room that is already free. So the writes of one reconcile may land in any order, or not at
 * all, and the maxima still never add up to more than {@code maxReplicas}.
 *
 * <p>For example, maxima of 10 and 10 become 17 and 3 in two reconciles. The first lowers one to 3.
 * The second sees that in force, and raises the other to 17.
 *
 * @param write the share to write to the member's autoscaler
 * @param ceiling the most that can be in force, whether or not that write lands
 */
public record ShareStep(Share write, Share ceiling) {
  /** Returns a step for each member, given the member's maximum in force and its planned share. */
  public static List<ShareStep> towards(int maximum, List<Integer> inForce, List<Share> plan) {
    long free = Math.max(0, maximum - inForce.stream().mapToLong(max -> max).sum());
    List<ShareStep> steps = new ArrayList<>();
    for (int i = 0; i < plan.size(); i++) {
      Share planned = plan.get(i);
      int now = inForce.get(i);
      long growth = Math.max(0, Math.min(free, planned.max() - now));
      free -= growth;
      steps.add(
          new ShareStep(
              Share.within(planned.min(), Math.min(planned.max(), now + growth)),
              Share.within(planned.min(), now + growth)));
    }
    return List.copyOf(steps);
  }
}
