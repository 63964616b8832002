package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.plan.Trees;
import java.lang.annotation.Annotation;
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
  private Binder() {}

  /** Returns the value, or null if the field is unset or has another shape than the type. */
  public static <T> @Nullable T bind(Field field, Class<T> type) {
    return field.isSet() ? type.cast(value(field, type)) : null;
  }

  /**
   * Reads a field of one of Kubernetes' types, or an array of one, into its canonical tree. The
   * result has no value if the field is unset or has a problem already.
   */
  public static Field canonical(Field field, Class<?> type) {
    Object value = field.isSet() && !field.hasProblem() ? value(field, type) : null;
    return field.holding(
        value == null ? MissingNode.getInstance() : Trees.mapper().valueToTree(value));
  }

  /** Returns the section, or one with every field unset in place of null. */
  public static <T extends Record> T orEmpty(@Nullable T section, Class<T> type) {
    return section != null
        ? section
        : construct(type, new Object[type.getRecordComponents().length]);
  }

  /** Reports each field of a mapping that is not among the known ones. */
  public static void refuseUnknown(Field mapping, Collection<String> known) {
    for (String name : mapping.keys()) {
      if (!known.contains(name) && !mapping.isFull()) {
        Field field = mapping.get(name);
        String reason = Unsupported.reason(field.path());
        field.problem(
            reason != null ? reason : "unknown field; " + FieldNames.suggest(name, known));
      }
    }
  }

  /** The fields of a class of Kubernetes' model, sorted by name. */
  public static Map<String, Type> modelFields(Class<?> type) {
    Map<String, Type> fields = new TreeMap<>();
    for (var field : type.getDeclaredFields()) {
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
    } catch (NoSuchMethodException notShared) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot inspect " + component, e);
    }
  }

  private static @Nullable Object value(Field field, Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == List.class
          ? list(field, arguments[0])
          : map(field, arguments[1]);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isArray()) {
      return list(field, plain.getComponentType());
    } else if (Scalars.isScalar(plain)) {
      return Scalars.read(field, plain);
    } else if (!Scalars.expect(field, JsonNode::isObject, "a mapping")) {
      return null;
    } else if (plain == ObjectNode.class) {
      return field.value();
    }
    return plain.isRecord() ? record(field, plain) : model(field, plain);
  }

  private static Object record(Field mapping, Class<?> type) {
    List<RecordComponent> components = List.of(type.getRecordComponents());
    refuseUnknown(mapping, components.stream().map(RecordComponent::getName).toList());
    return construct(type, components.stream().map(part -> component(mapping, part)).toArray());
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

  private static @Nullable Object component(Field mapping, RecordComponent component) {
    Field field = mapping.get(component.getName());
    if (!field.isSet()) {
      if (annotation(component, Required.class) != null) {
        field.problem("is required" + Scalars.choices(component.getType()));
      }
      return null;
    }
    SchemaFrom schema = annotation(component, SchemaFrom.class);
    if (schema != null) {
      Object value = value(field, schema.type());
      return value == null ? null : Trees.mapper().valueToTree(value);
    }
    Min min = annotation(component, Min.class);
    Max max = annotation(component, Max.class);
    if (min != null
        && max != null
        && !Scalars.isIntegerWithin(field, (long) min.value(), (long) max.value())) {
      return null;
    }
    Size size = annotation(component, Size.class);
    if (size != null && field.value().size() > size.max()) {
      field.problem("has " + field.value().size() + " entries, but may have " + size.max());
      return null;
    }
    return value(field, component.getGenericType());
  }

  /**
   * Reads an object of Kubernetes' model into one canonical form, so that respelling it restarts no
   * pod: fields are sorted, quantities have one spelling, and empty lists and maps are dropped. An
   * empty object stays, since an empty selector matches everything and a missing one nothing.
   */
  private static Map<String, Object> model(Field mapping, Class<?> type) {
    Map<String, Type> fields = modelFields(type);
    refuseUnknown(mapping, fields.keySet());
    Map<String, Object> object = new TreeMap<>();
    fields.forEach(
        (name, fieldType) -> {
          Object value = mapping.get(name).isSet() ? value(mapping.get(name), fieldType) : null;
          boolean empty = List.of().equals(value) || Map.of().equals(value);
          if (value != null && !(empty && fieldType instanceof ParameterizedType)) {
            object.put(name, value);
          }
        });
    return object;
  }

  /** A list with a bad entry is unset as a whole, so that no later problem has a wrong index. */
  private static @Nullable List<Object> list(Field field, Type element) {
    if (!Scalars.expect(field, JsonNode::isArray, "a list")) {
      return null;
    }
    List<@Nullable Object> list = new ArrayList<>();
    field.items().forEach(item -> list.add(value(item, element)));
    return list.contains(null) ? null : List.copyOf(list);
  }

  private static @Nullable Map<String, Object> map(Field field, Type valueType) {
    if (!Scalars.expect(field, JsonNode::isObject, "a mapping")) {
      return null;
    }
    Map<String, Object> map = new TreeMap<>();
    for (String key : field.keys()) {
      Object value = field.get(key).isSet() ? value(field.get(key), valueType) : null;
      if (value != null) {
        map.put(key, value);
      }
    }
    return Collections.unmodifiableMap(map);
  }
}
