package io.zonestack.validation;

import java.util.List;

/** Checks {@code spec.rules}. */
public final class RulesChecks {
  private RulesChecks() {}

  public static void check(Field rules) {
    if (!rules.isSet() || !rules.isSound()) {
      return;
    }
    selector(rules.get("selector"));
    selector(rules.get("namespaceSelector"));
    Field tenants = rules.get("tenantNamespaces");
    for (String tenant : tenants.keys()) {
      Syntax.TENANT.check(tenant, tenants.get(tenant));
      selector(tenants.get(tenant));
    }
    if (!rules.get("enabled").value().asBoolean()) {
      return;
    }
    if (!rules.get("selector").isSet()) {
      rules.get("selector").warning("is not set, so no rule is selected; {} selects all");
    }
    if (rules.get("namespaceSelector").isSet() && tenants.keys().isEmpty()) {
      tenants.warning(
          "is empty, so the rules of other namespaces are refused; list the namespaces that may"
              + " read each tenant");
    }
  }

  private static void selector(Field selector) {
    Field labels = selector.get("matchLabels");
    for (String key : labels.keys()) {
      Syntax.LABEL_KEY.check(key, labels.get(key));
      Syntax.LABEL_VALUE.check(labels.get(key).text(), labels.get(key));
    }
    for (Field requirement : selector.get("matchExpressions").items()) {
      Syntax.LABEL_KEY.check(requirement.get("key").text(), requirement.get("key"));
      Field operator = requirement.get("operator");
      Field values = requirement.get("values");
      boolean takesValues = List.of("In", "NotIn").contains(operator.text());
      if (!takesValues && !List.of("Exists", "DoesNotExist").contains(operator.text())) {
        operator.refuse(operator.text(), "is not one of In, NotIn, Exists and DoesNotExist");
      } else if (takesValues == values.value().isEmpty()) {
        values.problem(
            (takesValues ? "must list a value for " : "must be empty for ") + operator.text());
      }
      values.items().forEach(value -> Syntax.LABEL_VALUE.check(value.text(), value));
    }
  }
}
