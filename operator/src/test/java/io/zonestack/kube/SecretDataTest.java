package io.zonestack.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.stack.model.StackFixtures;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecretDataTest {
  @Test
  void stringDataWinsOverDataAsOnTheServer() {
    var secret = StackFixtures.tree("{data: {a: YQ==, b: YQ==}, stringData: {b: é}}");

    assertThat(SecretData.of(secret)).isEqualTo(Map.of("a", "YQ==", "b", "w6k="));
  }

  @Test
  void aValueMayBeWrappedAndAPlaceholderIsNone() {
    assertThat(SecretData.decode("bG9r\r\naQ==\n")).hasValue("loki");
    assertThat(SecretData.decode("")).hasValue("");
    assertThat(SecretData.decode("<your key>")).isEmpty();
  }
}
