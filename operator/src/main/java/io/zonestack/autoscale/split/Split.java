package io.zonestack.autoscale.split;

import java.util.List;
import java.util.stream.IntStream;

/** Works out each member's next share, in the order of the demands. Ties go to the earlier one. */
public final class Split {
  private Split() {}

  /** Starts from the shares in force, and moves room to where it is needed. */
  public static List<Share> balanced(Share range, List<Demand> demands) {
    return new BalancedSplit(range, demands).shares();
  }

  /**
   * Divides the range evenly. The share of an excluded member stays unused, because where each
   * member holds a full copy of the data, the others cannot take its load.
   */
  public static List<Share> equal(Share range, List<Demand> demands) {
    int count = demands.size();
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                switch (demands.get(i).eligibility()) {
                  case ADJUSTABLE ->
                      Share.within(part(range.min(), count, i), part(range.max(), count, i));
                  case FROZEN -> demands.get(i).share();
                  case EXCLUDED -> Share.NONE;
                })
        .toList();
  }

  private static int part(int total, int count, int index) {
    return total / count + (index < total % count ? 1 : 0);
  }
}
