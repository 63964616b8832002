package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.guard.policy.Simulation.Scenario;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
  private static final int RUNS = Integer.getInteger("zonestack.simulation.runs", 10_000);

  /** A run with zone changes is several times as long, so there are fewer of them. */
  private static Stream<String> violations(Scenario scenario, Flaw flaw) {
    return LongStream.range(0, scenario == Scenario.FIXED_ZONES ? RUNS : RUNS / 10)
        .boxed()
        .flatMap(
            seed ->
                Simulation.run(scenario, seed, flaw)
                    .map(what -> "seed " + seed + ": " + what)
                    .stream());
  }

  @ParameterizedTest
  @EnumSource
  void noInterleavingBreaksAPromiseAndEveryOneFinishes(Scenario scenario) {
    assertThat(violations(scenario, Flaw.NONE).limit(5)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void aPromiseBreaksWhenAPartOfTheProtocolIsLeftOut(Flaw flaw) {
    assertThat(violations(flaw.scenario, flaw).filter(what -> what.contains(flaw.harm)).findFirst())
        .isPresent();
  }
}
