package io.zonestack.component;

import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.ProjectedVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import io.zonestack.plan.Component;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Source;
import java.util.Map;
import java.util.TreeMap;

/** The gateway's pod. No mount has a subPath, so the kubelet updates every file in place. */
final class GatewayPod extends ComponentPod {
  static final String TENANTS_DIR = "/etc/gateway/tenants";
  static final String TLS_DIR = "/etc/gateway/tls";
  private static final String CONFIG_DIR = "/etc/gateway/config";

  GatewayPod(Plan plan, Gateway definition) {
    super(plan, definition);
    GatewayPlan gateway = Gateway.in(plan);
    spec.withServiceAccountName(gateway.name())
        .withAutomountServiceAccountToken(gateway.reviewsTokens());
    container
        .withName(Component.GATEWAY.id())
        .withImage(gateway.image())
        .withCommand(
            "java", "@/app/gateway/jvm.options", "-jar", "/app/gateway/zonestack-gateway.jar")
        .withArgs("--config", CONFIG_DIR + "/" + GatewayConfig.FILE);
    addProbes(Port.GATEWAY_METRICS, "/ready", "/live");
    addReadOnly(CONFIG_DIR, configMapVolume("config", gateway.name()));
    addEmptyDir(mount("tmp", "/tmp"));
    // A projected volume lists its sources, so a new tenant would restart the pods. The operator
    // avoids that by copying them into one Secret.
    if (!gateway.files().isEmpty()) {
      addReadOnly(
          TENANTS_DIR,
          plan.environment().operatorWritesSecrets()
              ? secretVolume("tenants", gateway.name())
              : projected("tenants", gateway.files()));
    }
    GatewayPlan.KeyPair pair = gateway.certificate();
    if (pair != null) {
      addReadOnly(
          TLS_DIR,
          projected("tls", Map.of("tls.crt", pair.certificate(), "tls.key", pair.privateKey())));
    }
    if (plan.internalTls()) {
      addReadOnly(InternalTls.DIR, InternalTls.volume(plan, Component.GATEWAY));
    }
  }

  private static Volume projected(String name, Map<String, Source> files) {
    var sources = new ProjectedVolumeSourceBuilder();
    new TreeMap<>(files).forEach((file, source) -> sources.addToSources(projection(source, file)));
    return new VolumeBuilder().withName(name).withProjected(sources.build()).build();
  }

  private static VolumeProjection projection(Source source, String file) {
    var item = new KeyToPathBuilder().withKey(source.key()).withPath(file).build();
    var projection = new VolumeProjectionBuilder();
    if (source.secret()) {
      projection.withNewSecret().withName(source.name()).withItems(item).endSecret();
    } else {
      projection.withNewConfigMap().withName(source.name()).withItems(item).endConfigMap();
    }
    return projection.build();
  }
}
