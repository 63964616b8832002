package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.api.ZoneStackSpec.RuleSet;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.component.InternalTls;
import io.zonestack.component.NetworkPolicies;
import io.zonestack.component.PodExtras;
import io.zonestack.storage.ObjectStore;
import io.zonestack.validation.Binder;
import io.zonestack.validation.ConfigRules;
import io.zonestack.validation.Field;
import io.zonestack.validation.RulesChecks;
import io.zonestack.validation.SizeLimits;
import io.zonestack.validation.Syntax;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Validates a stack and fills in its defaults. All validation of a spec starts here. */
public final class Planner {
  /** A label value of 63 characters must hold a StatefulSet's name, a dash and a hash of 10. */
  private static final int LONGEST_SET_NAME = 52;

  private Planner() {}

  /** Plans a stack that came from the API server. */
  public static Planned plan(ZoneStack stack, Environment environment) {
    ZoneStackSpec spec = stack.getSpec();
    if (spec != null && spec.config() != null) {
      Field config = new Field(spec.config(), "spec.config");
      if (SizeLimits.tooDeep(config)) {
        return config.result(null);
      }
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
    Field root = new Field(document, "");
    Field field = root.get("spec");
    if (SizeLimits.tooDeep(field.get("config"))) {
      return root.result(null);
    }
    Binder.refuseUnknown(root, List.of("apiVersion", "kind", "metadata", "spec", "status"));
    mustBe(root.get("apiVersion"), ZoneStack.API_VERSION);
    mustBe(root.get("kind"), ZoneStack.KIND);
    Field metadata = root.get("metadata");
    Binder.refuseUnknown(metadata, Binder.modelFields(ObjectMeta.class).keySet());
    String name = name(metadata.get("name"), Syntax.STACK_NAME);
    String namespace = name(metadata.get("namespace"), Syntax.DNS_LABEL);
    if (name == null) {
      metadata.get("name").problem("is required");
    }
    ZoneStackSpec spec = Binder.bind(field, ZoneStackSpec.class);
    if (spec == null) {
      field.problem("is required");
      return root.result(null);
    }
    SizeLimits.checkConfigMaps(field);
    Plan plan =
        plan(requireNonNullElse(name, ""), namespace, spec, environment, definitions, field);
    checkNames(plan, metadata.get("name"));
    ConfigRules.check(field.get("config").holding(plan.config()), plan.variables());
    Field templates = field.get("template");
    templates.keys().forEach(key -> SizeLimits.checkTemplate(templates.get(key)));
    for (ComponentDefinition definition : definitions) {
      if (plan.runs(definition.component)) {
        Field template = templates.get(definition.component.field);
        definition.check(plan, field, template);
        new PodExtras(plan, definition).check(template);
      }
    }
    RulesChecks.check(field.get("rules"));
    ObjectStore.of(plan.storage().type())
        .check(plan, field.get("storage").get("secret").get("credentialMode"));
    InternalTls.check(plan, field);
    NetworkPolicies.check(plan, field.get("networkPolicies"));
    plan.missingProtections().forEach(missing -> root.warnings().add(missing.problem()));
    return root.result(plan);
  }

  private static Plan plan(
      String name,
      @Nullable String namespace,
      ZoneStackSpec spec,
      Environment environment,
      List<ComponentDefinition> definitions,
      Field field) {
    // A missing size is already reported. Go on with the smallest, which adds no problems itself.
    StackSize size = requireNonNullElse(spec.size(), StackSize.DEMO);
    String image = unlessEmpty(spec.image());
    Syntax.IMAGE.check(image, field.get("image"));
    String domain = unlessEmpty(spec.clusterDomain());
    Syntax.OBJECT_NAME.check(domain, field.get("clusterDomain"));
    StoragePlan storage = StoragePlan.of(spec, environment.now(), field);
    TemplateRevision revision =
        revision(spec.templateRevision(), environment, field.get("templateRevision"));
    ZonePlan zones = ZonePlan.of(spec.replication(), size, revision, field.get("replication"));
    Templates templates = Binder.orEmpty(spec.template(), Templates.class);
    List<ComponentPlan> components =
        definitions.stream()
            .filter(definition -> definition.enabled(spec))
            .map(enabled -> ComponentPlan.of(enabled, templates, size, zones, environment, field))
            .toList();
    return new Plan(
        name,
        namespace,
        requireNonNullElse(image, environment.defaultImage()),
        zones,
        storage,
        RolloutPlan.of(spec.rollout(), field.get("rollout")),
        NetworkPlan.of(spec, environment, field),
        LimitsPlan.of(spec.limits(), size, field.get("limits")),
        components,
        spec.config() == null || field.get("config").hasProblem() ? Trees.object() : spec.config(),
        environment,
        revision,
        GatewayPlan.of(name, spec, zones, environment, field),
        requireNonNullElse(
            Binder.orEmpty(spec.internalTLS(), ZoneStackSpec.InternalTls.class).enabled(),
            environment.defaultInternalTls()),
        Binder.orEmpty(spec.networkPolicies(), ZoneStackSpec.NetworkPolicies.class).ruleSet()
            == RuleSet.RESTRICT_INGRESS_EGRESS,
        requireNonNullElse(domain, Plan.DEFAULT_CLUSTER_DOMAIN),
        AccountPlan.of(name, spec, field),
        RulerPlan.of(name, spec, environment, field),
        MonitoringPlan.of(spec, environment, field),
        Boolean.TRUE.equals(
            Binder.orEmpty(templates.compactor(), Templates.Stateful.class).suspended()));
  }

  private static TemplateRevision revision(
      @Nullable Integer given, Environment environment, Field field) {
    int number = requireNonNullElse(given, environment.defaultTemplateRevision());
    TemplateRevision latest = TemplateRevision.latest();
    if (TemplateRevision.of(number).isEmpty()) {
      field.problem(
          "%s %d, which this release does not know; set it to a revision from 1 to %d, or upgrade zonestack"
              .formatted(
                  given == null ? "is unset and the stack is on" : "is", number, latest.number()));
    }
    return TemplateRevision.of(number).orElse(latest);
  }

  /** As in a LokiStack, empty text is an unset field. */
  static @Nullable String unlessEmpty(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  private static void mustBe(Field field, String text) {
    if (!field.text().equals(text)) {
      field.problem("must be " + text);
    }
  }

  private static @Nullable String name(Field field, Syntax syntax) {
    String name = unlessEmpty(Binder.bind(field, String.class));
    syntax.check(name, field);
    return name;
  }

  private static void checkNames(Plan plan, Field name) {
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
      name.problem(
          "is too long: the StatefulSet %s may have %d characters to fit in its pods' labels; shorten the name by %d"
              .formatted(Text.quote(longest), LONGEST_SET_NAME, excess));
    }
  }
}
