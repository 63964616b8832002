package io.zonestack.kube.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.kube.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SdkReconcilerTest {
  @Test
  void onlyFieldsThatTheNewStatusLacksAreRemovedAndListsAreLeftToTheApply() throws IOException {
    JsonNode before =
        Json.MAPPER.readTree(
            "{\"gone\": 1, \"list\": [{\"a\": 1}], \"map\": {\"gone\": 1, \"kept\": 1}}");
    JsonNode after = Json.MAPPER.readTree("{\"list\": [], \"map\": {\"kept\": 2}, \"new\": 1}");

    assertThat(SdkReconciler.removals(before, after))
        .hasToString("{\"gone\":null,\"map\":{\"gone\":null}}");
    assertThat(SdkReconciler.removals(after, after)).isEmpty();
  }
}
