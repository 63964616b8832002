package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.zonestack.api.Keys;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.plan.ComponentPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Field;
import io.zonestack.validation.NodeAffinities;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Adds a spec's node affinity, variable sources, volumes and sidecars to a component's pod, and
 * refuses those that clash with it.
 */
public record PodExtras(Plan plan, ComponentDefinition definition) {
  /** Changes the pod, and returns it. */
  PodSpec addTo(PodSpec pod) {
    JsonNode given = given();
    Container own = pod.getContainers().get(0);
    all(given.path("sidecars"), Container.class)
        .forEach(sidecar -> pod.getInitContainers().add(confined(sidecar, own)));
    own.getEnvFrom().addAll(all(given.path("envFrom"), EnvFromSource.class));
    own.getVolumeMounts().addAll(all(given.path("volumeMounts"), VolumeMount.class));
    pod.getVolumes().addAll(all(given.path("volumes"), Volume.class));
    // A pinned set's zone is in the nodeSelector, which a node must match besides every term here.
    if (given.has("nodeAffinity")) {
      Affinity affinity = pod.getAffinity() == null ? new Affinity() : pod.getAffinity();
      affinity.setNodeAffinity(
          Trees.mapper().convertValue(given.get("nodeAffinity"), NodeAffinity.class));
      pod.setAffinity(affinity);
    }
    return pod;
  }

  /**
   * Makes a sidecar in Kubernetes' sense, which is stopped only once the component's container has
   * exited. It gets that container's zone variable, and the mount that waits for the zone.
   */
  private static Container confined(Container given, Container own) {
    ContainerBuilder sidecar = given.edit().withRestartPolicy("Always");
    own.getEnv().stream()
        .filter(variable -> variable.getName().equals(Keys.ZONE_ENV))
        .forEach(zone -> sidecar.addToEnv(0, zone));
    zoneGate(own).forEach(sidecar::addToVolumeMounts);
    return sidecar
        .editOrNewSecurityContext()
        .withAllowPrivilegeEscalation(false)
        .withCapabilities(own.getSecurityContext().getCapabilities())
        .endSecurityContext()
        .build();
  }

  private static Stream<VolumeMount> zoneGate(Container own) {
    return own.getVolumeMounts().stream().filter(mount -> mount.getSubPathExpr() != null);
  }

  /** Checks the component's entry in {@code spec.template} against its pod. */
  public void check(Field template) {
    Field extras = template.holding(given());
    // Only a plan with no problem has a pod to compare with.
    if (extras.value().isEmpty() || !extras.problems().isEmpty()) {
      return;
    }
    PodSpec pod = definition.pod(plan, "").build();
    Container own = pod.getContainers().get(0);
    checkZones(extras.get("nodeAffinity"));
    Set<String> volumes = new HashSet<>();
    own.getVolumeMounts().forEach(mount -> volumes.add(mount.getName()));
    extras.get("volumes").items().forEach(volume -> claim(volume.get("name"), "", volumes));
    checkMounts(extras.get("volumeMounts"), own.getVolumeMounts());
    Set<String> containers = new HashSet<>(Set.of(own.getName()));
    Set<String> ports = new HashSet<>();
    for (ContainerPort port : own.getPorts()) {
      ports.addAll(List.of(port.getName(), port.getProtocol() + port.getContainerPort()));
    }
    for (Field sidecar : extras.get("sidecars").items()) {
      claim(sidecar.get("name"), "", containers);
      checkMounts(sidecar.get("volumeMounts"), zoneGate(own).toList());
      for (Field port : sidecar.get("ports").items()) {
        claim(port.get("name"), "", ports);
        claim(port.get("containerPort"), port.value().path("protocol").asText("TCP"), ports);
      }
      warnOfAutoscaling(sidecar.get("resources").get("requests"));
    }
  }

  private static void claim(Field field, String prefix, Set<String> taken) {
    if (!field.text().isEmpty() && !taken.add(prefix + field.text())) {
      field.refuse(field.text(), "is taken in this pod; use another");
    }
  }

  private static void checkMounts(Field mounts, List<VolumeMount> ours) {
    for (Field mount : mounts.items()) {
      Field path = mount.get("mountPath");
      String given = directory(path.text());
      for (VolumeMount own : ours) {
        String taken = directory(own.getMountPath());
        if (given.startsWith(taken) || taken.startsWith(given)) {
          path.refuse(
              path.text(),
              "overlaps zonestack's mount at " + own.getMountPath() + "; use another path");
        }
      }
    }
  }

  /** Most images link /var/run to /run. */
  private static String directory(String path) {
    return (path.endsWith("/") ? path : path + "/").replaceFirst("^/run/", "/var/run/");
  }

  /** Refuses an affinity that would gather the component in fewer zones than it is spread over. */
  private void checkZones(Field affinity) {
    Placement placement = definition.traits.placement();
    String pinnedKey = plan.zones().pinnedKey();
    if (placement == Placement.COPY_PER_ZONE && pinnedKey != null) {
      plan.zoneValues().stream()
          .filter(zone -> !NodeAffinities.admitsValue(affinity.value(), pinnedKey, zone))
          .forEach(
              zone ->
                  affinity.problem(
                      "admits no node of the zone "
                          + zone
                          + "; choose zones in spec.replication.zones[].values"));
    }
    List<String> keys = placement == Placement.SINGLE_POD ? List.of() : plan.topologyKeys();
    for (String key : keys) {
      // With several keys, any one of them may have a single value, as a region does.
      int needed = keys.size() == 1 ? plan.factor() : 1;
      if (!NodeAffinities.admitsValues(affinity.value(), key, needed)) {
        affinity.problem(
            "admits fewer than %d values of %s, which would undo spec.replication; admit more zones"
                .formatted(needed, key));
      }
    }
  }

  /** Kubernetes cannot work out a pod's utilization if one of its containers has no request. */
  private void warnOfAutoscaling(Field requests) {
    ComponentPlan component = plan.component(definition.component);
    if (component.autoscaled()
        && !(requests.get("cpu").isSet() && requests.get("memory").isSet())) {
      requests.warning("needs cpu and memory, or the autoscaler cannot scale by their utilization");
    }
  }

  private JsonNode given() {
    return plan.component(definition.component).pod().extras();
  }

  private static <T> List<T> all(JsonNode list, Class<T> type) {
    return list.valueStream().map(item -> Trees.mapper().convertValue(item, type)).toList();
  }
}
