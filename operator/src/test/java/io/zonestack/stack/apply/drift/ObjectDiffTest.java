package io.zonestack.stack.apply.drift;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ObjectDiffTest {
  @Test
  void namedItemsAreComparedByNameAndOnlyTheTemplateRestarts() {
    assertThat(
            ObjectDiff.between(
                tree(
                    "spec: {replicas: 1, template: {spec: {containers: [{name: a, image: x}, {name: b, image: y}]}}}"),
                tree(
                    "spec: {replicas: 2, template: {spec: {containers: [{name: a, image: x}, {name: b, image: z}]}}}")))
        .containsExactly(
            new Difference("spec.replicas", "1", "2", false),
            new Difference("spec.template.spec.containers[b].image", "\"y\"", "\"z\"", true));
  }

  @Test
  void theOrderOfVariablesCountsAndEmptyEqualsAbsent() {
    assertThat(
            ObjectDiff.between(
                tree("{env: [{name: A}, {name: B}], list: [], map: {}}"),
                tree("env: [{name: B}, {name: A}]")))
        .extracting(Difference::path)
        .containsExactly("env (order)");
  }

  @Test
  void secretsAreHiddenWhereverTheyStand() {
    ObjectNode after =
        tree(
            """
            env: [{name: DB_PASSWORD, value: hunter2}, {name: HTTP_PROXY, value: "http://me:hunter2@proxy"}, {name: NEW_TOKEN, value: hunter2}]
            data: {config.yaml: "s3: {secret_access_key: hunter2}", other: "hunter2: ["}
            image: loki@sha256:abc
            """);

    String shown =
        ObjectDiff.between(tree("env: [{name: DB_PASSWORD, value: hunter1}]"), after).toString();

    assertThat(shown)
        .doesNotContain("hunter")
        .contains("DB_PASSWORD", "@proxy", "secret_access_key", "loki@sha256:abc");
  }

  @Property(seed = "1")
  void comparingChangesNothingAndFindsADifferenceExactlyWhenThereIsOne(
      @ForAll("objects") ObjectNode before, @ForAll("objects") ObjectNode after) {
    List<ObjectNode> copies = List.of(before.deepCopy(), after.deepCopy());

    List<Difference> differences = ObjectDiff.between(before, after);
    ManagedFields.isIntact(after, before);

    assertThat(List.of(before, after)).isEqualTo(copies);
    assertThat(differences.isEmpty()).isEqualTo(before.equals(after));
    assertThat(differences.toString()).doesNotContain("\n");
  }

  @Provide
  Arbitrary<ObjectNode> objects() {
    Arbitrary<String> text = Arbitraries.of("a", "b\nc");
    return Combinators.combine(text, text.list().ofMinSize(1).ofMaxSize(2), text)
        .as(
            (label, names, value) -> {
              ObjectNode object = JsonNodeFactory.instance.objectNode();
              object.withObject("/metadata/labels").put(label, "x");
              names.forEach(
                  name ->
                      object
                          .withArray("/spec/env")
                          .addObject()
                          .put("name", name)
                          .put("value", value));
              return object;
            });
  }

  private static ObjectNode tree(String yaml) {
    try {
      return (ObjectNode) new YAMLMapper().readTree(yaml);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
