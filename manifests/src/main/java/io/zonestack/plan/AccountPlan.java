package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.ServiceAccountSettings;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import io.zonestack.validation.Syntax;
import java.util.List;
import java.util.Map;

/**
 * The ServiceAccount of Loki's pods, and the Secrets with which all pods pull their images.
 *
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record AccountPlan(String name, Map<String, String> annotations, List<String> pullSecrets) {
  /** The suffix keeps a stack named "admin" from running as an existing account of that name. */
  static AccountPlan byDefault(String stack) {
    return new AccountPlan(stack + "-loki", Map.of(), List.of());
  }

  static AccountPlan of(String stack, ZoneStackSpec spec, Field field) {
    var account = Binder.orEmpty(spec.serviceAccount(), ServiceAccountSettings.class);
    String name = Planner.unlessEmpty(account.name());
    Syntax.OBJECT_NAME.check(name, field.get("serviceAccount").get("name"));
    return new AccountPlan(
        requireNonNullElse(name, byDefault(stack).name()),
        requireNonNullElse(account.annotations(), Map.of()),
        requireNonNullElse(spec.imagePullSecrets(), List.<ZoneStackSpec.PullSecret>of()).stream()
            .map(secret -> requireNonNullElse(secret.name(), ""))
            .toList());
  }
}
