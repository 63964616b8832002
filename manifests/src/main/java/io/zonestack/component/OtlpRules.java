package io.zonestack.component;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Limits;
import io.zonestack.api.Limits.Attribute;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Binder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What becomes of one tenant's OTLP attributes. Those in no list become structured metadata. */
record OtlpRules(
    List<Attribute> streamLabels,
    List<Attribute> resourceDrops,
    List<Attribute> scopeDrops,
    List<Attribute> logDrops) {
  private static final String KEY = "otlp_config";

  /** The rules of a tenant that has none of its own: those of the mode, and the global ones. */
  static OtlpRules global(Plan plan) {
    List<Attribute> ofMode =
        OpenShiftLabels.of(plan).stream().map(name -> new Attribute(name, null)).toList();
    return new OtlpRules(ofMode, List.of(), List.of(), List.of())
        .with(plan.limits().global().otlp());
  }

  /** These rules, and those of one more section of the spec. */
  OtlpRules with(Limits.@Nullable OtlpAttributes more) {
    if (more == null) {
      return this;
    }
    var labels = Binder.orEmpty(more.streamLabels(), Limits.StreamLabels.class);
    var drop = Binder.orEmpty(more.drop(), Limits.Drop.class);
    return new OtlpRules(
        both(streamLabels, labels.resourceAttributes()),
        both(resourceDrops, drop.resourceAttributes()),
        both(scopeDrops, drop.scopeAttributes()),
        both(logDrops, drop.logAttributes()));
  }

  /** The mode openshift-logging has fixed tenants, so there the rules go into their overrides. */
  static void addToGlobal(ObjectNode limits, Plan plan) {
    if (plan.limits().global().otlp() != null && !OpenShiftLabels.isLogging(plan)) {
      limits.set(KEY, global(plan).settings());
    }
  }

  /** In Loki a tenant's rules replace the global ones, so each tenant gets a copy of those. */
  static void addToOverrides(ObjectNode overrides, Plan plan) {
    OtlpRules global = global(plan);
    Map<String, OtlpRules> byTenant = new TreeMap<>();
    if (OpenShiftLabels.isLogging(plan) && !isConfigured(plan)) {
      OpenShiftLabels.TENANTS.forEach(tenant -> byTenant.put(tenant, global));
    }
    for (Map.Entry<String, Limits.Tenant> tenant : plan.limits().tenants().entrySet()) {
      if (tenant.getValue().otlp() != null) {
        byTenant.put(tenant.getKey(), global.with(tenant.getValue().otlp()));
      }
    }
    byTenant.forEach((id, rules) -> overrides.withObjectProperty(id).set(KEY, rules.settings()));
  }

  /** Whether {@code spec.config} has rules of its own. */
  static boolean isConfigured(Plan plan) {
    return plan.config().path("limits_config").hasNonNull(KEY);
  }

  /** Loki takes the first rule that matches. Drops come first, as in a LokiStack. */
  private ObjectNode settings() {
    ObjectNode settings = Trees.object();
    ObjectNode resource = settings.putObject("resource_attributes").put("ignore_defaults", true);
    add(resource, "attributes_config", "drop", resourceDrops);
    add(resource, "attributes_config", "index_label", streamLabels);
    add(settings, "scope_attributes", "drop", scopeDrops);
    add(settings, "log_attributes", "drop", logDrops);
    return settings;
  }

  /** Adds one rule for all the names, and one for each regular expression. */
  private static void add(ObjectNode parent, String list, String action, List<Attribute> all) {
    ArrayNode names = Trees.array();
    for (Attribute attribute : all) {
      if (Boolean.TRUE.equals(attribute.regex())) {
        rule(parent, list, action).put("regex", attribute.name());
      } else {
        names.add(attribute.name());
      }
    }
    if (!names.isEmpty()) {
      rule(parent, list, action).set("attributes", names);
    }
  }

  private static ObjectNode rule(ObjectNode parent, String list, String action) {
    return parent.withArrayProperty(list).addObject().put("action", action);
  }

  private static List<Attribute> both(List<Attribute> first, @Nullable List<Attribute> second) {
    return Stream.concat(first.stream(), requireNonNullElse(second, List.<Attribute>of()).stream())
        .distinct()
        .toList();
  }
}
