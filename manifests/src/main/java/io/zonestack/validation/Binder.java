package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.plan.Trees;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a spec's records from a JSON tree, by the rules that their annotations give the CRD. Unlike
 * a mapper, it reports every problem, leaves the bad field unset and goes on. Lists and maps come
 * out unmodifiable, and maps are sorted.
 */
public final class Binder {
  private final Findings findings;
  private final Scalars scalars;

  public Binder(Findings findings) {
    this.findings = findings;
    this.scalars = new Scalars(findings);
  }

  /** Returns the value, or null if the node has another shape than the type. */
  public <T> @Nullable T bind(JsonNode node, Class<T> type, String path) {
    return type.cast(value(node, type, path));
  }

  /** Returns the section, or one with every field unset in place of null. */
  public static <T extends Record> T orEmpty(@Nullable T section, Class<T> type) {
    return section != null
        ? section
        : construct(type, new Object[type.getRecordComponents().length]);
  }

  /** Reports each field of a mapping that is not among the known ones. */
  public void refuseUnknown(JsonNode node, Collection<String> known, String path) {
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      String name = field.getKey();
      if (!known.contains(name) && !findings.isFull()) {
        String at = FieldNames.child(path, name);
        String reason = Unsupported.reason(at);
        findings.problem(
            at, reason != null ? reason : "unknown field; " + FieldNames.suggest(name, known));
      }
    }
  }

  /** The fields of a class of Kubernetes' model, sorted by name. */
  public static Map<String, Type> modelFields(Class<?> type) {
    Map<String, Type> fields = new TreeMap<>();
    for (Field field : type.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        fields.put(field.getName(), field.getGenericType());
      }
    }
    fields.remove("additionalProperties");
    return fields;
  }

  /** An annotation of a record's component, or of the interface method that it implements. */
  static <A extends Annotation> @Nullable A annotation(RecordComponent component, Class<A> type) {
    Class<?> owner = component.getDeclaringRecord();
    try {
      A own = owner.getDeclaredField(component.getName()).getAnnotation(type);
      if (own != null || !ComponentTemplate.class.isAssignableFrom(owner)) {
        return own;
      }
      return ComponentTemplate.class.getMethod(component.getName()).getAnnotation(type);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot inspect " + component, e);
    }
  }

  private @Nullable Object value(JsonNode node, Type type, String path) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == List.class
          ? list(node, arguments[0], path)
          : map(node, arguments[1], path);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isArray()) {
      return list(node, plain.getComponentType(), path);
    } else if (Scalars.isScalar(plain)) {
      return scalars.read(node, plain, path);
    } else if (!scalars.expect(node.isObject(), node, "a mapping", path)) {
      return null;
    } else if (plain == ObjectNode.class) {
      return node;
    }
    return plain.isRecord() ? record(node, plain, path) : model(node, plain, path);
  }

  private Object record(JsonNode node, Class<?> type, String path) {
    RecordComponent[] components = type.getRecordComponents();
    refuseUnknown(node, Arrays.stream(components).map(RecordComponent::getName).toList(), path);
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      String name = components[i].getName();
      Class<?> fieldType = components[i].getType();
      if (node.hasNonNull(name)) {
        values[i] = field(node.get(name), components[i], path + "." + name);
      } else if (annotation(components[i], Required.class) != null) {
        findings.problem(
            path + "." + name,
            "is required" + (fieldType.isEnum() ? Scalars.choices(fieldType) : ""));
      }
    }
    return construct(type, values);
  }

  private static <T> T construct(Class<T> record, @Nullable Object[] values) {
    Class<?>[] types =
        Arrays.stream(record.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      return record.getDeclaredConstructor(types).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot make a " + record, e);
    }
  }

  private @Nullable Object field(JsonNode node, RecordComponent component, String path) {
    SchemaFrom schema = annotation(component, SchemaFrom.class);
    if (schema != null) {
      Object value = value(node, schema.type(), path);
      return value == null ? null : Trees.mapper().valueToTree(value);
    }
    Min min = annotation(component, Min.class);
    Max max = annotation(component, Max.class);
    if (min != null
        && max != null
        && !scalars.isIntegerWithin(node, (long) min.value(), (long) max.value(), path)) {
      return null;
    }
    Size size = annotation(component, Size.class);
    if (size != null && node.size() > size.max()) {
      findings.problem(path, "has " + node.size() + " entries, but may have " + size.max());
      return null;
    }
    return value(node, component.getGenericType(), path);
  }

  /**
   * Reads an object of Kubernetes' model into one canonical form, so that respelling it restarts no
   * pod: fields are sorted, quantities have one spelling, and empty lists and maps are dropped. An
   * empty object stays, since an empty selector matches everything and a missing one nothing.
   */
  private Map<String, Object> model(JsonNode node, Class<?> type, String path) {
    Map<String, Type> fields = modelFields(type);
    refuseUnknown(node, fields.keySet(), path);
    Map<String, Object> object = new TreeMap<>();
    fields.forEach(
        (name, fieldType) -> {
          Object value =
              node.hasNonNull(name) ? value(node.get(name), fieldType, path + "." + name) : null;
          boolean empty = List.of().equals(value) || Map.of().equals(value);
          if (value != null && !(empty && fieldType instanceof ParameterizedType)) {
            object.put(name, value);
          }
        });
    return object;
  }

  /** A list with a bad entry is unset as a whole, so that no later problem has a wrong index. */
  private @Nullable List<Object> list(JsonNode node, Type element, String path) {
    if (!scalars.expect(node.isArray(), node, "a list", path)) {
      return null;
    }
    List<Object> list = new ArrayList<>();
    for (int i = 0; i < node.size(); i++) {
      Object item = value(node.get(i), element, path + "[" + i + "]");
      if (item != null) {
        list.add(item);
      }
    }
    return list.size() == node.size() ? List.copyOf(list) : null;
  }

  private @Nullable Map<String, Object> map(JsonNode node, Type valueType, String path) {
    if (!scalars.expect(node.isObject(), node, "a mapping", path)) {
      return null;
    }
    Map<String, Object> map = new TreeMap<>();
    node.forEachEntry(
        (key, entry) -> {
          Object value =
              entry.isNull() ? null : value(entry, valueType, FieldNames.child(path, key));
          if (value != null) {
            map.put(key, value);
          }
        });
    return Collections.unmodifiableMap(map);
  }
}
