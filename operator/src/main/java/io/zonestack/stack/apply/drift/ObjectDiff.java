package io.zonestack.stack.apply.drift;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.zonestack.api.Keys;
import io.zonestack.stack.transition.SettingsInForce;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The differences between two states of an object. Both come from the API server, the second from a
 * dry run, so its defaults, its spelling of quantities and its admission show on both sides.
 */
public final class ObjectDiff {
  private static final ObjectMapper YAML = new YAMLMapper();
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_-]+");
  private static final List<String> LIST_KEYS = List.of("mountPath", "name", "topologyKey");

  private final List<Difference> found = new ArrayList<>();
  private final boolean restartsAlways;

  private ObjectDiff(boolean restartsAlways) {
    this.restartsAlways = restartsAlways;
  }

  /** Compares all but the status and our own annotations. Neither argument is changed. */
  public static List<Difference> between(ObjectNode live, ObjectNode next) {
    ObjectDiff diff = new ObjectDiff(false);
    diff.compare("", content(live), content(next), false);
    return List.copyOf(diff.found);
  }

  /** The differences between two ConfigMaps that pods read at start, as paths in their files. */
  public static List<Difference> betweenConfigurations(ObjectNode before, ObjectNode after) {
    ObjectDiff diff = new ObjectDiff(true);
    diff.compare("", content(before).path("data"), content(after).path("data"), false);
    return List.copyOf(diff.found);
  }

  private static ObjectNode content(ObjectNode object) {
    ObjectNode content = object.deepCopy().without(List.of("status", "apiVersion", "kind"));
    ObjectNode metadata = content.withObjectProperty("metadata").retain("labels", "annotations");
    metadata
        .withObjectProperty("annotations")
        .remove(
            List.of(
                ManagedFields.APPLIED,
                Keys.AWAITS_CANARY,
                SettingsInForce.APPLIED_ANNOTATION,
                "kubectl.kubernetes.io/last-applied-configuration"));
    if (content.path("data") instanceof ObjectNode files) {
      files.properties().forEach(file -> file.setValue(parsed(file.getValue())));
    }
    return content;
  }

  private static JsonNode parsed(JsonNode file) {
    try {
      JsonNode tree = YAML.readTree(file.asText());
      return tree.isObject() ? tree : file;
    } catch (JsonProcessingException notYaml) {
      // A file that is not YAML was edited by hand and may hold a secret, so show only its length.
      return TextNode.valueOf("(text of " + file.asText().length() + " characters)");
    }
  }

  private void compare(String path, JsonNode before, JsonNode after, boolean secret) {
    if (before.equals(after) || (isBlank(before) && isBlank(after))) {
      return;
    }
    if (isObjectOrMissing(before) && isObjectOrMissing(after)) {
      Set<String> names = new TreeSet<>();
      before.fieldNames().forEachRemaining(names::add);
      after.fieldNames().forEachRemaining(names::add);
      for (String name : names) {
        boolean hidden =
            secret || SecretMasking.hides(before, name) || SecretMasking.hides(after, name);
        compare(field(path, name), before.path(name), after.path(name), hidden);
      }
    } else if (secret || !compareByKey(path, before, after)) {
      add(path, SecretMasking.show(before, secret), SecretMasking.show(after, secret));
    }
  }

  /** Compares lists whose items have names, item by item. Returns false for other values. */
  private boolean compareByKey(String path, JsonNode before, JsonNode after) {
    for (String key : LIST_KEYS) {
      Map<String, JsonNode> old = keyed(before, key);
      Map<String, JsonNode> next = keyed(after, key);
      if (old == null || next == null) {
        continue;
      }
      Set<String> names = new LinkedHashSet<>(old.keySet());
      names.addAll(next.keySet());
      for (String name : names) {
        JsonNode left = old.getOrDefault(name, MissingNode.getInstance());
        JsonNode right = next.getOrDefault(name, MissingNode.getInstance());
        String item = path + "[" + escaped(name) + "]";
        if (left.isMissingNode() || right.isMissingNode()) {
          add(item, SecretMasking.show(left, false), SecretMasking.show(right, false));
        } else {
          compare(item, left, right, false);
        }
      }
      List<String> oldOrder = old.keySet().stream().filter(next::containsKey).toList();
      List<String> newOrder = next.keySet().stream().filter(old::containsKey).toList();
      if (!oldOrder.equals(newOrder)) {
        add(path + " (order)", escaped(oldOrder.toString()), escaped(newOrder.toString()));
      }
      return true;
    }
    return false;
  }

  private static @Nullable Map<String, JsonNode> keyed(JsonNode list, String key) {
    if (!list.isArray() && !list.isMissingNode()) {
      return null;
    }
    Map<String, JsonNode> items = new LinkedHashMap<>();
    for (JsonNode item : list) {
      if (!item.path(key).isTextual() || items.put(item.path(key).asText(), item) != null) {
        return null;
      }
    }
    return items;
  }

  private void add(String path, @Nullable String before, @Nullable String after) {
    found.add(
        new Difference(path, before, after, restartsAlways || path.startsWith("spec.template.")));
  }

  private static String field(String path, String name) {
    if (!PLAIN.matcher(name).matches()) {
      return path + "[" + escaped(name) + "]";
    }
    return path.isEmpty() ? name : path + "." + name;
  }

  private static String escaped(String text) {
    String quoted = TextNode.valueOf(text).toString();
    return quoted.substring(1, quoted.length() - 1);
  }

  private static boolean isObjectOrMissing(JsonNode node) {
    return node.isObject() || node.isMissingNode();
  }

  private static boolean isBlank(JsonNode node) {
    return node.isMissingNode() || node.isNull() || (node.isContainerNode() && node.isEmpty());
  }
}
