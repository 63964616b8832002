package io.zonestack.guard.downscale.tracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.zonestack.kube.Clients;
import org.junit.jupiter.api.Test;

class ConfigMapTrackerIT extends ZoneTrackerContract {
  @Override
  TrackerStore store() {
    return ZoneTracker.store(ZoneTracker.DEFAULT_URL, operator);
  }

  @Override
  TrackerStore storeAt(String endpoint) {
    Config config = Config.empty();
    config.setMasterUrl(endpoint + "/");
    return ZoneTracker.store(ZoneTracker.DEFAULT_URL, Clients.create(config));
  }

  @Test
  void theUrlNamesTheConfigMap() throws Exception {
    tracker().record(namespace, "zone-a", NOON);
    ZoneTracker.on(ZoneTracker.store("configmap://times", operator), operator, PATIENT)
        .record(namespace, "zone-b", NOON);

    var configMaps = cluster.client().configMaps().inNamespace(namespace);
    assertThat(configMaps.withName("zonestack-zone-tracker").get().getData())
        .containsOnlyKeys("zone-a");
    assertThat(configMaps.withName("times").get().getData()).containsOnlyKeys("zone-b");
  }

  @Test
  void aForbiddenConfigMapIsNotAnEmptyTracker() {
    var stranger = cluster.clientFor(namespace, "stranger");
    TrackerStore store = ZoneTracker.store(ZoneTracker.DEFAULT_URL, stranger);

    fails(
        "unreachable",
        "forbidden",
        () -> ZoneTracker.on(store, stranger, PATIENT).read(namespace, key -> true));
  }
}
