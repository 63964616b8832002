package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.ConfigMapVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.HTTPGetActionBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.zonestack.api.Keys;
import io.zonestack.plan.Plan;
import io.zonestack.plan.PodPlan;
import io.zonestack.storage.ObjectStore;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A pod's spec under construction, with Loki's container and the volumes that it mounts. */
final class LokiPod {

  static final String DATA_DIR = "/var/loki";
  static final String RUNTIME_DIR = "/etc/loki/runtime";
  private static final String CONFIG_DIR = "/etc/loki/config";
  private static final String BUILD_INFO = "/loki/api/v1/status/buildinfo";

  final PodSpecBuilder spec = new PodSpecBuilder();
  final ContainerBuilder container = new ContainerBuilder();
  private final Plan plan;
  private final ComponentDefinition definition;

  LokiPod(Plan plan, ComponentDefinition definition, String configName) {
    this.plan = plan;
    this.definition = definition;
    var security =
        new SecurityContextBuilder()
            .withAllowPrivilegeEscalation(false)
            .withReadOnlyRootFilesystem(true)
            .withCapabilities(new CapabilitiesBuilder().withDrop("ALL").build());
    container
        .withName(Keys.LOKI_CONTAINER)
        .withImage(plan.image())
        .addToArgs("-target=" + definition.component.id())
        .addToArgs("-config.file=" + CONFIG_DIR + "/" + StackObjects.CONFIG_FILE)
        .addToArgs("-config.expand-env=true")
        .withReadinessProbe(probe("/ready").withPeriodSeconds(5).withFailureThreshold(3).build())
        .withLivenessProbe(probe(BUILD_INFO).withPeriodSeconds(30).withFailureThreshold(10).build())
        .withSecurityContext(security.build())
        .withTerminationMessagePolicy("FallbackToLogsOnError");
    for (Port port : definition.traits.ports()) {
      container.addToPorts(
          new ContainerPortBuilder()
              .withName(port.id)
              .withContainerPort(port.number)
              .withProtocol("TCP")
              .build());
    }
    addFieldVariable("POD_IP", "status.podIP");
    addFieldVariable("POD_NAMESPACE", "metadata.namespace");
    if (definition.zoneAware(plan)) {
      addFieldVariable(Keys.ZONE_ENV, "metadata.annotations['" + Keys.ZONE + "']");
    }
    addReadOnly(CONFIG_DIR, configMapVolume("config", configName));
    addReadOnly(
        RUNTIME_DIR, configMapVolume("runtime-config", StackObjects.runtimeConfigName(plan)));
    addEmptyDir(mount("tmp", "/tmp"));
    if (definition.stateful()) {
      container.addToVolumeMounts(mount(Keys.DATA_VOLUME, DATA_DIR).build());
    } else {
      addEmptyDir(mount(Keys.DATA_VOLUME, DATA_DIR));
    }
  }

  /** Finishes the pod with what the object store needs, and with the spec's own settings. */
  PodSpec build() {
    if (definition.traits.usesStore()) {
      ObjectStore store = ObjectStore.of(plan.storage().type());
      container.addAllToEnv(store.env(plan));
      store.volumes(plan.storage()).forEach(this::addReadOnly);
    }
    PodPlan settings = plan.component(definition.component).pod();
    addProxyVariables(settings.envNames());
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

  /** Adds a flag, unless {@code spec.config} has the setting that the flag would override. */
  void addUnlessConfigured(String flag, String settingPointer) {
    JsonNode setting = plan.config().at(settingPointer);
    if (setting.isMissingNode() || setting.isNull()) {
      container.addToArgs(flag);
    }
  }

  /** Asks Loki whether it is ready only until it first is, and from then on whether it answers. */
  void checkReadyOnlyAtStart() {
    container
        .withStartupProbe(
            probe("/ready").withPeriodSeconds(5).withFailureThreshold(Integer.MAX_VALUE).build())
        .withReadinessProbe(probe(BUILD_INFO).withPeriodSeconds(5).withFailureThreshold(3).build());
  }

  void addEmptyDir(VolumeMountBuilder mount) {
    container.addToVolumeMounts(mount.build());
    spec.addNewVolume().withName(mount.getName()).withNewEmptyDir().endEmptyDir().endVolume();
  }

  void addReadOnly(String path, Volume volume) {
    container.addToVolumeMounts(mount(volume.getName(), path).withReadOnly(true).build());
    spec.addToVolumes(volume);
  }

  private void addFieldVariable(String name, String fieldPath) {
    var source = new EnvVarSourceBuilder().withNewFieldRef("v1", fieldPath);
    container.addToEnv(new EnvVar(name, null, source.build()));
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

  private static Volume configMapVolume(String name, String configMap) {
    var source = new ConfigMapVolumeSourceBuilder().withName(configMap);
    return new VolumeBuilder().withName(name).withConfigMap(source.build()).build();
  }

  private static ProbeBuilder probe(String path) {
    var get = new HTTPGetActionBuilder().withPath(path).withNewPort(Port.HTTP.number);
    return new ProbeBuilder().withHttpGet(get.build()).withTimeoutSeconds(5);
  }
}
