package io.zonestack.loki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest {
  private static Set<String> parse(String json) throws IOException {
    return Ring.parse(json.getBytes(StandardCharsets.UTF_8)).members(List.of("a-0"));
  }

  @Test
  void anEntryCountsInEveryStateUntilItHasLeft() throws IOException {
    assertThat(
            parse(
                """
        {"shards": [{"id": "a-0", "state": "ACTIVE", "tokens": [1, 2]}, {"id": "a-1", "state": "UNHEALTHY"},
                    {"id": "a-2", "state": "LEFT"}], "now": "2026-03-01T10:00:00Z"}
        """))
        .containsExactlyInAnyOrder("a-0", "a-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{}", "{\"shards\": null}", "<html></html>"})
  void anythingElseIsNoEmptyRing(String body) {
    assertThatThrownBy(() -> parse(body)).hasMessageContaining("JSON list of shards");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"shards\": []}", "{\"shards\": [{\"id\": \"b-0\"}]}"})
  void aPageThatLacksAServingIngesterIsNotBelieved(String body) {
    assertThatThrownBy(() -> parse(body)).hasMessageContaining("does not list a-0");
  }
}
