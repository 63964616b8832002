package io.zonestack.zonelabel;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.topology.AllowedLabels;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LabelDecisionTest {
  @Property(seed = "1")
  void aBoundPodsZoneIsNeverChanged(@ForAll("pods") ZonePod pod, @ForAll("values") String label) {
    LabelDecision next = LabelDecision.afterBinding(pod, Map.of("zone", label), AllowedLabels.ALL);

    boolean due =
        pod.isBound() && pod.zone().isEmpty() && pod.keys().equals("zone") && !label.isEmpty();
    assertThat(next instanceof LabelDecision.Annotate).isEqualTo(due);
  }

  @Property(seed = "1")
  void noPodLeavesItsBindingWithAnotherNodesZone(
      @ForAll("pods") ZonePod pod, @ForAll("values") String label) {
    LabelDecision next =
        LabelDecision.atBinding(pod, "n", Map.of("zone", label), AllowedLabels.ALL);

    String zone = next instanceof LabelDecision.Annotate annotate ? annotate.zone() : pod.zone();
    assertThat(zone)
        .isEqualTo(pod.keys().isEmpty() ? pod.zone() : pod.keys().equals("zone") ? label : "");
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.of("", "a", "b");
  }

  @Provide
  Arbitrary<ZonePod> pods() {
    return Combinators.combine(
            Arbitraries.of("", "n"),
            Arbitraries.of("", "zone", "rack"),
            values(),
            Arbitraries.of(true, false))
        .as((node, keys, zone, ended) -> new ZonePod("uid", node, keys, zone, false, ended));
  }
}
