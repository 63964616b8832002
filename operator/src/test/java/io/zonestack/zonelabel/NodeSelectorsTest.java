package io.zonestack.zonelabel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.validation.NodeAffinities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NodeSelectorsTest {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final List<String> KEYS = List.of("zone", "disk", "rack");

  private final Random random = new Random(20_240_101);

  @Test
  void aNodeMustMatchBothThePodsAffinityAndTheSelector() {
    int admitted = 0;
    for (int round = 0; round < 1000; round++) {
      ObjectNode own = random.nextInt(4) == 0 ? Json.object() : nodeAffinity();
      ObjectNode added = nodeAffinity();
      Map<String, String> labels = new HashMap<>();
      KEYS.forEach(key -> labels.put(key, value()));
      boolean both =
          NodeAffinities.admits(own, "n", labels) && NodeAffinities.admits(added, "n", labels);

      ObjectNode affinity = Json.object().set("nodeAffinity", own.deepCopy());
      NodeSelectors.require(affinity, added.get(REQUIRED));

      assertThat(NodeAffinities.admits(affinity.get("nodeAffinity"), "n", labels))
          .as("%s and %s on %s", own, added, labels)
          .isEqualTo(both);
      admitted += both ? 1 : 0;
    }
    assertThat(admitted).isBetween(200, 800);
  }

  private ObjectNode nodeAffinity() {
    ObjectNode affinity = Json.object();
    ArrayNode terms = affinity.putObject(REQUIRED).putArray("nodeSelectorTerms");
    for (int term = random.nextInt(3); term >= 0; term--) {
      ArrayNode expressions = terms.addObject().putArray("matchExpressions");
      for (int count = random.nextInt(2); count >= 0; count--) {
        expressions
            .addObject()
            .put("key", KEYS.get(random.nextInt(KEYS.size())))
            .put("operator", random.nextBoolean() ? "In" : "NotIn")
            .putArray("values")
            .add(value());
      }
    }
    return affinity;
  }

  private String value() {
    return random.nextBoolean() ? "a" : "b";
  }
}
