package io.zonestack.validation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.PodPlan;
import io.zonestack.plan.Text;
import io.zonestack.storage.ObjectStore;
import java.util.HashSet;
import java.util.Set;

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

  public static void check(PodPlan pod, String path, Findings findings) {
    pod.nodeSelector()
        .forEach(
            (key, value) ->
                checkLabel(key, value, FieldNames.child(path + ".nodeSelector", key), findings));
    pod.labels()
        .forEach(
            (key, value) -> {
              String at = FieldNames.child(path + ".podLabels", key);
              if (RESERVED_LABELS.contains(key) || key.startsWith("zonestack.io/")) {
                findings.problem(
                    at, "is a label that zonestack or Kubernetes selects pods by; remove it");
              }
              checkLabel(key, value, at, findings);
            });
    for (String key : pod.annotations().keySet()) {
      String at = FieldNames.child(path + ".podAnnotations", key);
      if (isReservedAnnotation(key)) {
        findings.problem(at, "would change the pod's zone, digests or confinement; remove it");
      }
      Syntax.LABEL_KEY.check(key, at, findings);
    }
    if (pod.annotations().toString().getBytes(UTF_8).length > MAX_ANNOTATION_BYTES) {
      findings.problem(path + ".podAnnotations", "are larger than 128 KiB; shorten them");
    }
    KubernetesChecks.tolerations(pod.tolerations(), path + ".tolerations", findings);
    env(pod.env(), path + ".env", findings);
    if (pod.antiAffinity() != null) {
      KubernetesChecks.antiAffinity(pod.antiAffinity(), path + ".podAntiAffinity", findings);
    }
    Syntax.OBJECT_NAME.check(pod.priorityClassName(), path + ".priorityClassName", findings);
    if (pod.priorityClassName() != null && pod.priorityClassName().startsWith("system-")) {
      findings.problem(
          path + ".priorityClassName",
          "would let the pods preempt the cluster's own; use a class of yours");
    }
  }

  private static void checkLabel(String key, String value, String path, Findings findings) {
    Syntax.LABEL_KEY.check(key, path, findings);
    Syntax.LABEL_VALUE.check(value, path, findings);
  }

  /** Besides zonestack's own, the AppArmor and seccomp annotations would loosen confinement. */
  private static boolean isReservedAnnotation(String key) {
    return key.equals(Keys.ZONE)
        || key.equals(Keys.ZONE_LABELS)
        || key.startsWith("zonestack.io/")
        || key.contains("security.beta.kubernetes.io/")
        || key.contains("security.alpha.kubernetes.io/");
  }

  private static void env(ArrayNode env, String path, Findings findings) {
    Set<String> names = new HashSet<>();
    KubernetesChecks.each(
        env,
        path,
        (variable, at) -> {
          String name = variable.path("name").asText();
          Syntax.ENV_NAME.check(name, at + ".name", findings);
          if (RESERVED_VARIABLES.contains(name) || name.startsWith(ObjectStore.VARIABLE_PREFIX)) {
            findings.problem(at + ".name", name + " is set by zonestack; remove it");
          } else if (!names.add(name)) {
            findings.problem(at + ".name", Text.quote(name) + " is repeated; keep one");
          }
          if (variable.has("valueFrom")
              && (variable.get("valueFrom").size() != 1
                  || !variable.path("value").asText().isEmpty())) {
            findings.problem(at + ".valueFrom", "must have exactly one source, and excludes value");
          }
        });
  }
}
