package io.zonestack.stack.transition;

import static io.zonestack.stack.model.StackFixtures.NOW;
import static io.zonestack.stack.model.StackFixtures.plan;
import static io.zonestack.testing.TestStack.PINNED;
import static io.zonestack.testing.TestStack.SPREAD;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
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

  private static final Map<String, Map<String, String>> NODES =
      Stream.of("eu-1a", "eu-1b", "eu-1c")
          .collect(Collectors.toMap(zone -> zone, zone -> Map.of(REGION, "eu", ZONE, zone)));

  @Test
  void aMoveToPinnedSetsMayBeTakenBackOnlyIfALiveReadShowsThatNoneRan() {
    Applied pinned = plan(PINNED).applied();
    StackFixtures cached = ran("logs-ingester");
    StackFixtures live =
        ran("logs-ingester")
            .set("logs-ingester-eu-1a", "ingester", "{}", "{}")
            .claim("data-logs-ingester-eu-1a-0", "[]");
    assertThatCode(() -> check(pinned, SPREAD, cached, cached)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(pinned, SPREAD, cached, live))
        .hasMessageContaining("from Pinned to Spread");
  }

  @Test
  void setsWithNoRecordAreRefusedInTheSameWordsAsARecord() {
    StackFixtures pinned = ran("logs-ingester-old");
    String words = Transitions.check(plan(PINNED).applied(), plan(SPREAD), NOW).get(0).toString();
    assertThatThrownBy(() -> check(null, SPREAD, pinned, pinned)).hasMessage(words);
    assertThatThrownBy(() -> check(null, TestStack.withoutRegion(PINNED), pinned, pinned))
        .hasMessageContaining("topology keys");
    assertThatCode(() -> check(null, PINNED, pinned, pinned)).doesNotThrowAnyException();
  }

  @Test
  void valuesMayNotMoveToAnotherKey() {
    StackFixtures byRegion = ran("logs-ingester-eu");
    StatefulSet set = byRegion.observed().sets().get(0);
    set.getMetadata().getAnnotations().put(Keys.PINNED_TO, "eu");
    set.getSpec().getTemplate().getSpec().setNodeSelector(Map.of(REGION, "eu"));
    assertThatThrownBy(() -> check(null, PINNED, byRegion, byRegion))
        .hasMessageContaining("cannot move to the key " + ZONE);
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
