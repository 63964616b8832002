package io.zonestack.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.topology.Resolution.Reason;
import io.zonestack.topology.Resolution.Unresolved;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ZonesTest {
  @Test
  void keysKeepTheirOrderAndLoseTheirSpaces() {
    assertThat(Zones.keys(" b , a,,")).containsExactly("b", "a");
    assertThat(Zones.resolve(List.of("b", "a"), "n", Map.of("a", "1", "b", "2")))
        .isEqualTo(new Resolution.Zone("2_1"));
  }

  @Test
  void oneMessageNamesEveryKeyAtFault() {
    Unresolved why =
        (Unresolved) Zones.resolve(List.of("a/x", "b/y", "c/z"), "node-7", Map.of("b/y", ""));

    assertThat(why.reason()).isEqualTo(Reason.LABEL_MISSING);
    assertThat(why.message()).contains("node-7", "no label a/x, c/z", "empty value for b/y");
  }

  @Test
  void onlyAFinalStarIsAPattern() {
    AllowedLabels allowed = new AllowedLabels(List.of("topology.kubernetes.io/*", "rack"));

    assertThat(
            Stream.of("topology.kubernetes.io/zone", "rack", "racks", "topologyXkubernetes.io/zone")
                .filter(allowed::permits))
        .containsExactly("topology.kubernetes.io/zone", "rack");
  }

  @Property(seed = "1")
  void thereIsAZoneExactlyWhenEveryKeyHasAValue(
      @ForAll("keys") List<String> keys, @ForAll("labels") Map<String, String> labels) {
    boolean complete =
        !keys.isEmpty() && keys.stream().noneMatch(key -> labels.getOrDefault(key, "").isEmpty());

    assertThat(Zones.resolve(keys, "n", labels) instanceof Resolution.Zone).isEqualTo(complete);
  }

  @Test
  void pinnedIngestersCountOnlyTheZonesThatTheyName() {
    Map<String, Map<String, String>> nodes =
        Map.of("1", Map.of("z", "a"), "2", Map.of("z", "b"), "3", Map.of("z", "x"));

    assertThat(NodeFit.check(List.of("z"), List.of(), 3, nodes)).isEmpty();
    assertThat(NodeFit.check(List.of("z"), List.of("a", "b", "c"), 3, nodes))
        .map(NodeFit::reason)
        .contains("InsufficientZones");
    assertThat(NodeFit.check(List.of("z"), List.of("a", "b", "x"), 3, nodes)).isEmpty();
    assertThat(NodeFit.check(List.of("z"), List.of("a", "b", "typo", "x"), 3, nodes))
        .hasValueSatisfying(
            misfit ->
                assertThat(misfit.message())
                    .contains("is in typo, and the cluster's zones are a, b, x;"));
    assertThat(NodeFit.check(List.of(), List.of(), 3, Map.of())).isEmpty();
  }

  @Provide
  Arbitrary<List<String>> keys() {
    return Arbitraries.of("a", "b", "c").list().ofMaxSize(3);
  }

  @Provide
  Arbitrary<Map<String, String>> labels() {
    return Arbitraries.maps(Arbitraries.of("a", "b", "c"), Arbitraries.of("", "x", "y"))
        .ofMaxSize(3);
  }
}
