package io.zonestack.kube.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.ZoneStack;
import org.junit.jupiter.api.Test;

class SdkSerializationTest {
  @Test
  void aResourceKeepsItsIdentityWhateverItsAuthorWrote() {
    String json =
        """
        {"metadata": {"annotations": {"a": "b"}, "name": "logs", "generation": 7, "finalizers": ["f"]},
         "spec": {"size": ["does not bind"], "config": %s}, "status": {"replicas": "many"}}"""
            .formatted("{\"a\":".repeat(9000) + "1" + "}".repeat(9000));

    ZoneStack stack = new SdkSerialization().unmarshal(json, ZoneStack.class);

    assertThat(stack.getMetadata().getName()).isEqualTo("logs");
    assertThat(stack.getMetadata().getGeneration()).isEqualTo(7);
    assertThat(stack.getFinalizers()).containsExactly("f");
    assertThat(stack.getMetadata().getAnnotations()).isEmpty();
    assertThat(stack.getSpec()).isNull();
    assertThat(stack.getStatus()).isNull();
  }
}
