package io.zonestack.zonelabel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.zonestack.kube.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpreadConstraintsTest {
  private static final String ZONE = "topology.kubernetes.io/zone";

  /** Each node is two letters: its zone and its rack. */
  private static List<String> fitted(int ordinal, String... nodes) {
    ArrayNode constraints = Json.MAPPER.createArrayNode();
    List.of(ZONE, "rack")
        .forEach(key -> constraints.addObject().put("topologyKey", key).put("maxSkew", 2));
    List<Map<String, String>> labels =
        Stream.of(nodes)
            .map(node -> Map.of(ZONE, node.substring(0, 1), "rack", node.substring(1)))
            .toList();
    return SpreadConstraints.forNewVolume(constraints, ordinal, 3, labels)
        .valueStream()
        .map(each -> each.path("minDomains").asInt() + " domains, skew " + each.path("maxSkew"))
        .toList();
  }

  @Test
  void theKeyWithTheMostValuesMustHaveOneForEachCopy() {
    assertThat(fitted(0, "a1")).containsExactly("3 domains, skew 1", "0 domains, skew 2");
    assertThat(fitted(3, "a1", "a2", "a3"))
        .containsExactly("0 domains, skew 2", "3 domains, skew 2");
  }

  @Test
  void zonesThatAreEnoughOnlyAsCombinationsAreNotWaitedFor() {
    assertThat(fitted(0, "a1", "a2", "b1")).containsOnly("0 domains, skew 2");
  }
}
