package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.validation.ConfigRules;
import io.zonestack.validation.Field;
import io.zonestack.validation.FieldNames;
import io.zonestack.validation.NodeAffinities;
import io.zonestack.validation.PodChecks;
import io.zonestack.validation.PodExtraChecks;
import io.zonestack.validation.Quantities;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a spec says of a component's pods. The trees are checked and canonical. Their accessors
 * return copies, so that no caller can change the plan through them.
 *
 * @param extras those of nodeAffinity, envFrom, volumes, volumeMounts and sidecars that are set
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record PodPlan(
    ObjectNode resources,
    Map<String, String> nodeSelector,
    ArrayNode tolerations,
    @Nullable ObjectNode antiAffinity,
    ArrayNode env,
    Map<String, String> labels,
    Map<String, String> annotations,
    @Nullable String priorityClassName,
    @Nullable Integer graceSeconds,
    ObjectNode extras) {
  /** The constructor of 0.1.0. */
  public PodPlan(
      ObjectNode resources,
      Map<String, String> nodeSelector,
      ArrayNode tolerations,
      @Nullable ObjectNode antiAffinity,
      ArrayNode env,
      Map<String, String> labels,
      Map<String, String> annotations,
      @Nullable String priorityClassName) {
    this(
        resources,
        nodeSelector,
        tolerations,
        antiAffinity,
        env,
        labels,
        annotations,
        priorityClassName,
        null,
        Trees.object());
  }

  @Override
  public ObjectNode extras() {
    return extras.deepCopy();
  }

  @Override
  public ObjectNode resources() {
    return resources.deepCopy();
  }

  @Override
  public ArrayNode tolerations() {
    return tolerations.deepCopy();
  }

  @Override
  public @Nullable ObjectNode antiAffinity() {
    return antiAffinity == null ? null : antiAffinity.deepCopy();
  }

  @Override
  public ArrayNode env() {
    return env.deepCopy();
  }

  /** The names of the variables in {@link #env}. */
  public List<String> envNames() {
    return env.valueStream().map(variable -> variable.path("name").asText()).toList();
  }

  /** The variables that the pod may have, of those that a configuration refers to and its own. */
  public List<String> variablesFor(JsonNode config) {
    List<String> prefixes =
        extras.path("envFrom").valueStream().map(from -> from.path("prefix").asText()).toList();
    Stream<String> fromSources =
        ConfigRules.VARIABLE
            .matcher(prefixes.isEmpty() ? "" : config.toString())
            .results()
            .map(reference -> reference.group(1))
            .filter(name -> prefixes.stream().anyMatch(name::startsWith));
    return Stream.concat(envNames().stream(), fromSources).toList();
  }

  /** Whether the node selector and the node affinity let the pods run on a node. */
  public boolean mayRunOn(String node, Map<String, String> nodeLabels) {
    return nodeLabels.entrySet().containsAll(nodeSelector.entrySet())
        && NodeAffinities.admits(extras.path("nodeAffinity"), node, nodeLabels);
  }

  /** The bytes of memory that each pod requests, or zero. */
  public long memoryRequest() {
    String limit = resources.path("limits").path("memory").asText("0");
    return Quantities.value(resources.path("requests").path("memory").asText(limit)).longValue();
  }

  static PodPlan of(
      ComponentTemplate template,
      Map<String, String> requests,
      boolean requestsAsLimits,
      Field field) {
    ObjectNode given = requireNonNullElse(template.resources(), Trees.object());
    PodPlan pod =
        new PodPlan(
            resources(field.get("resources").holding(given), requests, requestsAsLimits),
            requireNonNullElse(template.nodeSelector(), Map.of()),
            requireNonNullElse(template.tolerations(), Trees.array()),
            template.podAntiAffinity(),
            requireNonNullElse(template.env(), Trees.array()),
            requireNonNullElse(template.podLabels(), Map.of()),
            requireNonNullElse(template.podAnnotations(), Map.of()),
            Planner.unlessEmpty(template.priorityClassName()),
            template.terminationGracePeriodSeconds(),
            extras(field, requestsAsLimits));
    PodChecks.check(pod, field);
    return pod;
  }

  private static ObjectNode extras(Field template, boolean requestsAsLimits) {
    ObjectNode extras = PodExtraChecks.read(template);
    for (Field sidecar : template.holding(extras).get("sidecars").items()) {
      ((ObjectNode) sidecar.value())
          .set("resources", resources(sidecar.get("resources"), Map.of(), requestsAsLimits));
    }
    return extras;
  }

  private static ObjectNode resources(
      Field given, Map<String, String> preset, boolean requestsAsLimits) {
    if (given.get("claims").isSet()) {
      given.get("claims").problem("is not supported; remove it");
    }
    Map<String, String> requests = new TreeMap<>(preset);
    requests.putAll(amounts(given.get("requests")));
    Map<String, String> limits = amounts(given.get("limits"));
    limits.forEach(
        (name, limit) -> {
          String request = requests.getOrDefault(name, "0");
          if (Quantities.value(request).compareTo(Quantities.value(limit)) > 0) {
            Field own = given.get("requests").get(name);
            if (own.isSet()) {
              own.problem(
                  request + " is above the limit of " + limit + "; lower it or raise the limit");
            }
            // A request that only comes from the size is lowered to the spec's limit.
            requests.put(name, limit);
          }
        });
    if (requestsAsLimits) {
      requests.forEach(limits::putIfAbsent);
    }
    ObjectNode resources = Trees.object();
    if (!limits.isEmpty()) {
      resources.set("limits", Trees.of(limits));
    }
    if (!requests.isEmpty()) {
      resources.set("requests", Trees.of(requests));
    }
    return resources;
  }

  private static Map<String, String> amounts(Field given) {
    List<String> standard = List.of("cpu", "memory", "ephemeral-storage");
    Map<String, String> amounts = new TreeMap<>();
    for (String name : given.keys()) {
      if (!standard.contains(name) && !name.contains("/") && !name.startsWith("hugepages-")) {
        given.get(name).problem("unknown resource; " + FieldNames.suggest(name, standard));
      }
      amounts.put(name, given.get(name).text());
    }
    return amounts;
  }
}
