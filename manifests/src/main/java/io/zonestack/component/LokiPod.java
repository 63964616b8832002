package io.zonestack.component;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.zonestack.api.Keys;
import io.zonestack.plan.Plan;
import io.zonestack.storage.ObjectStore;
import java.util.List;

/** The pod of a component that runs Loki. */
final class LokiPod extends ComponentPod {
  static final String DATA_DIR = "/var/loki";
  static final String RUNTIME_DIR = "/etc/loki/runtime";
  private static final String CONFIG_DIR = "/etc/loki/config";
  private static final String BUILD_INFO = "/loki/api/v1/status/buildinfo";

  private final Port probed;

  LokiPod(Plan plan, ComponentDefinition definition, String configName) {
    super(plan, definition);
    spec.withServiceAccountName(plan.account().name()).withAutomountServiceAccountToken(false);
    container
        .withName(Keys.LOKI_CONTAINER)
        .withImage(plan.image())
        .addToArgs("-target=" + definition.component.id())
        .addToArgs("-config.file=" + CONFIG_DIR + "/" + StackObjects.CONFIG_FILE)
        .addToArgs("-config.expand-env=true");
    probed = plan.internalTls() ? Port.PROBES : Port.HTTP;
    addProbes(probed, "/ready", BUILD_INFO);
    addFieldVariable("POD_IP", "status.podIP");
    addFieldVariable("POD_NAMESPACE", "metadata.namespace");
    // A variable in env takes precedence, which keeps envFrom from giving any pod a zone.
    if (definition.zoneAware(plan)
        || plan.component(definition.component).pod().extras().has("envFrom")) {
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
    if (plan.internalTls()) {
      addPort(Port.PROBES);
      addReadOnly(InternalTls.DIR, InternalTls.volume(plan, definition.component));
    }
  }

  /** Adds what the object store needs before the spec's own settings, which may refer to it. */
  @Override
  PodSpec build() {
    if (definition.traits.usesStore()) {
      ObjectStore store = ObjectStore.of(plan.storage().type());
      // The spec may set the variables of a cloud's login itself, and then its value holds.
      List<String> given = plan.component(definition.component).pod().envNames();
      store.env(plan).stream()
          .filter(variable -> !given.contains(variable.getName()))
          .forEach(container::addToEnv);
      store.volumes(plan).forEach(this::addReadOnly);
    }
    return super.build();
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
    addProbes(probed, BUILD_INFO, BUILD_INFO);
    container.withStartupProbe(
        probe("/ready", probed)
            .withPeriodSeconds(5)
            .withFailureThreshold(Integer.MAX_VALUE)
            .build());
  }

  private void addFieldVariable(String name, String fieldPath) {
    var source = new EnvVarSourceBuilder().withNewFieldRef("v1", fieldPath);
    container.addToEnv(new EnvVar(name, null, source.build()));
  }
}
