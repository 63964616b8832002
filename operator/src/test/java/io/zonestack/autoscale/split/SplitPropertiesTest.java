package io.zonestack.autoscale.split;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.autoscale.split.Demand.Eligibility;
import io.zonestack.autoscale.split.Demand.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;

/** {@link Share} refuses bounds outside 1 <= min <= max, so every property checks that too. */
@PropertyDefaults(tries = 5000, edgeCases = EdgeCasesMode.NONE)
class SplitPropertiesTest {
  private static final String SEED = "6";

  @Property(seed = SEED)
  void maximaSumToTheMaximum(
      @ForAll("ranges") Share range, @ForAll("demands") List<Demand> demands) {
    List<Share> plan = Split.balanced(range, demands);
    int frozen = sum(with(Eligibility.FROZEN, demands, plan), Share::max);
    List<Share> open = with(Eligibility.ADJUSTABLE, demands, plan);

    if (sum(plan, Share::max) > range.max()) {
      assertThat(frozen).as("only a frozen share can force an excess").isPositive();
      assertThat(open).allMatch(share -> share.max() <= 1);
      assertThat(sum(open, Share::max)).isLessThanOrEqualTo(range.max());
    } else if (!open.isEmpty()) {
      assertThat(sum(plan, Share::max)).isEqualTo(range.max());
    }
  }

  @Property(seed = SEED)
  void minimaCoverTheMinimum(
      @ForAll("ranges") Share range, @ForAll("demands") List<Demand> demands) {
    List<Share> plan = Split.balanced(range, demands);
    List<Share> open = with(Eligibility.ADJUSTABLE, demands, plan);
    int frozen = sum(with(Eligibility.FROZEN, demands, plan), Share::min);
    int reachable = frozen + sum(open, Share::max);
    int oneEach = frozen + sum(open, share -> share.exists() ? 1 : 0);

    assertThat(sum(plan, Share::min))
        .isEqualTo(Math.max(oneEach, Math.min(range.min(), reachable)));
  }

  @Property(seed = SEED)
  void frozenSharesStayAndTheOutGetNone(
      @ForAll("ranges") Share range, @ForAll("demands") List<Demand> demands) {
    List<Share> before = demands.stream().map(Demand::share).toList();
    for (List<Share> plan : List.of(Split.balanced(range, demands), Split.equal(range, demands))) {
      assertThat(with(Eligibility.FROZEN, demands, plan))
          .isEqualTo(with(Eligibility.FROZEN, demands, before));
      assertThat(with(Eligibility.EXCLUDED, demands, plan)).noneMatch(Share::exists);
    }
  }

  @Property(seed = SEED)
  void unchangedLoadComesToRest(
      @ForAll("ranges") Share range, @ForAll("demands") List<Demand> demands) {
    List<Share> plan = Split.balanced(range, demands);
    assertThat(Split.balanced(range, demands)).isEqualTo(plan);

    // A member that runs more than its share doubles each round until it fits.
    List<Share> rest = plan;
    for (int round = 0; round < 6; round++) {
      rest = Split.balanced(range, holding(demands, rest));
    }
    assertThat(Split.balanced(range, holding(demands, rest))).isEqualTo(rest);
  }

  @Property(seed = SEED)
  void nobodyLosesRoomInUseOrInsideItsWindow(
      @ForAll("ranges") Share range,
      @ForAll("demands") List<Demand> demands,
      @ForAll("demands") List<Demand> later) {
    List<Share> before = Split.balanced(range, demands);
    List<Demand> now = new ArrayList<>();
    for (int i = 0; i < demands.size(); i++) {
      Demand load = later.isEmpty() ? demands.get(i) : later.get(i % later.size());
      Eligibility eligibility = demands.get(i).eligibility();
      now.add(new Demand(eligibility, before.get(i), load.used(), load.load(), load.settled()));
    }

    List<Share> after = Split.balanced(range, now);

    for (int i = 0; i < now.size(); i++) {
      int had = before.get(i).max();
      assertThat(after.get(i).max())
          .isGreaterThanOrEqualTo(now.get(i).settled() ? Math.min(had, now.get(i).used()) : had);
    }
  }

  @Property(seed = SEED)
  void equalSharesDifferByOneAtMost(@ForAll("ranges") Share range, @ForAll("counts") int count) {
    List<Share> plan =
        Split.equal(range, IntStream.range(0, count).mapToObj(Demand::newcomer).toList());

    assertThat(sum(plan, Share::max)).isEqualTo(range.max());
    assertThat(sum(plan, Share::min)).isGreaterThanOrEqualTo(range.min());
    assertThat(plan).allMatch(share -> Math.abs(share.max() - plan.get(0).max()) <= 1);
  }

  /** Half of all writes are lost, and the plan is made afresh from whatever is in force. */
  @Property(seed = SEED)
  void noWriteEverExceedsTheMaximum(
      @ForAll("ranges") Share range, @ForAll("demands") List<Demand> demands, @ForAll long seed) {
    Random random = new Random(seed);
    List<Share> live = new ArrayList<>(demands.stream().map(Demand::share).toList());
    for (int round = 0; round < 20; round++) {
      List<ShareStep> steps =
          ShareStep.towards(
              range.max(),
              live.stream().map(Share::max).toList(),
              Split.balanced(range, holding(demands, live)));
      for (int i = 0; i < live.size(); i++) {
        Share old = live.get(i);
        if (round >= 10 || random.nextBoolean()) {
          live.set(i, steps.get(i).write());
        }
        assertThat(live.get(i).max()).isLessThanOrEqualTo(steps.get(i).ceiling().max());
        if (live.get(i).max() > old.max()) {
          assertThat(sum(live, Share::max)).isLessThanOrEqualTo(range.max());
        }
      }
    }
    assertThat(live).isEqualTo(Split.balanced(range, holding(demands, live)));
  }

  @Provide
  Arbitrary<Integer> counts() {
    return Arbitraries.integers().between(1, 12);
  }

  @Provide
  Arbitrary<Share> ranges() {
    return shares(1, 60);
  }

  @Provide
  Arbitrary<List<Demand>> demands() {
    return Combinators.combine(
            Arbitraries.frequency(
                Tuple.of(6, Eligibility.ADJUSTABLE),
                Tuple.of(1, Eligibility.FROZEN),
                Tuple.of(1, Eligibility.EXCLUDED)),
            Arbitraries.oneOf(shares(0, 15), shares(0, 2)),
            Arbitraries.integers().between(0, 20),
            Arbitraries.of(Load.class),
            Arbitraries.of(true, true, false))
        .as(Demand::new)
        .list()
        .ofMaxSize(7);
  }

  private static Arbitrary<Share> shares(int least, int most) {
    Arbitrary<Integer> bound = Arbitraries.integers().between(least, most);
    return Combinators.combine(bound, bound).as(Share::within);
  }

  private static List<Demand> holding(List<Demand> demands, List<Share> shares) {
    List<Demand> next = new ArrayList<>();
    for (Demand old : demands) {
      Share share = shares.get(next.size());
      next.add(new Demand(old.eligibility(), share, old.used(), old.load(), old.settled()));
    }
    return next;
  }

  private static List<Share> with(
      Eligibility eligibility, List<Demand> demands, List<Share> shares) {
    return IntStream.range(0, demands.size())
        .filter(i -> demands.get(i).eligibility() == eligibility)
        .mapToObj(shares::get)
        .toList();
  }

  private static int sum(List<Share> shares, ToIntFunction<Share> bound) {
    return shares.stream().mapToInt(bound).sum();
  }
}
