package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.ConfigMapVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HTTPGetActionBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.SecretVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.zonestack.plan.Plan;
import io.zonestack.plan.PodPlan;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A pod's spec under construction, with its one container and the volumes that it mounts. */
class ComponentPod {
  final PodSpecBuilder spec = new PodSpecBuilder();
  final ContainerBuilder container = new ContainerBuilder();
  final Plan plan;
  final ComponentDefinition definition;

  ComponentPod(Plan plan, ComponentDefinition definition) {
    this.plan = plan;
    this.definition = definition;
    var security =
        new SecurityContextBuilder()
            .withAllowPrivilegeEscalation(false)
            .withReadOnlyRootFilesystem(true)
            .withCapabilities(new CapabilitiesBuilder().withDrop("ALL").build());
    container
        .withSecurityContext(security.build())
        .withTerminationMessagePolicy("FallbackToLogsOnError");
    definition.traits.ports().forEach(this::addPort);
  }

  /** Finishes the pod with the spec's own settings. */
  PodSpec build() {
    PodPlan settings = plan.component(definition.component).pod();
    if (definition.component.runsLoki()) {
      addProxyVariables(settings.envNames());
    }
    for (JsonNode variable : settings.env()) {
      container.addNewEnv().withAdditionalProperties(verbatim(variable)).endEnv();
    }
    if (!settings.resources().isEmpty()) {
      var resources = verbatim(settings.resources());
      container.withNewResources().withAdditionalProperties(resources).endResources();
    }
    return spec.withContainers(container.build()).build();
  }

  /**
   * The fields of a user's tree, to be a model object's additional properties. They are written out
   * as they stand, whereas binding them to the model could reorder or drop some.
   */
  static Map<String, Object> verbatim(JsonNode tree) {
    Map<String, Object> fields = new LinkedHashMap<>();
    tree.forEachEntry(fields::put);
    return fields;
  }

  static VolumeMountBuilder mount(String volume, String path) {
    return new VolumeMountBuilder().withName(volume).withMountPath(path);
  }

  static Volume configMapVolume(String name, String configMap) {
    var source = new ConfigMapVolumeSourceBuilder().withName(configMap);
    return new VolumeBuilder().withName(name).withConfigMap(source.build()).build();
  }

  static Volume secretVolume(String name, String secret) {
    var source = new SecretVolumeSourceBuilder().withSecretName(secret);
    return new VolumeBuilder().withName(name).withSecret(source.build()).build();
  }

  static ProbeBuilder probe(String path, Port port) {
    var get = new HTTPGetActionBuilder().withPath(path).withNewPort(port.number);
    return new ProbeBuilder().withHttpGet(get.build()).withTimeoutSeconds(5);
  }

  /** Sets the paths that tell whether the pod is ready, and whether it is alive. */
  final void addProbes(Port port, String ready, String alive) {
    container
        .withReadinessProbe(probe(ready, port).withPeriodSeconds(5).withFailureThreshold(3).build())
        .withLivenessProbe(
            probe(alive, port).withPeriodSeconds(30).withFailureThreshold(10).build());
  }

  final void addPort(Port port) {
    container.addToPorts(
        new ContainerPortBuilder()
            .withName(port.id)
            .withContainerPort(port.number)
            .withProtocol("TCP")
            .build());
  }

  final void addEmptyDir(VolumeMountBuilder mount) {
    container.addToVolumeMounts(mount.build());
    spec.addNewVolume().withName(mount.getName()).withNewEmptyDir().endEmptyDir().endVolume();
  }

  final void addReadOnly(String path, Volume volume) {
    container.addToVolumeMounts(mount(volume.getName(), path).withReadOnly(true).build());
    spec.addToVolumes(volume);
  }

  /**
   * Sets each proxy variable in upper and lower case, unless the component's env has either one.
   * Dollar signs are doubled because the kubelet would expand $(NAME).
   */
  private void addProxyVariables(List<String> ownNames) {
    for (Map.Entry<String, String> proxy : plan.network().proxyEnv().entrySet()) {
      List<String> names = List.of(proxy.getKey(), proxy.getKey().toLowerCase(Locale.ROOT));
      String value = proxy.getValue().replace("$", "$$");
      if (Collections.disjoint(names, ownNames)) {
        names.forEach(name -> container.addToEnv(new EnvVar(name, value, null)));
      }
    }
  }
}
