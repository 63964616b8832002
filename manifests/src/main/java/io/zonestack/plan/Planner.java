package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.validation.Binder;
import io.zonestack.validation.ConfigRules;
import io.zonestack.validation.Findings;
import io.zonestack.validation.SizeLimits;
import io.zonestack.validation.Syntax;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Validates a stack and fills in its defaults. All validation of a spec starts here. */
public final class Planner {
  /** A label value of 63 characters must hold a StatefulSet's name, a dash and a hash of 10. */
  private static final int LONGEST_SET_NAME = 52;

  private Planner() {}

  /** Plans a stack that came from the API server. */
  public static Planned plan(ZoneStack stack, Environment environment) {
    ZoneStackSpec spec = stack.getSpec();
    Findings findings = new Findings();
    if (spec != null && spec.config() != null && SizeLimits.tooDeep(spec.config(), findings)) {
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
    return plan(document, environment, ComponentDefinition.all());
  }

  static Planned plan(
      ObjectNode document, Environment environment, List<ComponentDefinition> definitions) {
    Findings findings = new Findings();
    if (SizeLimits.tooDeep(document.path("spec").path("config"), findings)) {
      return findings.result(null);
    }
    Binder binder = new Binder(findings);
    binder.refuseUnknown(document, List.of("apiVersion", "kind", "metadata", "spec", "status"), "");
    if (!document.path("apiVersion").asText().equals(ZoneStack.API_VERSION)) {
      findings.problem("apiVersion", "must be " + ZoneStack.API_VERSION);
    }
    if (!document.path("kind").asText().equals(ZoneStack.KIND)) {
      findings.problem("kind", "must be " + ZoneStack.KIND);
    }
    JsonNode metadata = document.path("metadata");
    binder.refuseUnknown(metadata, Binder.modelFields(ObjectMeta.class).keySet(), "metadata");
    String name = name(metadata, "name", Syntax.STACK_NAME, findings);
    String namespace = name(metadata, "namespace", Syntax.DNS_LABEL, findings);
    if (name == null) {
      findings.problem("metadata.name", "is required");
    }
    if (!document.hasNonNull("spec")) {
      findings.problem("spec", "is required");
    }
    ZoneStackSpec spec = binder.bind(document.path("spec"), ZoneStackSpec.class, "spec");
    if (spec == null) {
      return findings.result(null);
    }
    SizeLimits.checkConfigMaps(document.path("spec"), findings);
    Plan plan =
        plan(requireNonNullElse(name, ""), namespace, spec, environment, definitions, findings);
    checkNames(plan, findings);
    ConfigRules.check(plan.config(), plan.variables(), findings);
    SizeLimits.checkTemplates(document.path("spec").path("template"), findings);
    return findings.result(plan);
  }

  private static Plan plan(
      String name,
      @Nullable String namespace,
      ZoneStackSpec spec,
      Environment environment,
      List<ComponentDefinition> definitions,
      Findings findings) {
    // A missing size is already reported. Go on with the smallest, which adds no problems itself.
    ZoneStackSpec.StackSize size = requireNonNullElse(spec.size(), ZoneStackSpec.StackSize.DEMO);
    String image = unlessEmpty(spec.image());
    Syntax.IMAGE.check(image, "spec.image", findings);
    StoragePlan storage = StoragePlan.of(spec, environment.now(), findings);
    ZonePlan zones = ZonePlan.of(spec.replication(), size, findings);
    Templates templates = Binder.orEmpty(spec.template(), Templates.class);
    List<ComponentPlan> components =
        definitions.stream()
            .filter(definition -> definition.enabled(spec))
            .map(
                definition ->
                    ComponentPlan.of(definition, templates, size, zones, environment, findings))
            .toList();
    return new Plan(
        name,
        namespace,
        requireNonNullElse(image, environment.defaultImage()),
        zones,
        storage,
        RolloutPlan.of(spec.rollout(), findings),
        NetworkPlan.of(spec, findings),
        LimitsPlan.of(spec.limits(), size, findings),
        components,
        spec.config() == null || findings.has(ConfigRules.PATH) ? Trees.object() : spec.config(),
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
    String name =
        metadata.hasNonNull(field)
            ? unlessEmpty(new Binder(findings).bind(metadata.get(field), String.class, path))
            : null;
    syntax.check(name, path, findings);
    return name;
  }

  private static void checkNames(Plan plan, Findings findings) {
    String longest =
        plan.components().stream()
            .map(ComponentPlan::component)
            .filter(Component::stateful)
            .flatMap(component -> plan.workloads(component).stream())
            .map(Plan.Workload::name)
            .sorted()
            .max(Comparator.comparing(String::length))
            .orElseThrow();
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
}
