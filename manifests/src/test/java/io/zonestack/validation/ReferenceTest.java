package io.zonestack.validation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Generates the tables of docs/reference.md, below its marker, from the types and the sizes. */
class ReferenceTest {
  private static final Path PAGE = Path.of("../docs/reference.md");
  private static final String MARKER =
      "<!-- The rest is generated: mvn -pl manifests test -Dgenerate -->\n";

  private final StringBuilder page = new StringBuilder();

  /** The first path at which each record is found, which heads its table. */
  private final Map<Class<?>, String> sections = new LinkedHashMap<>();

  @Test
  void thePageIsCurrent() throws IOException {
    String committed = Files.readString(PAGE);
    assertThat(committed).contains(MARKER);
    page.append(committed, 0, committed.indexOf(MARKER)).append(MARKER);
    sizes();
    collect(ZoneStackSpec.class, "spec");
    collect(ZoneStackStatus.class, "status");
    page.append("\n## Fields\n");
    sections.forEach(this::table);
    Stacks.assertCurrent(PAGE, page.toString());
  }

  private void sizes() {
    page.append(
        "\n## Sizes\n\nReplicas × CPU and memory requests, then the volume of each pod. No size sets limits on them.\n\n");
    page.append("| | ")
        .append(String.join(" | ", Scalars.constants(ZoneStackSpec.StackSize.class).keySet()))
        .append(" |\n|-|-|-|-|-|-|\n");
    for (Component component : Component.values()) {
      sizeRow(
          component.id(),
          size -> {
            ComponentDefinition.Preset preset = ComponentDefinition.of(component).preset(size);
            String requests =
                preset.requests().isEmpty()
                    ? ""
                    : " × " + preset.requests().get("cpu") + ", " + preset.requests().get("memory");
            return preset.replicas()
                + requests
                + (component.stateful()
                    ? "; " + plan(size).component(component).storageSize()
                    : "");
          });
    }
    sizeRow("`ingestionRate`", size -> plan(size).limits().defaults().ingestion().ingestionRate());
    sizeRow(
        "`ingestionBurstSize`",
        size -> plan(size).limits().defaults().ingestion().ingestionBurstSize());
    sizeRow(
        "`maxGlobalStreamsPerTenant`",
        size ->
            Optional.of(plan(size).limits().defaults().ingestion().maxGlobalStreamsPerTenant())
                .filter(cap -> cap > 0)
                .map(String::valueOf)
                .orElse("no cap"));
  }

  private static Plan plan(ZoneStackSpec.StackSize size) {
    return Stacks.plan("size: " + Trees.mapper().valueToTree(size));
  }

  private void sizeRow(String title, Function<ZoneStackSpec.StackSize, Object> cell) {
    page.append("| ").append(title);
    Arrays.stream(ZoneStackSpec.StackSize.values())
        .forEach(size -> page.append(" | ").append(cell.apply(size)));
    page.append(" |\n");
  }

  private void collect(Type type, String path) {
    if (type instanceof ParameterizedType generic) {
      collect(element(generic), path + (generic.getRawType() == List.class ? "[]" : ".NAME"));
    } else if (type instanceof Class<?> record
        && record.isRecord()
        && sections.putIfAbsent(record, path) == null) {
      for (RecordComponent field : record.getRecordComponents()) {
        collect(field.getGenericType(), path + "." + field.getName());
      }
    }
  }

  private void table(Class<?> record, String path) {
    page.append("\n### `").append(path).append("`\n\n| Field | Type | Meaning |\n|-|-|-|\n");
    for (RecordComponent field : record.getRecordComponents()) {
      JsonPropertyDescription meaning = Binder.annotation(field, JsonPropertyDescription.class);
      assertThat(meaning).as("the description of %s.%s", path, field.getName()).isNotNull();
      SchemaFrom schema = Binder.annotation(field, SchemaFrom.class);
      String type = describe(schema == null ? field.getGenericType() : schema.type());
      Min min = Binder.annotation(field, Min.class);
      Max max = Binder.annotation(field, Max.class);
      if (min != null && max.value() < Integer.MAX_VALUE) {
        type += ", " + (int) min.value() + " to " + (int) max.value();
      }
      if (Binder.annotation(field, Required.class) != null) {
        type += ", required";
      }
      page.append("| `%s` | %s | %s |\n".formatted(field.getName(), type, meaning.value()));
    }
  }

  private String describe(Type type) {
    if (type instanceof ParameterizedType generic) {
      return (generic.getRawType() == List.class ? "list of " : "map of ")
          + describe(element(generic));
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isArray()) {
      return "list of " + describe(plain.getComponentType());
    } else if (plain.isEnum()) {
      return "`" + String.join("`, `", Scalars.constants(plain).keySet()) + "`";
    } else if (plain.isRecord()) {
      return "[object](#"
          + sections.get(plain).toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "")
          + ")";
    }
    return switch (plain.getSimpleName()) {
      case "String" -> "text";
      case "Boolean" -> "boolean";
      case "Integer", "Long", "int" -> "integer";
      case "IntOrString" -> "integer or percentage";
      case "ObjectNode" -> "any mapping";
      default -> "Kubernetes' " + plain.getSimpleName();
    };
  }

  private static Type element(ParameterizedType type) {
    Type[] arguments = type.getActualTypeArguments();
    return arguments[arguments.length - 1];
  }
}
