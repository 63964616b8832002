package io.zonestack.plan;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.component.KeyOrder;
import java.util.Map;
import java.util.TreeMap;

/**
 * Small helpers for JSON trees.
 *
 * @deprecated These are helpers of zonestack's own, and were public by accident. Use Jackson.
 */
@Deprecated
public final class Trees {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().setAnnotationIntrospector(new KeyOrder());

  private Trees() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** An object of these texts, sorted by key. */
  public static ObjectNode of(Map<String, String> texts) {
    ObjectNode object = object();
    new TreeMap<>(texts).forEach(object::put);
    return object;
  }

  /** Returns the object at a dotted path below the parent, and creates it if it is missing. */
  public static ObjectNode at(ObjectNode parent, String path) {
    ObjectNode object = parent;
    for (String key : path.split("\\.")) {
      object = object.get(key) instanceof ObjectNode child ? child : object.putObject(key);
    }
    return object;
  }

  /** The one mapper of this module. */
  public static ObjectMapper mapper() {
    return MAPPER;
  }
}
