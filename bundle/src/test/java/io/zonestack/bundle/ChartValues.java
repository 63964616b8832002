package io.zonestack.bundle;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.zonestack.kube.Json;
import io.zonestack.render.Output;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** The chart's values.schema.json and values.yaml, both from bundle/src/helm/values.schema.yaml. */
final class ChartValues {
  private static final String DEFINITIONS = "#/definitions/";
  private static final Map<Class<?>, String> SCALARS =
      Map.of(
          String.class, "string",
          Boolean.class, "boolean",
          Integer.class, "integer",
          Long.class, "integer");

  private final ObjectNode schema;

  /** Takes the defaults that the source leaves open, by their paths, such as {@code image.tag}. */
  ChartValues(Map<String, Object> defaults) throws IOException {
    schema = (ObjectNode) Yaml.read("bundle/src/helm/values.schema.yaml");
    defaults.forEach(
        (path, value) ->
            ((ObjectNode) schema.at(("." + path).replace(".", "/properties/")))
                .set("default", Yaml.tree(value)));
    schema.findValuesAsText("$ref").forEach(ref -> define(ref.substring(DEFINITIONS.length())));
    refuseUnknown(schema);
  }

  String schema() {
    return Output.json(schema);
  }

  String values() {
    return Yaml.HEADER + values(schema, "\n");
  }

  /** Writes each property as YAML. A description starts a paragraph, with {@code gap} before it. */
  private static String values(JsonNode parent, String gap) {
    StringBuilder text = new StringBuilder();
    for (var property : parent.path("properties").properties()) {
      String name = property.getKey();
      JsonNode field = property.getValue();
      if (field.has("description")) {
        text.append(gap + "# " + field.path("description").asText() + "\n");
      }
      if (field.has("default")) {
        text.append(Output.yaml(Json.object().<JsonNode>set(name, field.get("default"))));
      } else if (field.has("examples")) {
        text.append("# " + name + ": " + field.at("/examples/0") + "\n");
      } else if (field.has("properties")) {
        text.append(name + ":\n" + values(field, "").indent(2));
      }
    }
    return text.toString();
  }

  private static void refuseUnknown(JsonNode node) {
    if (node instanceof ObjectNode object && object.has("properties")) {
      object.put("type", "object").putIfAbsent("additionalProperties", object.booleanNode(false));
    }
    node.forEach(ChartValues::refuseUnknown);
  }

  /** Adds the definition of one of Kubernetes' core types, and those of the types in it. */
  private void define(String name) {
    ObjectNode definitions = schema.withObjectProperty("definitions");
    if (definitions.has(name)) {
      return;
    }
    ObjectNode properties = definitions.putObject(name).putObject("properties");
    JavaType type =
        Json.MAPPER
            .getTypeFactory()
            .constructFromCanonical(PodSpec.class.getPackageName() + "." + name);
    Map<String, JavaType> fields = new TreeMap<>();
    for (var field : Json.MAPPER.getSerializationConfig().introspect(type).findProperties()) {
      fields.put(field.getName(), field.getPrimaryType());
    }
    fields.forEach((field, fieldType) -> properties.set(field, schemaOf(fieldType)));
  }

  private ObjectNode schemaOf(JavaType type) {
    ObjectNode node = Json.object();
    if (type.isCollectionLikeType()) {
      return node.put("type", "array").set("items", schemaOf(type.getContentType()));
    } else if (type.isMapLikeType()) {
      return node.put("type", "object")
          .set("additionalProperties", schemaOf(type.getContentType()));
    } else if (SCALARS.containsKey(type.getRawClass())) {
      return node.put("type", SCALARS.get(type.getRawClass()));
    }
    define(type.getRawClass().getSimpleName());
    return node.put("$ref", DEFINITIONS + type.getRawClass().getSimpleName());
  }
}
