package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Storage;
import io.zonestack.plan.Digests;
import io.zonestack.plan.Environment;
import io.zonestack.plan.LokiStacks;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.StorageSecret;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A folder with input.yaml and what is expected of it. The input holds a stack, its Secret, and
 * perhaps a document of the kind Cluster with facts about the cluster.
 */
record Golden(Path folder) {
  private static final Path ROOT = Path.of("src/test/golden");

  Golden(String name) {
    this(ROOT.resolve(name));
  }

  static List<Golden> all() throws IOException {
    return in(ROOT);
  }

  static List<Golden> in(Path root) throws IOException {
    try (Stream<Path> folders = Files.list(root)) {
      return folders.sorted().map(Golden::new).toList();
    }
  }

  ObjectNode stack() throws IOException {
    ObjectNode first = input().get(0);
    return LokiStacks.is(first) ? LokiStacks.convert(first).stack() : first;
  }

  Map<String, String> secret() throws IOException {
    Map<String, String> data = new HashMap<>();
    input().get(1).get("stringData").forEachEntry((key, value) -> data.put(key, value.textValue()));
    return data;
  }

  /** The plan of the operator if the input describes a cluster, and else that of render. */
  Plan plan() throws IOException {
    return Stacks.plan(
        stack(), input().size() == 2 ? Environment.offline() : cluster(secret()).build());
  }

  /** The environment in which the operator plans the stack, with this data in its Secret. */
  Environment.Builder cluster(Map<String, String> data) throws IOException {
    Storage.Type type = Stacks.plan(stack(), Environment.offline()).storage().type();
    StorageSecret secret = StorageSecret.read(type, data);
    assertThat(secret.problems()).isEmpty();
    JsonNode cluster = input().size() == 2 ? Trees.object() : input().get(2);
    return Environment.builder()
        .assignsUserIds(cluster.path("assignsUserIds").asBoolean())
        .storage(secret)
        .openShift(cluster.path("openShift").asBoolean())
        .defaultInternalTls(cluster.path("defaultInternalTls").asBoolean())
        .operatorWritesSecrets(true)
        .internalCaDigest(Digests.of("an internal CA"))
        .caDigest(Digests.of("a CA"))
        .evictionGuard(cluster.path("evictionGuard").asBoolean());
  }

  private List<ObjectNode> input() throws IOException {
    return Stacks.read(Files.readString(folder.resolve("input.yaml")));
  }
}
