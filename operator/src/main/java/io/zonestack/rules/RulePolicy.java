package io.zonestack.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.zonestack.api.Rules;
import io.zonestack.api.Tenants.Mode;
import io.zonestack.health.LabelSelectors;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Text;
import io.zonestack.validation.Field;
import io.zonestack.validation.Syntax;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides which rules a stack takes, and what each of them may read. */
final class RulePolicy {
  private static final String APPLICATION = "application";

  final Generation generation;
  private final String namespace;
  private final @Nullable String hold;
  private final @Nullable LabelSelector selector;
  private final @Nullable LabelSelector namespaceSelector;
  private final boolean openShiftLogging;

  /** The gateway's tenant ids by name. Where there are none, any tenant may be named. */
  private final Map<String, String> tenantIds = new TreeMap<>();

  private final Map<String, LabelSelector> namespacesByTenantId = new HashMap<>();

  /** {@code trusted} tells whether the administrator lets the stack select other namespaces. */
  RulePolicy(ObjectNode stack, boolean trusted) {
    generation = Generation.of(stack);
    namespace = Key.of(stack).namespace();
    JsonNode rules = stack.at("/spec/rules");
    selector = rules.path("enabled").asBoolean() ? selector(rules.path("selector")) : null;
    namespaceSelector = trusted ? selector(rules.path("namespaceSelector")) : null;
    JsonNode tenants = stack.at("/spec/tenants");
    String mode =
        tenants.isObject() ? tenants.path("mode").asText(Mode.OPENSHIFT_LOGGING.id()) : "";
    openShiftLogging = mode.equals(Mode.OPENSHIFT_LOGGING.id());
    if (openShiftLogging) {
      for (String tenant : new String[] {APPLICATION, "infrastructure", "audit"}) {
        tenantIds.put(tenant, tenant);
      }
    } else if (mode.equals(Mode.OPENSHIFT_NETWORK.id())) {
      tenantIds.put("network", "network");
    } else {
      for (JsonNode tenant : tenants.path("authentication")) {
        tenantIds.put(tenant.path("tenantName").asText(), tenant.path("tenantId").asText());
      }
    }
    rules
        .path("tenantNamespaces")
        .forEachEntry(
            (tenant, allowed) ->
                namespacesByTenantId.put(idOf(tenant), Json.as(allowed, LabelSelector.class)));
    hold = rules.path("enabled").asBoolean() ? hold(stack) : "its ruler is off";
  }

  private static @Nullable LabelSelector selector(JsonNode given) {
    return given.isObject() ? Json.as(given, LabelSelector.class) : null;
  }

  private static @Nullable String hold(ObjectNode stack) {
    if (stack.at("/spec/managementState").asText().equals("Unmanaged")) {
      return "it is Unmanaged";
    }
    return Planner.plan(stack, Environment.offline()).plan() == null ? "its spec is invalid" : null;
  }

  /** Why the rules that the stack has must stay as they are, if they must. */
  Optional<String> hold() {
    return Optional.ofNullable(hold);
  }

  boolean selects(RuleResource rule, Map<String, String> namespaceLabels) {
    return matches(selector, rule.labels())
        && (rule.namespace().equals(namespace) || matches(namespaceSelector, namespaceLabels));
  }

  /** Where a rule goes that names this tenant. Reports at the field if it may not go there. */
  Placement place(RuleResource rule, Field tenant, Map<String, String> namespaceLabels) {
    String id = idOf(tenant.text());
    Placement placement = new Placement(rule.file(), id, confines(id));
    Syntax.TENANT.check(id, tenant);
    if (!isTenant(id)) {
      tenant.refuse(
          tenant.text(),
          tenantIds.isEmpty()
              ? "is kept for the operator's checks; name another tenant"
              : "is no tenant of the stack; name one of " + String.join(", ", tenantIds.keySet()));
    } else if (!permits(placement, namespaceLabels)) {
      tenant.problem(
          "this namespace may not read the tenant %s; ask the stack's owner to select it in spec.rules.tenantNamespaces"
              .formatted(Text.quote(tenant.text())));
    }
    return placement;
  }

  /** Whether a selected rule may run there. This also judges the last good version of a bad one. */
  boolean permits(Placement placement, Map<String, String> namespaceLabels) {
    return isTenant(placement.tenant())
        && placement.confined() == confines(placement.tenant())
        && (placement.namespace().equals(namespace)
            || matches(namespacesByTenantId.get(placement.tenant()), namespaceLabels));
  }

  /** Whether alerts get the label by which OpenShift's Alertmanager routes them. */
  boolean labelsNamespace() {
    return openShiftLogging;
  }

  private String idOf(String tenant) {
    return tenantIds.getOrDefault(tenant, tenant);
  }

  private boolean isTenant(String id) {
    return !id.equals(Rules.CHECK_TENANT) && (tenantIds.isEmpty() || tenantIds.containsValue(id));
  }

  private boolean confines(String id) {
    return openShiftLogging && id.equals(APPLICATION);
  }

  private static boolean matches(@Nullable LabelSelector selector, Map<String, String> labels) {
    return selector != null && LabelSelectors.matches(selector, labels);
  }
}
