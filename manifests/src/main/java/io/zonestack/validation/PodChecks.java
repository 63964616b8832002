package io.zonestack.validation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonestack.api.Keys;
import io.zonestack.plan.PodPlan;
import io.zonestack.storage.ObjectStore;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Checks a component's pod settings, and refuses those that are zonestack's to set. */
public final class PodChecks {
  private static final int MAX_ANNOTATION_BYTES = 128 << 10;
  private static final Set<String> RESERVED_LABELS =
      Set.of(
          Keys.NAME,
          Keys.INSTANCE,
          Keys.COMPONENT,
          Keys.MANAGED_BY,
          Keys.ZONE_AWARE,
          Keys.GOSSIP,
          "rollout-group",
          "pod-template-hash",
          "controller-revision-hash",
          "statefulset.kubernetes.io/pod-name",
          "apps.kubernetes.io/pod-index");
  private static final Set<String> RESERVED_VARIABLES =
      Set.of(
          Keys.ZONE_ENV,
          "POD_IP",
          "POD_NAMESPACE",
          "AWS_ACCESS_KEY_ID",
          "AWS_SECRET_ACCESS_KEY",
          "GOOGLE_APPLICATION_CREDENTIALS");

  private PodChecks() {}

  /** Checks a pod's plan, and reports at the fields of the component's template. */
  public static void check(PodPlan pod, Field template) {
    pod.nodeSelector()
        .forEach((key, value) -> label(key, value, template.get("nodeSelector").get(key)));
    for (Map.Entry<String, String> label : pod.labels().entrySet()) {
      String key = label.getKey();
      Field field = template.get("podLabels").get(key);
      if (RESERVED_LABELS.contains(key) || key.startsWith("zonestack.io/")) {
        field.problem("is a label that zonestack or Kubernetes selects pods by; remove it");
      }
      label(key, label.getValue(), field);
    }
    annotations(
        pod.annotations(),
        PodChecks::isReservedAnnotation,
        "would change the pod's zone, digests or confinement; remove it",
        template.get("podAnnotations"));
    Field tolerations = template.get("tolerations").holding(pod.tolerations());
    tolerations.items().forEach(KubernetesChecks::toleration);
    env(
        template.get("env").holding(pod.env()),
        name -> RESERVED_VARIABLES.contains(name) || name.startsWith(ObjectStore.VARIABLE_PREFIX));
    if (pod.antiAffinity() != null) {
      KubernetesChecks.antiAffinity(template.get("podAntiAffinity").holding(pod.antiAffinity()));
    }
    Field priority = template.get("priorityClassName");
    if (Syntax.OBJECT_NAME.check(pod.priorityClassName(), priority)
        && priority.text().startsWith("system-")) {
      priority.problem("would let the pods preempt the cluster's own; use a class of yours");
    }
  }

  /** Checks the keys and the size of annotations, and reports {@code why} at the reserved ones. */
  public static void annotations(
      Map<String, String> annotations, Predicate<String> reserved, String why, Field field) {
    for (String key : annotations.keySet()) {
      if (reserved.test(key)) {
        field.get(key).problem(why);
      }
      Syntax.LABEL_KEY.check(key, field.get(key));
    }
    if (annotations.toString().getBytes(UTF_8).length > MAX_ANNOTATION_BYTES) {
      field.problem("are larger than 128 KiB; shorten them");
    }
  }

  private static void label(String key, String value, Field field) {
    Syntax.LABEL_KEY.check(key, field);
    Syntax.LABEL_VALUE.check(value, field);
  }

  /** Besides zonestack's own, the AppArmor and seccomp annotations would loosen confinement. */
  private static boolean isReservedAnnotation(String key) {
    return key.equals(Keys.ZONE)
        || key.equals(Keys.ZONE_LABELS)
        || key.startsWith("zonestack.io/")
        || key.contains("security.beta.kubernetes.io/")
        || key.contains("security.alpha.kubernetes.io/");
  }

  static void env(Field env, Predicate<String> reserved) {
    Set<String> names = new HashSet<>();
    for (Field variable : env.items()) {
      Field field = variable.get("name");
      String name = field.text();
      Syntax.ENV_NAME.check(name, field);
      if (reserved.test(name)) {
        field.problem(name + " is set by zonestack; remove it");
      } else if (!names.add(name)) {
        field.refuse(name, "is repeated; keep one");
      }
      Field from = variable.get("valueFrom");
      if (from.isSet() && (from.value().size() != 1 || !variable.get("value").text().isEmpty())) {
        from.problem("must have exactly one source, and excludes value");
      }
    }
  }
}
