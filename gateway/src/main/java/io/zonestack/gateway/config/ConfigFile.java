package io.zonestack.gateway.config;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.JsonSchema;

/** Reads the configuration file, which is YAML or JSON. */
public final class ConfigFile {
  private static final LoadSettings YAML =
      LoadSettings.builder().setSchema(new TextSchema()).setMaxAliasesForCollections(8).build();

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .withConfigOverride(
              List.class,
              list -> list.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .build();

  /** Reads every value but null as text, so a user named 007 keeps that name. */
  private static final class TextSchema extends JsonSchema {
    @Override
    public ScalarResolver getScalarResolver() {
      return (text, unquoted) -> unquoted && text.matches("|null|~") ? Tag.NULL : Tag.STR;
    }
  }

  private ConfigFile() {}

  /** Reads the file and all that it names, or throws {@link BadConfigException}. */
  public static Config read(Path file) {
    Config config;
    try {
      config = bind(parse(FileText.read(file.toString()).text()));
    } catch (StackOverflowError e) {
      throw new BadConfigException(
          "", "the file is nested too deeply; no field is more than five levels down");
    }
    requireFields("", config);
    ConfigRules.check(config);
    return config;
  }

  private static Object parse(String text) {
    try {
      List<Object> documents = new ArrayList<>();
      new Load(YAML).loadAllFromString(text).forEach(documents::add);
      documents.removeIf(Objects::isNull);
      if (documents.size() != 1 || !(documents.get(0) instanceof Map)) {
        throw new BadConfigException(
            "", "the file must hold one mapping, which starts with version: 1");
      }
      return documents.get(0);
    } catch (MarkedYamlEngineException e) {
      String line = e.getProblemMark().map(mark -> "line " + (mark.getLine() + 1)).orElse("");
      throw new BadConfigException(line, e.getProblem() + "; correct the YAML");
    } catch (YamlEngineException e) {
      throw new BadConfigException(
          "", "the file must be YAML or JSON in UTF-8, with up to 8 aliases");
    }
  }

  private static Config bind(Object tree) {
    try {
      return MAPPER.convertValue(tree, Config.class);
    } catch (IllegalArgumentException e) {
      if (!(e.getCause() instanceof JsonMappingException mapping)) {
        throw e;
      }
      StringBuilder field = new StringBuilder();
      for (JsonMappingException.Reference step : mapping.getPath()) {
        field.append(
            step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName());
      }
      throw new BadConfigException(field.toString().replaceFirst("^\\.", ""), problem(mapping));
    }
  }

  private static String problem(JsonMappingException e) {
    if (e.getCause() instanceof BadConfigException unreadable) {
      return String.valueOf(unreadable.getMessage());
    }
    if (e instanceof UnrecognizedPropertyException unknown) {
      return "unknown field; use one of " + unknown.getKnownPropertyIds();
    }
    if (e instanceof InvalidFormatException format && format.getTargetType().isEnum()) {
      return "must be one of " + MAPPER.valueToTree(format.getTargetType().getEnumConstants());
    }
    return "has the wrong type; see the gateway's page in the docs";
  }

  /** Holds the records to their declared nullness. */
  private static void requireFields(String path, @Nullable Object value) {
    if (value == null || value.equals("")) {
      throw new BadConfigException(path, "is required; give it a value");
    }
    if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        requireFields(path + "[" + i + "]", list.get(i));
      }
    } else if (value instanceof Record && !(value instanceof FileText)) {
      for (RecordComponent field : value.getClass().getRecordComponents()) {
        Object member = valueOf(field, value);
        if (member != null || !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          requireFields((path.isEmpty() ? "" : path + ".") + field.getName(), member);
        }
      }
    }
  }

  private static @Nullable Object valueOf(RecordComponent field, Object record) {
    try {
      return field.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(field.getName(), e);
    }
  }
}
