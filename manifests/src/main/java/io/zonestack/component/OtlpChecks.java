package io.zonestack.component;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Limits;
import io.zonestack.api.Limits.Attribute;
import io.zonestack.api.Tenants;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Text;
import io.zonestack.validation.Field;
import io.zonestack.validation.StreamSelectors;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks {@code spec.limits.*.otlp}. What the Loki operator refuses is a problem here too. The same
 * mistake in a mode that it does not check is a warning, so that such a stack can still move.
 */
record OtlpChecks(Plan plan, Field spec) {
  private static final int MAX_CONFIG_MAP_BYTES = 1_000_000;

  private static final String NO_LABEL =
      "names no stream label, and Loki's own no longer apply; add one to streamLabels.resourceAttributes";

  static void check(Plan plan, Field spec) {
    Field limits = spec.get("limits");
    if (!limits.isSound()) {
      return;
    }
    var checks = new OtlpChecks(plan, spec);
    Map<String, Limits.Tenant> tenants = plan.limits().tenants();
    List<String> withRules =
        tenants.keySet().stream().filter(id -> checks.ownRules(id).isSet()).toList();
    Field global = limits.get("global").get("otlp");
    if ((!global.isSet() && withRules.isEmpty()) || !checks.fits(global, withRules.size())) {
      return;
    }
    OtlpRules inherited = OtlpRules.global(plan);
    if (global.isSet()) {
      checks.section(global, inherited);
      checks.globalLabels(global, inherited);
    }
    tenants.forEach(
        (id, tenant) -> {
          if (tenant.otlp() != null) {
            OtlpRules rules = inherited.with(tenant.otlp());
            checks.section(checks.ownRules(id), rules);
            if (rules.streamLabels().isEmpty()) {
              report(checks.ownRules(id), checks.declared().anyMatch(id::equals), NO_LABEL);
            }
          }
        });
  }

  private Field ownRules(String tenant) {
    return spec.get("limits").get("tenants").get(tenant).get("otlp");
  }

  /** Estimates the copies first, since writing out too many would exhaust the memory. */
  private boolean fits(Field global, int copies) {
    boolean fits =
        (long) copies * global.value().toString().length() <= MAX_CONFIG_MAP_BYTES
            && (!spec.isSound()
                || LokiLimits.overrides(plan).getBytes(UTF_8).length <= MAX_CONFIG_MAP_BYTES);
    if (!fits) {
      spec.get("limits")
          .problem(
              "would not fit in a ConfigMap of 1 MiB, as each tenant with otlp gets a copy of the global otlp; shorten them");
    }
    return fits;
  }

  private void globalLabels(Field global, OtlpRules rules) {
    boolean eachHasItsOwn =
        declared().findAny().isPresent() && declared().allMatch(id -> ownRules(id).isSet());
    if (rules.streamLabels().isEmpty() && !eachHasItsOwn) {
      boolean noTenantLimits = plan.limits().tenants().isEmpty();
      report(global, isStrict() && (noTenantLimits || declared().findAny().isPresent()), NO_LABEL);
    }
  }

  /** Checks one {@code otlp} field, which comes to these rules together with what it inherits. */
  private void section(Field otlp, OtlpRules rules) {
    if (OtlpRules.isConfigured(plan)) {
      otlp.problem("excludes limits_config.otlp_config in spec.config; remove one of them");
    }
    otlp.get("streamLabels").get("resourceAttributes").items().forEach(OtlpChecks::matcher);
    otlp.get("drop").get("scopeAttributes").items().forEach(OtlpChecks::matcher);
    otlp.get("drop").get("logAttributes").items().forEach(OtlpChecks::matcher);
    Set<String> labels =
        rules.streamLabels().stream()
            .filter(label -> !Boolean.TRUE.equals(label.regex()))
            .map(Attribute::name)
            .collect(Collectors.toSet());
    List<String> ofMode = OpenShiftLabels.of(plan);
    for (Field drop : otlp.get("drop").get("resourceAttributes").items()) {
      Field name = drop.get("name");
      Predicate<String> drops = matcher(drop);
      if (drop.get("regex").value().asBoolean()) {
        ofMode.stream()
            .filter(drops)
            .findFirst()
            .ifPresent(
                label ->
                    name.warning(
                        "also drops %s, a stream label of the mode openshift-logging; narrow it"
                            .formatted(label)));
      } else if (labels.contains(name.text())) {
        report(
            name,
            isStrict() || ofMode.contains(name.text()),
            Text.quote(name.text()) + " is a stream label too; do not drop it");
      }
    }
  }

  /** Checks an attribute's entry, and returns the test of which names it covers. */
  private static Predicate<String> matcher(Field attribute) {
    Field name = attribute.get("name");
    if (name.text().isEmpty()) {
      name.problem("is empty; name an attribute, such as k8s.pod.name");
    }
    return attribute.get("regex").value().asBoolean()
        ? StreamSelectors.regex(name.text(), name).orElse(any -> false)
        : name.text()::equals;
  }

  /** Whether the Loki operator makes all of its checks in the stack's mode. */
  private boolean isStrict() {
    GatewayPlan gateway = plan.gateway();
    return gateway != null && !gateway.reviewsTokens();
  }

  /** The tenants that the gateway lists, each by the key that it has, or lacks, in the limits. */
  private Stream<String> declared() {
    GatewayPlan gateway = plan.gateway();
    if (gateway == null || gateway.tenants().authentication() == null) {
      return Stream.empty();
    }
    return gateway.tenants().authentication().stream().map(this::keyOf);
  }

  /** Loki looks limits up by the id, and the Loki operator checks them by the name. */
  private String keyOf(Tenants.Authentication tenant) {
    String id = requireNonNullElse(tenant.tenantId(), "");
    return ownRules(id).isSet() ? id : requireNonNullElse(tenant.tenantName(), id);
  }

  private static void report(Field field, boolean refuse, String message) {
    if (refuse) {
      field.problem(message);
    } else {
      field.warning(message);
    }
  }
}
