package io.zonestack.kube;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The one JSON mapper of the process, which the Kubernetes client shares. */
public final class Json {
  static {
    // The API server stores up to 10,000 levels and names of any length. Refusing one such object
    // would stop the watch that carries everyone else's.
    StreamReadConstraints.overrideDefaultStreamReadConstraints(
        StreamReadConstraints.builder().maxNestingDepth(10_100).maxNameLength(4 << 20).build());
  }

  /** Configured for the Kubernetes model by {@link #SERIALIZATION}. */
  public static final ObjectMapper MAPPER =
      new ObjectMapper()
          .registerModule(new SimpleModule().setDeserializerModifier(new LazyModels()))
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** Does not scan the class path for kinds, which would load every model class. */
  static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization(MAPPER, false);

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ObjectNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** Binds a tree to a type, or throws {@link IllegalArgumentException}. */
  public static <T> T as(JsonNode tree, Class<T> type) {
    try {
      return MAPPER.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  /** An object of strings as a map. Unlike {@link #strings}, it suits a Secret's data. */
  public static Map<String, String> texts(JsonNode object) {
    Map<String, String> map = new TreeMap<>();
    object.forEachEntry((key, value) -> map.put(key, value.asText()));
    return map;
  }

  /** An object of strings, such as labels, as a compact map whose strings are shared. */
  public static Map<String, String> strings(JsonNode object) {
    Map<String, String> map = new HashMap<>();
    object.forEachEntry((key, value) -> map.put(key.intern(), value.asText().intern()));
    return Map.copyOf(map);
  }
}
