package io.zonestack.autoscale.split;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import io.zonestack.autoscale.split.Demand.Eligibility;
import io.zonestack.autoscale.split.Demand.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * One run of {@link Split#balanced}. Its steps are listed in {@link #shares}. Each moves one
 * replica at a time, up to a count that is fixed before it starts, so a run always ends.
 *
 * <p>For example, take a range of 6-30 and three members with a share of 2-10 (MIN-MAX) each. The
 * first has lost its zone, and the others run two pods each.
 *
 * <ol>
 *   <li>All three have a share already, so all keep one.
 *   <li>The first keeps a maximum of 1, for one pod that waits for a node. The 9 replicas that it
 *       frees go, one by one, to whichever other member has less. The maxima are 1, 15 and 14.
 *   <li>The first's minimum falls to 1, and the second's rises to 3 so that they add up to 6.
 * </ol>
 *
 * <p>The result is 1-1, 3-15 and 2-14.
 */
final class BalancedSplit {
  private static final Comparator<Allocation> SMALLEST = comparingInt(a -> a.max);
  private static final Comparator<Allocation> MOST_SPARE = comparingInt(a -> -a.spare());

  private final Share range;
  private final List<Demand> demands;
  private final List<Allocation> allocations = new ArrayList<>();

  /** The share of an adjustable member, while it is being worked out. */
  private static final class Allocation {
    final int index;
    final Demand demand;
    final int used;
    final boolean unschedulable;
    final boolean atLimit;
    final int wanted;
    int min;
    int max;

    Allocation(int index, Demand demand, int most) {
      this.index = index;
      this.demand = demand;
      used = Math.min(demand.used(), most);
      unschedulable = demand.load() == Load.UNSCHEDULABLE;
      max = demand.share().exists() ? Math.min(demand.share().max(), most) : Math.max(1, used);
      min = Math.max(1, demand.share().min());
      atLimit = demand.load() == Load.LIMITED && used >= max;
      // An autoscaler does not say how much it lacks. By default it at most doubles in one step.
      wanted = atLimit ? 2 * max : used;
    }

    /** The room that it does not use. One unschedulable pod stays, to show when a node is back. */
    int spare() {
      return max - (unschedulable ? used + 1 : Math.max(1, used));
    }

    /** Whether it has been unschedulable for long enough to give up its spare room. */
    boolean givesUpRoom() {
      return unschedulable && demand.settled();
    }

    int keptMax() {
      return givesUpRoom() ? max - Math.max(0, spare()) : max;
    }

    boolean mayRebalance() {
      return demand.settled() && !unschedulable;
    }
  }

  BalancedSplit(Share range, List<Demand> demands) {
    this.range = range;
    this.demands = demands;
  }

  List<Share> shares() {
    long room = range.max() - frozen(Share::max);
    chooseMembers(room);
    fitMaxima(Math.max(room, allocations.size()));
    moveSpareToLimited();
    fitMinima(Math.max(range.min() - frozen(Share::min), allocations.size()));
    moveIdleMinima();

    List<Share> shares = new ArrayList<>();
    demands.forEach(
        d -> shares.add(d.eligibility() == Eligibility.FROZEN ? d.share() : Share.NONE));
    allocations.forEach(a -> shares.set(a.index, new Share(a.min, a.max)));
    return List.copyOf(shares);
  }

  /**
   * Decides which members get a share.
   *
   * <ul>
   *   <li>A member that has one keeps it, even if frozen shares leave no room. Otherwise we would
   *       stop the only members that we can reach.
   *   <li>Others are added while each can have about two replicas, since a share of one leaves
   *       nothing to scale, or while the minimum needs their pod anyway. A range of 2-4 gives three
   *       new members 1-2, 1-2 and none.
   *   <li>One more is added for each member that gives up its room, if that leaves a replica free.
   *       With a range of 1-2, an unschedulable member's 1-2 becomes 1-1, and the next gets 1-1.
   * </ul>
   */
  private void chooseMembers(long room) {
    for (int i = 0; i < demands.size(); i++) {
      Demand demand = demands.get(i);
      if (demand.eligibility() == Eligibility.ADJUSTABLE && demand.share().exists()) {
        allocations.add(new Allocation(i, demand, range.max()));
      }
    }
    allocations.sort(comparing(a -> a.unschedulable));
    allocations.subList(Math.min(allocations.size(), range.max()), allocations.size()).clear();

    long places =
        Math.max(range.min(), (range.max() + 1) / 2) - frozen(share -> share.exists() ? 1 : 0);
    for (Allocation newcomer : newcomers()) {
      if (allocations.size() >= room) {
        break;
      }
      if (allocations.size() < places || allocations.isEmpty()) {
        allocations.add(newcomer);
      } else if (sum(a -> a.givesUpRoom() ? 0 : 1) < places && sum(Allocation::keptMax) < room) {
        newcomer.max = 1;
        allocations.add(newcomer);
      }
    }
  }

  /** Members that run pods come first, because a member without a share is scaled to zero. */
  private List<Allocation> newcomers() {
    return IntStream.range(0, demands.size())
        .mapToObj(i -> new Allocation(i, demands.get(i), range.max()))
        .filter(a -> a.demand.eligibility() == Eligibility.ADJUSTABLE && !a.demand.share().exists())
        .sorted(comparing(a -> a.used == 0))
        .toList();
  }

  /** Makes the maxima add up to the budget. Cuts come from spare room first. */
  private void fitMaxima(long budget) {
    boolean anySchedulable = allocations.stream().anyMatch(a -> !a.unschedulable);
    if (anySchedulable) {
      allocations.forEach(a -> a.max = a.keptMax());
    }
    long free = budget - sum(a -> a.max);
    distribute(-free, a -> a.max > 1, MOST_SPARE, a -> a.max--);
    free -= distribute(free, a -> !a.unschedulable && a.max < a.wanted, SMALLEST, a -> a.max++);
    distribute(free, a -> !a.unschedulable || !anySchedulable, SMALLEST, a -> a.max++);
  }

  /**
   * Moves spare room to members that are held back by their maximum, up to twice that maximum. With
   * maxima of 10, 10 and 10 of which 10, 2 and 6 are used, the result is 20, 3 and 7.
   */
  private void moveSpareToLimited() {
    Predicate<Allocation> gives =
        a -> a.mayRebalance() && a.demand.load() == Load.WITHIN_SHARE && a.spare() > 0;
    Predicate<Allocation> takes = a -> a.mayRebalance() && a.atLimit && a.used >= a.max;
    List<Allocation> takers = allocations.stream().filter(takes).toList();
    long offered = sum(a -> gives.test(a) ? a.spare() : 0);
    long taken =
        distribute(offered, a -> a.max < a.wanted && takers.contains(a), SMALLEST, a -> a.max++);
    distribute(taken, gives, MOST_SPARE, a -> a.max--);
  }

  /** Makes the minima add up to the budget, as far as the maxima allow. */
  private void fitMinima(long budget) {
    for (Allocation a : allocations) {
      int most = a.givesUpRoom() ? Math.max(1, Math.min(a.used, a.max)) : a.max;
      a.min = Math.min(a.min, most);
    }
    long free = budget - sum(a -> a.min);
    distribute(-free, a -> a.min > 1, comparingInt(a -> -a.min), a -> a.min--);
    // Raise a minimum first where that starts no pod, and last where the pod could not run.
    Comparator<Allocation> cheapest =
        comparingInt((Allocation a) -> a.min < a.used ? 0 : a.unschedulable ? 2 : 1)
            .thenComparingInt(a -> a.min);
    distribute(free, a -> a.min < a.max, cheapest, a -> a.min++);
  }

  /**
   * Moves part of the minimum from members that idle at theirs to members that run more anyway. The
   * taker must still run more than its new minimum, or it would offer the same replica straight
   * back.
   */
  private void moveIdleMinima() {
    ToIntFunction<Allocation> offer = a -> a.mayRebalance() ? a.min - Math.max(1, a.used - 1) : 0;
    long offered = sum(a -> Math.max(0, offer.applyAsInt(a)));
    long taken =
        distribute(
            offered,
            a -> a.mayRebalance() && a.min < a.max && a.min + 1 < a.used,
            comparingInt(a -> a.min - a.used),
            a -> a.min++);
    distribute(taken, a -> offer.applyAsInt(a) > 0, comparingInt(a -> -a.min), a -> a.min--);
  }

  /**
   * Applies {@code step} up to {@code times} times, each time to the eligible allocation that comes
   * first in the order. Returns how often it did.
   */
  private long distribute(
      long times,
      Predicate<Allocation> eligible,
      Comparator<Allocation> order,
      Consumer<Allocation> step) {
    PriorityQueue<Allocation> queue = new PriorityQueue<>(order.thenComparingInt(a -> a.index));
    allocations.stream().filter(eligible).forEach(queue::add);
    long done = 0;
    for (; done < times && !queue.isEmpty(); done++) {
      Allocation first = queue.remove();
      step.accept(first);
      if (eligible.test(first)) {
        queue.add(first);
      }
    }
    return done;
  }

  private long sum(ToIntFunction<Allocation> value) {
    return allocations.stream().mapToLong(value::applyAsInt).sum();
  }

  private long frozen(ToIntFunction<Share> value) {
    return demands.stream()
        .filter(demand -> demand.eligibility() == Eligibility.FROZEN)
        .mapToLong(demand -> value.applyAsInt(demand.share()))
        .sum();
  }
}
