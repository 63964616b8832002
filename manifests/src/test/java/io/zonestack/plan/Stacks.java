package io.zonestack.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.component.ComponentDefinition;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Stacks for tests, as edits of a small valid one. */
public final class Stacks {
  public static final Map<String, String> S3 =
      Map.of(
          "bucketnames",
          "loki",
          "endpoint",
          "http://minio:9000",
          "access_key_id",
          "id",
          "access_key_secret",
          "secret");

  /** An edit that adds one tenant with an issuer, and one user who may read it. */
  public static final String STATIC =
      """
      tenants:
        mode: static
        authentication:
          - {tenantName: a, tenantId: a, oidc: {secret: {name: s}, issuerURL: "https://sso.example.com"}}
        authorization:
          roles: [{name: r, resources: [logs], tenants: [a], permissions: [read]}]
          roleBindings: [{name: b, roles: [r], subjects: [{name: ann, kind: user}]}]
      """;

  private Stacks() {}

  public static List<ObjectNode> read(String text) {
    return Documents.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "in.yaml");
  }

  /** The stack, with each of these YAML mappings merged over its spec. */
  public static ObjectNode stack(String... edits) {
    ObjectNode stack =
        read("""
        apiVersion: zonestack.io/v1
        kind: ZoneStack
        metadata: {name: logs, namespace: obs}
        spec: {size: 1x.small, storage: {secret: {name: bucket, type: s3}}}
        """)
            .get(0);
    for (String edit : edits) {
      merge(Trees.at(stack, "spec"), read(edit).get(0));
    }
    return stack;
  }

  public static Planned planned(String... edits) {
    return Planner.plan(stack(edits), Environment.offline());
  }

  public static Plan plan(String... edits) {
    return plan(stack(edits), Environment.offline());
  }

  public static Plan plan(ObjectNode stack, Environment environment) {
    Planned planned = Planner.plan(stack, environment);
    assertThat(planned.problems()).isEmpty();
    return requireNonNull(planned.plan());
  }

  /** Plans with other definitions than the registered ones. */
  public static Plan plan(List<ComponentDefinition> definitions, String... edits) {
    return requireNonNull(Planner.plan(stack(edits), Environment.offline(), definitions).plan());
  }

  /** Compares a committed file with what it should hold, or rewrites it under -Dgenerate. */
  public static void assertCurrent(Path file, String content) throws IOException {
    if (Boolean.getBoolean("generate")) {
      Files.writeString(file, content);
    }
    assertThat(file)
        .as("%s is stale: run mvn -pl manifests test -Dgenerate", file)
        .content(UTF_8)
        .isEqualTo(content);
  }

  private static void merge(ObjectNode base, JsonNode edit) {
    for (Map.Entry<String, JsonNode> field : edit.properties()) {
      if (base.get(field.getKey()) instanceof ObjectNode child && field.getValue().isObject()) {
        merge(child, field.getValue());
      } else {
        base.set(field.getKey(), field.getValue());
      }
    }
  }
}
