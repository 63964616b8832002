package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StoredResourcesTest {
  @Test
  void everyFieldOfAStoredStackOpensAndStaysValid() throws IOException {
    ZoneStack stack = roundTrip(0, ZoneStack.class);
    assertThat(Planner.plan(stack, Environment.offline()).problems()).isEmpty();
  }

  @Test
  void everyFieldOfAStoredAutoscalerOpens() throws IOException {
    assertThat(roundTrip(1, ZoneAutoscaler.class).getStatus().members()).hasSize(1);
  }

  private static <T> T roundTrip(int index, Class<T> type) throws IOException {
    ObjectNode stored =
        Stacks.read(Files.readString(Path.of("src/test/frozen/stored.yaml"))).get(index);
    T resource = Trees.mapper().convertValue(stored, type);
    assertThat(Stacks.read(Trees.mapper().writeValueAsString(resource))).containsExactly(stored);
    return resource;
  }
}
