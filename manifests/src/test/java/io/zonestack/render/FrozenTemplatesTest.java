package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds template revision 1 to what release 0.1.0 rendered. A failure means that upgrading the
 * operator would restart pods: put the change behind a newer revision, and leave the files alone.
 */
class FrozenTemplatesTest {
  static List<Golden> cases() throws IOException {
    return Golden.in(Path.of("src/test/frozen/revision-1"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void withoutACluster(Golden frozen) throws IOException {
    assertFrozen(frozen, Environment.builder(), "offline.jsonl");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void inACluster(Golden frozen) throws IOException {
    assertFrozen(frozen, frozen.cluster(frozen.secret()), "in-cluster.jsonl");
  }

  private static void assertFrozen(Golden frozen, Environment.Builder environment, String file)
      throws IOException {
    Plan plan = Stacks.plan(frozen.stack(), environment.defaultTemplateRevision(1).build());
    assertThat(
            Renderer.trees(plan).stream()
                // 0.1.0 dropped the tenants of a LokiStack, so it has no template of a gateway.
                .filter(
                    object ->
                        !object
                            .at("/metadata/labels")
                            .path(Keys.COMPONENT)
                            .asText()
                            .equals("gateway"))
                .map(object -> object.at("/spec/template"))
                .filter(JsonNode::isObject)
                .map(JsonNode::toString))
        .containsExactlyElementsOf(Files.readAllLines(frozen.folder().resolve(file)));
  }
}
