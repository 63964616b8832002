package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows what the latest template revision renders. FrozenTemplatesTest guards revision 1. */
class GoldenTest {
  @ParameterizedTest
  @MethodSource("io.zonestack.render.Golden#all")
  void rendersAsCommitted(Golden golden) throws IOException {
    Stacks.assertCurrent(
        golden.folder().resolve("expected.yaml"), Output.yaml(Renderer.trees(golden.plan())));
    assertThat(golden.folder().toFile().list())
        .containsExactlyInAnyOrder("input.yaml", "expected.yaml");
  }

  @ParameterizedTest
  @MethodSource("io.zonestack.render.Golden#all")
  void theTypedObjectsSayTheSame(Golden golden) throws IOException {
    List<JsonNode> typed =
        Renderer.render(golden.plan()).stream()
            .map(object -> Trees.mapper().<JsonNode>valueToTree(object))
            .toList();
    assertThat(Stacks.read(typed.toString())).isEqualTo(Renderer.trees(golden.plan()));
  }

  @ParameterizedTest
  @MethodSource("io.zonestack.render.Golden#all")
  void noCredentialIsRendered(Golden golden) throws IOException {
    String marker = "Y3JlZGVudGlhbA";
    Map<String, String> secret = golden.secret();
    List.of("access_key_id", "access_key_secret", "account_key")
        .forEach(key -> secret.put(key, marker));
    secret.put("key.json", "{\"private_key\": \"" + marker + "\"}");
    Environment cluster = golden.cluster(secret).build();
    assertThat(Output.yaml(Renderer.trees(Stacks.plan(golden.stack(), cluster))))
        .contains(cluster.storage().digest())
        .doesNotContain(marker);
  }
}
