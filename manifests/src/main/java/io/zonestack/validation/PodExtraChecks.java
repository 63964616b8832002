package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.zonestack.api.Keys;
import io.zonestack.plan.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads the parts of a component's template that have no schema in the CRD, and checks each by
 * itself. Whether they clash with the component's own pod is checked once that is known.
 */
public final class PodExtraChecks {
  private static final Map<String, Class<?>> TYPES =
      new TreeMap<>(
          Map.of(
              "nodeAffinity", NodeAffinity.class,
              "envFrom", EnvFromSource[].class,
              "volumes", Volume[].class,
              "volumeMounts", VolumeMount[].class,
              "sidecars", Container[].class));

  /** The others reach into the node, or tie the pod to a zone as only its own claim may. */
  private static final List<String> VOLUME_TYPES =
      List.of("configMap", "secret", "projected", "downwardAPI", "emptyDir", "csi");

  /** The settings of a sidecar's securityContext that may be stated, but with no other value. */
  private static final Map<String, String> CONFINEMENT =
      Map.of(
          "allowPrivilegeEscalation", "false",
          "privileged", "false",
          "runAsNonRoot", "true",
          "capabilities", "{\"drop\":[\"ALL\"]}",
          "seccompProfile", "{\"type\":\"RuntimeDefault\"}");

  private PodExtraChecks() {}

  /** Returns the canonical tree of each such field that is set and not empty. */
  public static ObjectNode read(Field template) {
    ObjectNode tree = Trees.object();
    TYPES.forEach(
        (name, type) -> tree.set(name, Binder.canonical(template.get(name), type).value()));
    tree.removeIf(JsonNode::isEmpty);
    Field extras = template.holding(tree);
    NodeAffinities.check(extras.get("nodeAffinity"));
    envFrom(extras.get("envFrom"));
    Set<String> volumes = names(extras.get("volumes"));
    extras.get("volumes").items().forEach(PodExtraChecks::volume);
    mounts(extras.get("volumeMounts"), volumes);
    names(extras.get("sidecars"));
    extras.get("sidecars").items().forEach(sidecar -> sidecar(sidecar, volumes));
    return tree;
  }

  private static Set<String> names(Field list) {
    Set<String> names = new HashSet<>();
    for (Field item : list.items()) {
      Field name = item.get("name");
      if (Syntax.DNS_LABEL.check(name.text(), name) && !names.add(name.text())) {
        name.refuse(name.text(), "is repeated; keep one");
      }
    }
    return names;
  }

  private static void envFrom(Field sources) {
    for (Field source : sources.items()) {
      List<String> kinds = source.keys().stream().filter(key -> !key.equals("prefix")).toList();
      if (kinds.size() == 1) {
        Field name = source.get(kinds.get(0)).get("name");
        Syntax.OBJECT_NAME.check(name.text(), name);
      } else {
        source.problem("must have exactly one of configMapRef and secretRef");
      }
      if (!source.get("prefix").text().isEmpty()) {
        Syntax.ENV_NAME.check(source.get("prefix").text(), source.get("prefix"));
      }
    }
  }

  private static void volume(Field volume) {
    List<String> types = volume.keys().stream().filter(key -> !key.equals("name")).toList();
    String choices = String.join(", ", VOLUME_TYPES);
    if (types.size() != 1) {
      volume.problem("must have exactly one of " + choices);
    } else if (!VOLUME_TYPES.contains(types.get(0))) {
      volume.get(types.get(0)).problem("is not supported; use one of " + choices);
    }
  }

  private static void mounts(Field mounts, Set<String> volumes) {
    Set<String> paths = new HashSet<>();
    for (Field mount : mounts.items()) {
      Field name = mount.get("name");
      if (!volumes.contains(name.text())) {
        name.refuse(name.text(), "is not among the component's volumes; add it there");
      }
      Field path = mount.get("mountPath");
      if (Syntax.PATH.check(path.text(), path) && !paths.add(path.text())) {
        path.refuse(path.text(), "is repeated; keep one");
      }
    }
  }

  private static void sidecar(Field sidecar, Set<String> volumes) {
    Syntax.IMAGE.check(sidecar.get("image").text(), sidecar.get("image"));
    KubernetesChecks.oneOf(sidecar.get("restartPolicy"), "Always");
    KubernetesChecks.oneOf(sidecar.get("imagePullPolicy"), "Always", "IfNotPresent", "Never");
    PodChecks.env(sidecar.get("env"), Keys.ZONE_ENV::equals);
    envFrom(sidecar.get("envFrom"));
    mounts(sidecar.get("volumeMounts"), volumes);
    Field preStop = sidecar.get("lifecycle").get("preStop");
    if (preStop.isSet()) {
      preStop.problem(
          "could keep the pod from stopping, and a sidecar outlives the component anyway; remove it");
    }
    for (Field handler :
        List.of(
            sidecar.get("startupProbe"),
            sidecar.get("readinessProbe"),
            sidecar.get("livenessProbe"),
            sidecar.get("lifecycle").get("postStart"))) {
      for (Field action : List.of(handler.get("httpGet"), handler.get("tcpSocket"))) {
        if (action.get("host").isSet()) {
          action.get("host").problem("would have the node call another address; remove it");
        }
      }
    }
    for (Field port : sidecar.get("ports").items()) {
      KubernetesChecks.within(port.get("containerPort"), 1, 65535);
      KubernetesChecks.oneOf(port.get("protocol"), "TCP", "UDP", "SCTP");
      if (port.get("hostPort").isSet()) {
        port.get("hostPort").problem("would open a port on the node; remove it");
      }
    }
    Field security = sidecar.get("securityContext");
    for (String key : security.keys()) {
      JsonNode value = security.get(key).value();
      boolean confined =
          switch (key) {
            case "readOnlyRootFilesystem" -> true;
            case "runAsUser", "runAsGroup" -> value.asLong() > 0;
            default -> value.toString().equals(CONFINEMENT.get(key));
          };
      if (!confined) {
        security.get(key).problem("would loosen the pod's confinement; remove it");
      }
    }
  }
}
