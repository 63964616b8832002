package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.guard.policy.Simulation.Flaw;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
  private static final int RUNS = Integer.getInteger("zonestack.simulation.runs", 10_000);

  private static Stream<String> violations(Flaw flaw) {
    return LongStream.range(0, RUNS)
        .boxed()
        .flatMap(
            seed ->
                new Simulation(seed, flaw)
                    .run().map(what -> "seed " + seed + ": " + what).stream());
  }

  @Test
  void noInterleavingTakesTwoZonesDownAndEveryOneFinishes() {
    assertThat(violations(Flaw.NONE).limit(5)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(value = Flaw.class, mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void twoZonesGoDownWhenAPartOfTheProtocolIsLeftOut(Flaw flaw) {
    assertThat(violations(flaw).filter(what -> what.contains("two zones down")).findFirst())
        .isPresent();
  }
}
