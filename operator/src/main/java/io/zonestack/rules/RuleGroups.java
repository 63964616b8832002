package io.zonestack.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.logql.BadQueryException;
import io.zonestack.logql.Query;
import io.zonestack.validation.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a resource's spec into Loki's rule groups, and reports what is wrong with its structure.
 * Label names, queries and templates are left for Loki to check.
 */
final class RuleGroups {
  private static final int MAX_BYTES = 256 << 10;
  private static final int MAX_GROUPS = 100;
  private static final int MAX_RULES = 500;

  /** Loki parses each label and annotation as a template, which takes it about 0.4 ms. */
  private static final int MAX_TEMPLATES = 5000;

  /** A group's name, in base64, is one segment of a key in the object store. */
  private static final int MAX_NAME_BYTES = 180;

  /** Loki would store a group with such a name, but never delete it. */
  private static final Pattern PATH_LIKE = Pattern.compile("(?s)/.*|(.*/)?\\.\\.?(/.*)?");

  private static final Pattern DURATION =
      Pattern.compile(
          "0|(?=.)(?:(\\d{1,2})y)?(?:(\\d{1,3})w)?(?:(\\d{1,4})d)?(?:(\\d{1,5})h)?(?:(\\d{1,7})m)?(?:(\\d{1,9})s)?(?:(\\d{1,12})ms)?");

  private static final long[] UNIT_MILLIS = {
    31_536_000_000L, 604_800_000, 86_400_000, 3_600_000, 60_000, 1000, 1
  };

  private RuleGroups() {}

  /** Refuses a spec past the limits. One that was too large to read at all is no mapping. */
  static void checkSize(Field spec) {
    Field groups = spec.get("groups");
    if (!spec.value().isObject() || spec.value().toString().getBytes(UTF_8).length > MAX_BYTES) {
      spec.problem("is larger than 256 KiB; split it into several resources");
    } else if (groups.value().size() > MAX_GROUPS) {
      groups.problem("has more than " + MAX_GROUPS + " groups; split it into several resources");
    } else if (count(groups, "rules") > MAX_RULES) {
      groups.problem("has more than " + MAX_RULES + " rules; split it into several resources");
    } else if (count(groups, "labels") + count(groups, "annotations") > MAX_TEMPLATES) {
      groups.problem(
          "has more than "
              + MAX_TEMPLATES
              + " labels and annotations; split it into several resources");
    }
  }

  private static int count(Field groups, String name) {
    return groups.value().findValues(name).stream().mapToInt(JsonNode::size).sum();
  }

  /**
   * Returns the groups in the form of {@link #normalized}. They are of use only if the field has no
   * problem afterwards.
   *
   * @param nameField "alert" or "record"
   */
  static List<ObjectNode> of(
      Field spec, String nameField, Placement placement, boolean labelsNamespace) {
    Field groups = spec.get("groups");
    List<ObjectNode> result = new ArrayList<>();
    if (groups.hasProblem()) {
      return result;
    }
    Set<String> names = new HashSet<>();
    for (Field group : groups.items()) {
      checkGroup(group, names);
      ObjectNode built = normalized(group.value());
      for (int i = 0; i < built.get("rules").size(); i++) {
        Field given = group.get("rules").get(i);
        ObjectNode rule = (ObjectNode) built.get("rules").get(i);
        checkRule(given, nameField);
        ObjectNode labels = rule.withObjectProperty("labels");
        labels.put("tenantId", spec.get("tenantID").text());
        if (labelsNamespace) {
          labels.put("namespace", placement.namespace());
        }
        if (placement.confined()) {
          Confinement.apply(rule, placement.namespace(), given.get("expr"));
        }
      }
      result.add(built);
    }
    return result;
  }

  /** A group without what is empty or zero, and with one spelling of each duration. */
  static ObjectNode normalized(JsonNode given) {
    ObjectNode group = Json.object().put("name", given.path("name").asText());
    copyDuration(given, "interval", group);
    if (given.path("limit").asInt() != 0) {
      group.put("limit", given.path("limit").asInt());
    }
    ArrayNode rules = group.putArray("rules");
    for (JsonNode each : given.path("rules")) {
      ObjectNode rule = rules.addObject();
      for (String field : List.of("alert", "record", "expr")) {
        if (!each.path(field).asText().isBlank()) {
          rule.put(field, each.path(field).asText().strip());
        }
      }
      copyDuration(each, "for", rule);
      for (String field : List.of("labels", "annotations")) {
        each.path(field)
            .forEachEntry((key, value) -> rule.withObjectProperty(field).put(key, value.asText()));
      }
    }
    return group;
  }

  private static void checkGroup(Field group, Set<String> names) {
    Field name = group.get("name");
    if (name.text().isBlank()) {
      name.problem("is empty; give the group a name");
    } else if (name.text().getBytes(UTF_8).length > MAX_NAME_BYTES) {
      name.problem("is longer than " + MAX_NAME_BYTES + " bytes; shorten it");
    } else if (PATH_LIKE.matcher(name.text()).matches()) {
      name.refuse(name.text(), "reads as a path; remove the leading / and any . or .. segment");
    } else if (!names.add(name.text())) {
      name.refuse(name.text(), "is repeated; give each group its own name");
    }
    long interval = duration(group.get("interval"));
    if (interval > 0 && interval < 1000) {
      group.get("interval").problem("is under a second; raise it");
    }
    if (group.get("limit").value().asInt() < 0) {
      group.get("limit").problem("is negative; use 0 for no limit");
    }
  }

  private static void checkRule(Field rule, String nameField) {
    for (String field : List.of(nameField, "expr")) {
      if (rule.get(field).text().isBlank()) {
        rule.get(field).problem("is required");
      }
    }
    duration(rule.get("for"));
    if (isLogQuery(rule.get("expr").text())) {
      rule.get("expr")
          .problem("returns lines, not numbers; wrap it, as in count_over_time({...} [5m])");
    }
  }

  /** Loki would store a log query, and fail each time that it evaluates it. */
  private static boolean isLogQuery(String expr) {
    try {
      return new Query(expr).returnsLines();
    } catch (BadQueryException e) {
      // Loki's parser will say better what is wrong.
      return false;
    }
  }

  private static long duration(Field field) {
    OptionalLong millis = millis(field.text());
    if (millis.isEmpty() && !field.text().isEmpty()) {
      field.refuse(field.text(), "is not a duration; write it like 5m or 1h30m");
    }
    return millis.orElse(0);
  }

  private static void copyDuration(JsonNode from, String field, ObjectNode to) {
    long millis = millis(from.path(field).asText()).orElse(0);
    if (millis > 0) {
      to.put(field, millis + "ms");
    }
  }

  /** Reads a duration as Prometheus does: whole numbers, with the units in falling order. */
  private static OptionalLong millis(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      return OptionalLong.empty();
    }
    long total = 0;
    for (int unit = 0; unit < UNIT_MILLIS.length; unit++) {
      String count = parts.group(unit + 1);
      total += count == null ? 0 : Long.parseLong(count) * UNIT_MILLIS[unit];
    }
    return OptionalLong.of(total);
  }
}
