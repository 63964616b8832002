package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.ServiceAccountSettings;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import io.zonestack.validation.PodChecks;
import io.zonestack.validation.Syntax;
import java.util.ArrayList;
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

  /** Whether the spec leaves the account's name to the stack, so that it is never another's. */
  public boolean hasDefaultName(String stack) {
    return name.equals(byDefault(stack).name());
  }

  static AccountPlan of(String stack, ZoneStackSpec spec, Field field) {
    var account = Binder.orEmpty(spec.serviceAccount(), ServiceAccountSettings.class);
    String name = Planner.unlessEmpty(account.name());
    if (name != null) {
      checkName(stack, name, field.get("serviceAccount").get("name"));
    }
    Map<String, String> annotations = requireNonNullElse(account.annotations(), Map.of());
    PodChecks.annotations(
        annotations,
        key ->
            key.startsWith("zonestack.io/") && !key.equals(ServiceAccountSettings.ALLOWED_STACKS),
        "is set by zonestack; remove it",
        field.get("serviceAccount").get("annotations"));
    return new AccountPlan(
        requireNonNullElse(name, byDefault(stack).name()),
        annotations,
        pullSecrets(
            requireNonNullElse(spec.imagePullSecrets(), List.of()), field.get("imagePullSecrets")));
  }

  private static void checkName(String stack, String name, Field field) {
    Syntax.OBJECT_NAME.check(name, field);
    if (name.equals("default")) {
      field.refuse(name, "is the account of every pod that names none; use another name");
    } else if (name.endsWith(GatewayPlan.nameIn(""))) {
      field.refuse(
          name, "is the name of a gateway's account, which may review tokens; use another name");
    } else if (name.equals(stack + "-" + Component.RULER.id())) {
      field.refuse(name, "is the name of the ruler's own account; use another name");
    }
  }

  private static List<String> pullSecrets(List<ZoneStackSpec.PullSecret> given, Field field) {
    List<String> names = new ArrayList<>();
    for (ZoneStackSpec.PullSecret secret : given) {
      Field entry = field.get(names.size()).get("name");
      String name = requireNonNullElse(secret.name(), "");
      if (Syntax.OBJECT_NAME.check(name, entry) && names.contains(name)) {
        entry.refuse(name, "is repeated; keep one");
      }
      names.add(name);
    }
    return List.copyOf(names);
  }
}
