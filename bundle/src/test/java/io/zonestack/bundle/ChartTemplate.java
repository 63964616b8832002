package io.zonestack.bundle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.render.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of a Helm chart: YAML objects in which some fields are pipelines. Each pipeline's result
 * is written as JSON, so that a user's text stays text.
 */
final class ChartTemplate {
  private static final String HEADER = "{{- /* Written by bundle/generate. Do not edit. */}}\n";

  /** A line that holds a slot: what precedes it, and the slot's number. */
  private static final Pattern SLOT = Pattern.compile("(?m)^(.* )slot-(\\d+)$");

  /** A pipeline, and the action that makes its line optional or repeats it, or else "". */
  private record Slot(String action, String pipeline) {}

  private final List<Slot> slots = new ArrayList<>();
  private final StringBuilder text = new StringBuilder(HEADER);

  /** Sets a field to a pipeline. */
  void set(JsonNode parent, String field, String pipeline) {
    ((ObjectNode) parent).put(field, slot("", pipeline));
  }

  /** Sets a field to one of the chart's values, and leaves it out while that is empty. */
  void setIfGiven(JsonNode parent, String field, String value) {
    ((ObjectNode) parent).put(field, slot("with $.Values." + value, "."));
  }

  /** Adds one of the chart's values to a map of strings. The user's entries win. */
  void merge(JsonNode parent, String field, String value) {
    StringBuilder ours = new StringBuilder("dict");
    parent.path(field).forEachEntry((key, entry) -> ours.append(" \"" + key + "\" " + entry));
    set(parent, field, "merge ($.Values.%s | default dict | deepCopy) (%s)".formatted(value, ours));
  }

  /** Adds an item to a list for each element of {@code elements}, which is the item's dot. */
  void append(JsonNode list, String elements, String item) {
    ((ArrayNode) list).add(slot("range " + elements, item));
  }

  /** Writes an object under an action such as {@code if X} or {@code range X}, or else "". */
  void write(String action, JsonNode object) {
    // Alerts and dashboards have braces of their own, which Helm must not run.
    String yaml = Output.yaml(object).replace("{{", "{{`{{`}}").stripTrailing();
    String filled =
        SLOT.matcher(yaml)
            .replaceAll(
                line -> {
                  Slot slot = slots.get(Integer.parseInt(line.group(2)));
                  String field = line.group(1) + "{{ " + slot.pipeline() + " | toJson }}";
                  return Matcher.quoteReplacement(under(slot.action(), field));
                });
    text.append(under(action, "---\n" + filled)).append('\n');
  }

  String text() {
    return text.toString();
  }

  private String slot(String action, String pipeline) {
    slots.add(new Slot(action, pipeline));
    return "slot-" + (slots.size() - 1);
  }

  private static String under(String action, String lines) {
    return action.isEmpty() ? lines : "{{- " + action + " }}\n" + lines + "\n{{- end }}";
  }
}
