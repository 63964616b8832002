package io.zonestack.validation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The API server checks a stack by its CRD, but render and diff have only the planner. This breaks
 * each rule of the generated schema in turn, so an annotation that the binder ignores fails here.
 */
class SchemaRulesTest {
  /** Keywords that constrain nothing, or only the type, which the binder takes from Java's. */
  private static final Set<String> STRUCTURE =
      Set.of(
          "description",
          "type",
          "anyOf",
          "x-kubernetes-int-or-string",
          "x-kubernetes-preserve-unknown-fields");

  /** A spec that breaks each CEL rule, by its cause. The planner must check these by hand. */
  private static final Map<String, String> CEL_VIOLATIONS =
      Map.of(
          "values lists fewer zones",
          "{replication: {factor: 3, zones: [{topologyKey: z, values: [a, b]}]}}",
          "a value is repeated",
          "{replication: {zones: [{topologyKey: z, values: [a, b, c, a]}]}}",
          "a topologyKey is repeated",
          "{replication: {zones: [{topologyKey: z}, {topologyKey: z}]}}",
          "only one key may have values",
          "{replication: {factor: 1, zones: [{topologyKey: y, values: [a]}, {topologyKey: z, values: [a]}]}}",
          "replicas and autoscaling exclude each other",
          "{replication: {zones: [{topologyKey: z, values: [a, b, c]}]},"
              + " template: {ingester: {replicas: 3, autoscaling: {maxReplicas: 9}}}}");

  private final List<String> ignored = new ArrayList<>();
  private int checked;

  @Test
  void thePlannerEnforcesEveryRuleOfTheSchema() throws IOException {
    Path crd = Path.of("target/classes/META-INF/fabric8/zonestacks.zonestack.io-v1.yml");
    JsonNode schema =
        Stacks.read(Files.readString(crd))
            .get(0)
            .at("/spec/versions/0/schema/openAPIV3Schema/properties/spec");
    check(schema, "spec", spec -> spec);
    assertThat(ignored).isEmpty();
    assertThat(checked).isGreaterThan(100);
  }

  @Test
  void aRuleThatThePlannerIgnoresIsFound() {
    JsonNode schema =
        Stacks.read(
                """
        properties: {image: {pattern: x}, storageClassName: {enum: [a]}}
        required: [proxy]
        x-kubernetes-validations: [{rule: has(self.limits)}]
        """)
            .get(0);
    check(schema, "spec", spec -> spec);
    assertThat(ignored)
        .containsExactly(
            "spec.image pattern",
            "spec.storageClassName enum",
            "spec.proxy required",
            "spec has(self.limits)");
  }

  /** Checks a schema's rules. {@code spec} makes a spec that has a given value at the path. */
  private void check(JsonNode schema, String path, UnaryOperator<JsonNode> spec) {
    schema.forEachEntry(
        (keyword, rule) -> {
          switch (keyword) {
            case "properties" ->
                rule.forEachEntry(
                    (name, field) ->
                        check(
                            field,
                            path + "." + name,
                            value -> spec.apply(Trees.object().set(name, value))));
            case "additionalProperties" ->
                check(rule, path + ".a", value -> spec.apply(Trees.object().set("a", value)));
            case "items" ->
                check(rule, path + "[0]", value -> spec.apply(Trees.array().add(value)));
            case "required" ->
                rule.forEach(
                    name ->
                        expectProblem(
                            spec.apply(Trees.object()),
                            path + "." + name.asText(),
                            keyword,
                            "is required"));
            case "minimum" ->
                expectProblem(
                    spec.apply(new LongNode(rule.longValue() - 1)), path, keyword, "must be from");
            case "maximum" ->
                expectProblem(
                    spec.apply(new LongNode(rule.longValue() + 1)), path, keyword, "must be from");
            case "enum" ->
                expectProblem(spec.apply(new TextNode("other")), path, keyword, "is not supported");
            case "maxItems" -> {
              JsonNode tooMany =
                  Trees.array().addAll(Collections.nCopies(rule.intValue() + 1, Trees.object()));
              expectProblem(spec.apply(tooMany), path, keyword, "entries, but may have");
            }
            case "maxProperties" -> {
              ObjectNode tooMany = Trees.object();
              IntStream.rangeClosed(0, rule.intValue()).forEach(i -> tooMany.put("a" + i, "b"));
              expectProblem(spec.apply(tooMany), path, keyword, "entries, but may have");
            }
            case "x-kubernetes-validations" -> rule.forEach(cel -> expectRefusal(cel, path));
            default -> {
              if (!STRUCTURE.contains(keyword)) {
                ignored.add(path + " " + keyword);
              }
            }
          }
        });
  }

  private void expectProblem(JsonNode spec, String path, String keyword, String message) {
    checked++;
    ObjectNode stack = Stacks.stack().set("spec", spec);
    if (Planner.plan(stack, Environment.offline()).problems().stream()
        .noneMatch(problem -> problem.path().equals(path) && problem.message().contains(message))) {
      ignored.add(path + " " + keyword);
    }
  }

  private void expectRefusal(JsonNode cel, String path) {
    String spec =
        CEL_VIOLATIONS.keySet().stream()
            .filter(cel.path("message").asText()::startsWith)
            .findFirst()
            .map(CEL_VIOLATIONS::get)
            .orElse("{}");
    if (Stacks.planned(spec).problems().stream()
        .noneMatch(problem -> problem.path().startsWith(path + cel.path("fieldPath").asText()))) {
      ignored.add(path + " " + cel.path("rule").asText());
    }
  }
}
