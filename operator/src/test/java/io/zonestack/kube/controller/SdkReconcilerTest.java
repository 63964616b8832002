package io.zonestack.kube.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SdkReconcilerTest {
  @Test
  void aMergePatchRemovesTheFieldsThatTheNewStatusLacks() throws IOException {
    JsonNode before =
        Json.MAPPER.readTree(
            "{\"gone\": 1, \"list\": [{\"a\": 1}], \"map\": {\"gone\": 1, \"kept\": 1}}");
    ObjectNode after = (ObjectNode) Json.MAPPER.readTree("{\"list\": [], \"map\": {\"kept\": 2}}");

    assertThat(SdkReconciler.mergePatch(before, after))
        .hasToString("{\"list\":[],\"map\":{\"kept\":2,\"gone\":null},\"gone\":null}");
  }
}
