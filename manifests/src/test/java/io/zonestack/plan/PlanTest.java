package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Storage;
import io.zonestack.render.Renderer;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanTest {
  /** Empties every tree, list and map that a caller can reach, or has handed in. */
  @Test
  void nothingThatACallerHoldsChangesAValidatedPlan() throws Exception {
    ObjectNode stack = Stacks.read(Files.readString(Path.of("src/test/frozen/stored.yaml"))).get(0);
    Map<String, String> settings = new HashMap<>(Map.of("bucket_name", "loki"));
    Map<Component, Integer> autoscaled = new HashMap<>(Map.of(Component.INGESTER, 20));
    StorageSecret secret = new StorageSecret(Storage.Type.S3, settings, "digest", List.of());
    Plan plan =
        Stacks.plan(
            stack,
            Environment.builder()
                .storage(secret)
                .autoscaled(autoscaled)
                .evictionGuard(true)
                .build());
    List<ObjectNode> rendered = Renderer.trees(plan);
    String before = rendered.toString();

    for (Object held :
        List.of(
            plan,
            plan.labels(),
            plan.applied(),
            plan.workloads(Component.INGESTER),
            stack,
            settings,
            autoscaled,
            rendered)) {
      empty(held);
      assertThat(Renderer.trees(plan))
          .as("after emptying a %s", held.getClass())
          .hasToString(before);
    }
  }

  private static void empty(Object value) throws ReflectiveOperationException {
    if (value instanceof Record record) {
      for (RecordComponent field : record.getClass().getRecordComponents()) {
        empty(field.getAccessor().invoke(record));
      }
    } else if (value instanceof Map<?, ?> map) {
      empty(map.values());
    } else if (value instanceof Iterable<?> children) {
      for (Object child : children) {
        empty(child);
      }
    }
    try {
      if (value instanceof ContainerNode<?> tree) {
        tree.removeAll();
      } else if (value instanceof Collection<?> collection) {
        collection.clear();
      }
    } catch (UnsupportedOperationException e) {
      // An unmodifiable collection is as safe as a copy.
    }
  }
}
