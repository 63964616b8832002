package io.zonestack.validation;

import java.util.List;

/**
 * Checks the parts of a spec that are in Kubernetes' own types, for the common mistakes that the
 * API server would refuse only once half of a stack was applied.
 */
public final class KubernetesChecks {
  private KubernetesChecks() {}

  static void toleration(Field toleration) {
    Field key = toleration.get("key");
    Field operator = toleration.get("operator");
    Field value = toleration.get("value");
    Field effect = toleration.get("effect");
    oneOf(operator, "Equal", "Exists");
    oneOf(effect, "NoSchedule", "PreferNoSchedule", "NoExecute");
    boolean exists = operator.text().equals("Exists");
    if (!key.text().isEmpty()) {
      Syntax.LABEL_KEY.check(key.text(), key);
    } else if (!exists) {
      operator.problem("must be Exists where there is no key");
    }
    if (Syntax.LABEL_VALUE.check(value.text(), value) && exists && !value.text().isEmpty()) {
      value.problem("must be empty with the operator Exists");
    }
    if (toleration.get("tolerationSeconds").isSet() && !effect.text().equals("NoExecute")) {
      effect.problem("must be NoExecute with tolerationSeconds");
    }
  }

  static void antiAffinity(Field affinity) {
    for (Field term : affinity.get("requiredDuringSchedulingIgnoredDuringExecution").items()) {
      term(term);
    }
    for (Field weighted : affinity.get("preferredDuringSchedulingIgnoredDuringExecution").items()) {
      within(weighted.get("weight"), 1, 100);
      term(weighted.get("podAffinityTerm"));
    }
  }

  private static void term(Field term) {
    Syntax.LABEL_KEY.check(term.get("topologyKey").text(), term.get("topologyKey"));
    for (Field scope : List.of(term.get("namespaces"), term.get("namespaceSelector"))) {
      if (scope.isSet()) {
        scope.problem("would keep other namespaces' pods off nodes; remove it");
      }
    }
  }

  /** Checks the metrics and the behavior of an autoscaling range. */
  public static void autoscaling(Field range) {
    range.get("metrics").items().forEach(KubernetesChecks::metric);
    Field behavior = range.get("behavior");
    for (Field rules : List.of(behavior.get("scaleDown"), behavior.get("scaleUp"))) {
      within(rules.get("stabilizationWindowSeconds"), 0, 3600);
      oneOf(rules.get("selectPolicy"), "Max", "Min", "Disabled");
      for (Field policy : rules.get("policies").items()) {
        oneOf(policy.get("type"), "Pods", "Percent");
        within(policy.get("periodSeconds"), 1, 1800);
      }
    }
  }

  private static void metric(Field metric) {
    Field type = metric.get("type");
    if (type.text().isEmpty()) {
      type.problem("is required");
    } else if (oneOf(type, "Resource", "ContainerResource", "Pods", "Object", "External")) {
      String source = Character.toLowerCase(type.text().charAt(0)) + type.text().substring(1);
      Field targetType = metric.get(source).get("target").get("type");
      if (!targetType.isSet()) {
        targetType.problem("is required for a metric of type " + type.text());
      }
    }
  }

  /** A missing number counts as zero. */
  static void within(Field number, int min, int max) {
    if (number.value().asInt() < min || number.value().asInt() > max) {
      number.problem("must be from " + min + " to " + max);
    }
  }

  static boolean oneOf(Field field, String... choices) {
    String text = field.text();
    boolean known = text.isEmpty() || List.of(choices).contains(text);
    if (!known) {
      field.refuse(text, "is not supported; " + FieldNames.suggest(text, List.of(choices)));
    }
    return known;
  }
}
