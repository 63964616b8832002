package io.zonestack.component;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.zonestack.api.Rules;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Digests;
import io.zonestack.plan.Plan;
import io.zonestack.plan.RulerPlan;
import io.zonestack.plan.Trees;
import io.zonestack.render.Output;
import io.zonestack.storage.ObjectStore;
import io.zonestack.validation.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Evaluates alerting and recording rules, which it keeps in the stack's bucket. Each ruler runs its
 * queries itself, as a querier does, so that no alert waits in the queue behind a dashboard.
 */
final class Ruler extends ComponentDefinition {
  private static final String OVERRIDES_DIR = "/etc/loki/overrides";
  private static final String OVERRIDES_FILE = "overrides.yaml";

  /** The settings that the delivery of rules depends on, by their section. */
  private static final Map<String, List<String>> RESERVED =
      Map.of(
          "ruler", List.of("enable_api", "enable_sharding", "disabled_tenants", "rule_path"),
          "ruler_storage", List.of("backend", "storage_prefix"));

  Ruler() {
    super(
        Component.RULER,
        Templates::ruler,
        new Traits(
            /* volumeSize= */ null,
            Placement.SPREAD,
            List.of(Port.HTTP, Port.GRPC, Port.GOSSIP),
            Map.of(
                Component.INGESTER,
                Port.GRPC,
                Component.INDEX_GATEWAY,
                Port.GRPC,
                Component.COMPACTOR,
                Port.GRPC,
                Component.RULER,
                Port.GRPC),
            /* runsLoki= */ true,
            /* usesStore= */ true,
            /* onRequestPath= */ false));
  }

  /** The ruler of a stack that has one. */
  static RulerPlan in(Plan plan) {
    return requireNonNull(plan.ruler());
  }

  @Override
  public boolean enabled(ZoneStackSpec spec) {
    return spec.rulesEnabled();
  }

  @Override
  boolean stopsAtOnce() {
    return true;
  }

  @Override
  void addDestinations(Destinations outside, Plan plan) {
    outside.addReceivers(in(plan).settings());
  }

  @Override
  public Preset preset(StackSize size) {
    return switch (size) {
      case DEMO -> Preset.DEMO;
      case PICO -> new Preset(2, "500m", "1Gi");
      case EXTRA_SMALL -> new Preset(2, "1", "2Gi");
      case SMALL -> new Preset(2, "4", "8Gi");
      case MEDIUM -> new Preset(2, "8", "16Gi");
    };
  }

  @Override
  public void check(Plan plan, Field spec, Field settings) {
    super.check(plan, spec, settings);
    Field config = spec.get("config").holding(plan.config());
    String reason = "the operator's delivery of rules depends on it; remove it";
    for (String section : List.of("ruler", "ruler_storage")) {
      if (config.get(section).isSet() && !config.get(section).value().isObject()) {
        config.get(section).problem("must be a mapping");
      }
      requireNonNull(RESERVED.get(section)).stream()
          .map(config.get(section)::get)
          .filter(Field::isSet)
          .forEach(setting -> setting.problem("cannot be set: " + reason));
    }
    for (Field setting :
        List.of(
            config.get("auth_enabled"), config.get("storage_config").get("use_thanos_objstore"))) {
      if (setting.isSet() && !setting.text().equals("true")) {
        setting.problem("must stay true: " + reason);
      }
    }
    if (!plan.environment().operatorWritesSecrets()) {
      for (RulerPlan.Credential each : in(plan).credentials().values()) {
        spec.at(each.source().path())
            .warning(
                "needs the operator, which copies its key %s to the key %s of the Secret %s"
                    .formatted(each.source().key(), each.key(), plan.nameOf(component)));
      }
    }
  }

  @Override
  Optional<ObjectNode> ownSettings(Plan plan) {
    ObjectNode config = plan.internalTls() ? InternalTls.rulerSettings(plan) : Trees.object();
    ObjectNode ruler =
        Trees.at(config, "ruler")
            .put("enable_api", true)
            .put("enable_sharding", true)
            .put("disabled_tenants", Rules.CHECK_TENANT)
            .put("rule_path", LokiPod.DATA_DIR + "/rules");
    ruler.putObject("wal").put("dir", LokiPod.DATA_DIR + "/ruler-wal");
    // A dead ruler's groups pause until the others forget it, which takes twice the timeout.
    ruler.putObject("ring").put("heartbeat_period", "5s").put("heartbeat_timeout", "30s");
    LokiConfig.merge(
        ruler, LokiConfig.escaped(RulerSettings.global(in(plan).settings()), Set.of()));
    config.set("ruler_storage", storage(plan));
    if (overrides(plan).isPresent()) {
      String shared = LokiPod.RUNTIME_DIR + "/" + StackObjects.RUNTIME_FILE;
      config
          .putObject("runtime_config")
          .put("file", shared + "," + OVERRIDES_DIR + "/" + OVERRIDES_FILE);
    }
    return Optional.of(config);
  }

  /**
   * Rules are in the bucket of the logs, with whatever {@code spec.config} says of it. Two stacks
   * may share a bucket, and the length of the name keeps "a/b-c" apart from "a-b/c".
   */
  private static ObjectNode storage(Plan plan) {
    String type = plan.storage().type().id();
    ObjectNode storage = Trees.object();
    storage.set(type, ObjectStore.of(plan.storage().type()).settings(plan));
    for (String section : List.of("/common/storage/object_store", "/storage_config/object_store")) {
      JsonNode given = LokiConfig.escaped(plan.config().at(section), plan.variables());
      LokiConfig.merge(storage, given);
    }
    storage.retain(type, "storage_prefix");
    String ofLogs = storage.path("storage_prefix").asText();
    String prefix =
        "rules-%s-%s-%d".formatted(LokiConfig.namespace(plan), plan.name(), plan.name().length());
    return storage
        .put("backend", type)
        .put("storage_prefix", ofLogs.isEmpty() ? prefix : ofLogs + "-" + prefix);
  }

  /** The first two flags are those of a querier, for the same reasons. */
  @Override
  void customize(LokiPod pod, Plan plan) {
    Compactor.skipDeletionLookups(pod, plan);
    pod.addUnlessConfigured(
        "-distributor.client-cleanup-period=1s",
        "/ingester_client/pool_config/client_cleanup_period");
    overrides(plan)
        .map(map -> ComponentPod.configMapVolume("ruler-overrides", map.getMetadata().getName()))
        .ifPresent(volume -> pod.addReadOnly(OVERRIDES_DIR, volume));
    if (!in(plan).credentials().isEmpty()) {
      Volume volume = ComponentPod.secretVolume("ruler-credentials", plan.nameOf(component));
      volume
          .getSecret()
          .setItems(
              in(plan).credentials().entrySet().stream()
                  .map(
                      file ->
                          new KeyToPathBuilder()
                              .withKey(file.getValue().key())
                              .withPath(file.getKey())
                              .build())
                  .toList());
      pod.addReadOnly(RulerSettings.CREDENTIALS_DIR, volume);
    }
    if (in(plan).callsOpenShift()) {
      pod.addReadOnly(RulerPlan.OPENSHIFT_DIR, openShiftVolume());
    }
    if (hasOwnAccount(plan)) {
      pod.spec.withServiceAccountName(plan.nameOf(component));
    }
  }

  @Override
  List<HasMetadata> ownObjects(Plan plan) {
    List<HasMetadata> objects = new ArrayList<>(overrides(plan).stream().toList());
    if (hasOwnAccount(plan)) {
      objects.add(StackObjects.serviceAccount(Metadata.of(plan, component)));
    }
    return objects;
  }

  /** A cloud trusts the stack's account by its name, so with a token the ruler must keep that. */
  private static boolean hasOwnAccount(Plan plan) {
    return in(plan).callsOpenShift()
        && plan.account().annotations().isEmpty()
        && !ObjectStore.of(plan.storage().type()).usesToken(plan);
  }

  /**
   * Loki reads a tenant's Alertmanager only once. So the name ends in a digest, and an edit
   * restarts the rulers.
   */
  private Optional<ConfigMap> overrides(Plan plan) {
    ObjectNode overrides = RulerSettings.overrides(in(plan).settings());
    if (overrides.isEmpty()) {
      return Optional.empty();
    }
    String file = Output.yaml(Trees.object().set("overrides", overrides));
    String name = plan.nameOf(component) + "-overrides-" + Digests.of(file).substring(0, 10);
    return Optional.of(
        new ConfigMapBuilder()
            .withMetadata(Metadata.of(plan, name, plan.labels(component)))
            .addToData(OVERRIDES_FILE, file)
            .withImmutable(true)
            .build());
  }

  /** OpenShift keeps the CA of its Services in every namespace. */
  private static Volume openShiftVolume() {
    return new VolumeBuilder()
        .withName("ruler-openshift")
        .withNewProjected()
        .addNewSource()
        .withNewServiceAccountToken()
        .withExpirationSeconds(3600L)
        .withPath("token")
        .endServiceAccountToken()
        .endSource()
        .addNewSource()
        .withNewConfigMap()
        .withName("openshift-service-ca.crt")
        .endConfigMap()
        .endSource()
        .endProjected()
        .build();
  }
}
