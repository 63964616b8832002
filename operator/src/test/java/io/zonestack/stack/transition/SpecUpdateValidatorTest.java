package io.zonestack.stack.transition;

import static io.zonestack.stack.model.StackFixtures.NOW;
import static io.zonestack.stack.model.StackFixtures.plan;
import static io.zonestack.testing.TestStack.PINNED;
import static io.zonestack.testing.TestStack.SPREAD;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Applied;
import io.zonestack.plan.Transitions;
import io.zonestack.stack.model.StackFixtures;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.testing.TestStack;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpecUpdateValidatorTest {
  private static final String REGION = "topology.kubernetes.io/region";
  private static final String ZONE = "topology.kubernetes.io/zone";
  private static final Applied WITH_TYPO = plan(PINNED.replace("eu-1c", "eu-1x")).applied();
  private static final Map<String, Map<String, String>> NODES =
      Stream.of("eu-1a", "eu-1b", "eu-1c")
          .collect(Collectors.toMap(zone -> zone, zone -> Map.of(REGION, "eu", ZONE, zone)));

  @Test
  void aZoneWithNoNodeMayBeCorrectedOnlyIfALiveReadShowsThatItNeverRan() {
    StackFixtures cached = ran("logs-ingester-eu-1a");
    StackFixtures live = ran("logs-ingester-eu-1a").claim("data-logs-ingester-eu-1x-0", "[]");

    assertThatCode(() -> check(WITH_TYPO, PINNED, cached, cached)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(WITH_TYPO, PINNED, cached, live))
        .hasMessageContaining("[eu-1x] cannot be removed");
  }

  @Test
  void setsWithNoRecordAreRefusedInTheSameWordsAsARecord() {
    StackFixtures spread = ran("logs-ingester");
    String words = Transitions.check(plan(SPREAD).applied(), plan(PINNED), NOW).get(0).toString();

    assertThatThrownBy(() -> check(null, PINNED, spread, spread)).hasMessage(words);
    assertThatThrownBy(() -> check(null, TestStack.withoutRegion(SPREAD), spread, spread))
        .hasMessageContaining("topology keys");
    assertThatCode(() -> check(null, SPREAD, spread, spread)).doesNotThrowAnyException();
  }

  @Test
  void aSetThatRanAndIsNotPlannedIsRefused() {
    StackFixtures extra = ran("logs-ingester-old");

    assertThatThrownBy(() -> check(null, PINNED, extra, extra)).hasMessageContaining("[old]");
    assertThatThrownBy(() -> check(null, SPREAD, extra, extra)).hasMessageContaining("layout");
  }

  private static StackFixtures ran(String set) {
    String template =
        "template: {metadata: {annotations: {%s: '%s,%s'}}, spec: {}}"
            .formatted(Keys.ZONE_LABELS, REGION, ZONE);
    return new StackFixtures()
        .set(set, "ingester", "{}", template)
        .claim("data-" + set + "-0", "[]");
  }

  private static void check(Applied before, String spec, StackFixtures cached, StackFixtures live)
      throws StackRefusedException {
    SpecUpdateValidator.check(before, plan(spec), cached.observed(), live::observed, NODES, NOW);
  }
}
