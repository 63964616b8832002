package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Validates a stack and fills in its defaults. All validation of a spec starts here. */
public final class Planner {
  /** A StatefulSet's pods carry its name and a hash of up to 10 characters in one label value. */
  private static final int LONGEST_SET_NAME = 52;

  /** A ConfigMap holds 1 MiB. */
  private static final int MAX_CONFIG_BYTES = 1_000_000;

  /** A component's template is copied into a workload for each zone, all in memory at once. */
  private static final int MAX_TEMPLATE_VALUES = 2000;

  private static final int MAX_TEMPLATE_BYTES = 256 << 10;

  private Planner() {}

  /** Plans a stack that came from the API server. */
  public static Planned plan(ZoneStack stack, Environment environment) {
    ZoneStackSpec spec = stack.getSpec();
    Findings findings = new Findings();
    if (spec != null && spec.config() != null && tooDeep(spec.config(), findings)) {
      return findings.result(null);
    }
    ObjectNode document =
        Trees.object().put("apiVersion", ZoneStack.API_VERSION).put("kind", ZoneStack.KIND);
    if (stack.getMetadata() != null) {
      document
          .putObject("metadata")
          .put("name", stack.getMetadata().getName())
          .put("namespace", stack.getMetadata().getNamespace());
    }
    document.set("spec", Trees.mapper().valueToTree(spec));
    return plan(document, environment);
  }

  /** Plans a stack as it stands in a file. */
  public static Planned plan(ObjectNode document, Environment environment) {
    Findings findings = new Findings();
    if (tooDeep(document.path("spec").path("config"), findings)) {
      return findings.result(null);
    }
    Shapes shapes = new Shapes(findings);
    shapes.refuseUnknown(document, List.of("apiVersion", "kind", "metadata", "spec", "status"), "");
    Map.of("apiVersion", ZoneStack.API_VERSION, "kind", ZoneStack.KIND).entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .filter(field -> !document.path(field.getKey()).asText().equals(field.getValue()))
        .forEach(field -> findings.problem(field.getKey(), "must be " + field.getValue()));
    JsonNode metadata = document.path("metadata");
    shapes.refuseUnknown(
        metadata,
        List.of(
            "name",
            "namespace",
            "labels",
            "annotations",
            "creationTimestamp",
            "deletionGracePeriodSeconds",
            "deletionTimestamp",
            "finalizers",
            "generateName",
            "generation",
            "managedFields",
            "ownerReferences",
            "resourceVersion",
            "selfLink",
            "uid"),
        "metadata");
    String name = name(metadata, "name", Syntax.STACK_NAME, findings);
    String namespace = name(metadata, "namespace", Syntax.DNS_LABEL, findings);
    if (name == null) {
      findings.problem("metadata.name", "is required");
    }
    if (!document.hasNonNull("spec")) {
      findings.problem("spec", "is required");
    }
    ZoneStackSpec spec =
        new Binder(findings).bind(document.path("spec"), ZoneStackSpec.class, "spec");
    if (spec == null) {
      return findings.result(null);
    }
    checkSizes(document.path("spec"), findings);
    Plan plan = plan(requireNonNullElse(name, ""), namespace, spec, environment, findings);
    checkNames(plan, findings);
    ConfigRules.check(plan.config(), plan.variables(), findings);
    checkTemplates(document.path("spec").path("template"), findings);
    return findings.result(plan);
  }

  private static Plan plan(
      String name,
      @Nullable String namespace,
      ZoneStackSpec spec,
      Environment environment,
      Findings findings) {
    // Without a size there is no plan, and the smallest one causes no problems of its own.
    ZoneStackSpec.StackSize size = requireNonNullElse(spec.size(), ZoneStackSpec.StackSize.DEMO);
    String image = unlessEmpty(spec.image());
    Syntax.IMAGE.check(image, "spec.image", findings);
    StoragePlan storage = StoragePlan.of(spec, environment.now(), findings);
    ZonePlan zones = ZonePlan.of(spec.replication(), size, findings);
    Templates templates =
        requireNonNullElse(
            spec.template(), new Templates(null, null, null, null, null, null, null));
    List<ComponentPlan> components = new ArrayList<>();
    for (Component component : Component.values()) {
      components.add(ComponentPlan.of(component, templates, size, zones, environment, findings));
    }
    return new Plan(
        name,
        namespace,
        requireNonNullElse(image, environment.defaultImage()),
        zones,
        storage,
        RolloutPlan.of(spec.rollout(), findings),
        NetworkPlan.of(spec, findings),
        LimitsPlan.of(spec.limits(), size, findings),
        List.copyOf(components),
        spec.config() == null || findings.has(ConfigRules.PATH)
            ? Trees.object()
            : spec.config().deepCopy(),
        environment,
        templateRevision(spec, environment, findings));
  }

  private static TemplateRevision templateRevision(
      ZoneStackSpec spec, Environment environment, Findings findings) {
    int number = requireNonNullElse(spec.templateRevision(), environment.defaultTemplateRevision());
    Optional<TemplateRevision> revision = TemplateRevision.of(number);
    if (revision.isEmpty()) {
      findings.problem(
          "spec.templateRevision",
          "%s %d, which this release does not know; set it to a revision from 1 to %d, or upgrade zonestack"
              .formatted(
                  spec.templateRevision() == null ? "is unset and the stack is on" : "is",
                  number,
                  TemplateRevision.latest().number()));
    }
    return revision.orElse(TemplateRevision.latest());
  }

  /** As in a LokiStack, empty text is an unset field. */
  static @Nullable String unlessEmpty(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  private static @Nullable String name(
      JsonNode metadata, String field, Syntax syntax, Findings findings) {
    String path = "metadata." + field;
    if (metadata.hasNonNull(field)) {
      new Shapes(findings).normalize(metadata.get(field), String.class, path);
    }
    String name = unlessEmpty(metadata.path(field).textValue());
    syntax.check(name, path, findings);
    return name;
  }

  private static void checkNames(Plan plan, Findings findings) {
    String longest = plan.nameOf(Component.INDEX_GATEWAY);
    for (Plan.Workload set : plan.workloads(Component.INGESTER)) {
      longest = set.name().length() > longest.length() ? set.name() : longest;
    }
    int excess = longest.length() - LONGEST_SET_NAME;
    if (excess > 0) {
      findings.problem(
          "metadata.name",
          "is too long: the StatefulSet %s may have %d characters to fit in its pods' labels;"
                  .formatted(Text.quote(longest), LONGEST_SET_NAME)
              + " shorten the name by "
              + excess);
    }
  }

  private static void checkSizes(JsonNode spec, Findings findings) {
    String message = "would not fit in a ConfigMap of 1 MiB; shorten it";
    JsonNode limits = findings.hasWithin("spec.limits") ? Trees.object() : spec.path("limits");
    if (Trees.writtenSize(limits.path("tenants"), 0) > MAX_CONFIG_BYTES) {
      findings.problem("spec.limits.tenants", message);
    }
    long config = Trees.writtenSize(spec.path("config"), 0);
    long global = Trees.writtenSize(limits.path("global"), 0);
    if (config + global > MAX_CONFIG_BYTES) {
      findings.problem(config > global ? ConfigRules.PATH : "spec.limits.global", message);
    }
  }

  private static void checkTemplates(JsonNode templates, Findings findings) {
    for (Map.Entry<String, JsonNode> template : templates.properties()) {
      String path = Text.child("spec.template", template.getKey());
      if (findings.hasWithin(path)) {
        continue;
      }
      if (Trees.count(template.getValue()) > MAX_TEMPLATE_VALUES) {
        findings.problem(
            path, "has more than " + MAX_TEMPLATE_VALUES + " values; shorten its lists and maps");
      } else if (Trees.writtenSize(template.getValue(), 0) > MAX_TEMPLATE_BYTES) {
        findings.problem(path, "is larger than 256 KiB; move long text into a ConfigMap");
      }
    }
  }

  private static boolean tooDeep(JsonNode config, Findings findings) {
    boolean deep = Trees.deeperThan(config, ConfigRules.MAX_DEPTH);
    if (deep) {
      findings.problem(
          ConfigRules.PATH,
          "nests deeper than " + ConfigRules.MAX_DEPTH + " levels; no setting of Loki does");
    }
    return deep;
  }
}
