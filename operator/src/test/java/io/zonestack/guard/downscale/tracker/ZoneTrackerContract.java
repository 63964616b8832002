package io.zonestack.guard.downscale.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.install.Installation;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the tracker promises on every store. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ZoneTrackerContract {
  static final Duration PATIENT = Duration.ofMinutes(2);
  static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");
  static final Instant LATER = NOON.plusSeconds(3600);

  final DevCluster cluster = TestCluster.get();
  final KubernetesClient operator = cluster.clientFor(TestCluster.HOME, Installation.NAME);
  String namespace = "";

  /** A new client of the store under test. */
  abstract TrackerStore store();

  /** The same kind of store, at an address of the test's. */
  abstract TrackerStore storeAt(String endpoint);

  @BeforeEach
  void freshNamespace() {
    namespace = TestCluster.namespace("tracker");
  }

  @Test
  void aMissingStoreHoldsNobodyAndIsCreatedByTheFirstDownscale() throws Exception {
    ZoneTracker tracker = tracker();
    assertThat(tracker.read(namespace, key -> true)).isEmpty();

    tracker.record(namespace, "zone-a", NOON);

    assertThat(tracker().read(namespace, key -> true)).containsExactly(entry("zone-a", NOON));
    assertThat(stored())
        .containsExactly(entry("zone-a", "{\"lastDownscaled\":\"2024-05-01T12:00:00Z\"}"));
  }

  @Test
  void timesAreRoundedUpAndNeverMoveBack() throws Exception {
    ZoneTracker tracker = tracker();
    tracker.record(namespace, "zone-a", NOON);
    tracker.record(namespace, "zone-a", LATER.minusMillis(999));
    tracker.record(namespace, "zone-a", NOON);

    assertThat(tracker.read(namespace, key -> true)).containsExactly(entry("zone-a", LATER));
  }

  @Test
  void namespacesAreKeptApart() throws Exception {
    String other = TestCluster.namespace("tracker");
    ZoneTracker tracker = tracker();
    tracker.record(namespace, "zone-a", NOON);
    tracker.record(other, "zone-a", LATER);

    assertThat(tracker.read(namespace, key -> true)).containsExactly(entry("zone-a", NOON));
    assertThat(tracker.read(other, key -> true)).containsExactly(entry("zone-a", LATER));
  }

  @Test
  void aStaleWriteLosesBothAtCreationAndLater() throws Exception {
    TrackerStore store = store();
    for (String winner : List.of("first", "second")) {
      TrackerStore.Page stale = store.load(namespace);
      assertThat(store.load(namespace).writer().put(winner, "{}")).isTrue();
      assertThat(stale.writer().put("loser", "{}")).isFalse();
    }
    assertThat(stored()).containsOnlyKeys("first", "second");
  }

  @Test
  void replicasThatWriteAtOnceLoseNothing() throws Exception {
    List<ZoneTracker> replicas = List.of(tracker(), tracker());
    List<Callable<String>> writes = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String key = "zone-" + i;
      ZoneTracker replica = replicas.get(i % 2);
      writes.add(
          () -> {
            replica.record(namespace, key, NOON);
            return key;
          });
    }
    List<String> keys = new ArrayList<>();
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      for (Future<String> write : pool.invokeAll(writes)) {
        keys.add(write.get());
      }
    } finally {
      pool.shutdown();
    }

    assertThat(replicas.get(0).read(namespace, key -> true)).containsOnlyKeys(keys);
  }

  @Test
  void rolloutOperatorsTimesCountAndItsConfigMapIsLeftAlone() throws Exception {
    String noon = "{\"lastDownscaled\":\"2024-05-01T14:00:00+02:00\"}";
    var theirs =
        cluster
            .client()
            .resource(
                new ConfigMapBuilder()
                    .withNewMetadata()
                    .withNamespace(namespace)
                    .withName("rollout-operator-zone-tracker")
                    .endMetadata()
                    .withData(Map.of("zone-a", noon, "zone-b", noon, "zone-c", noon))
                    .build());
    String version = theirs.create().getMetadata().getResourceVersion();
    ZoneTracker tracker = tracker();
    tracker.record(namespace, "zone-b", LATER);
    tracker.record(namespace, "zone-c", NOON.minusSeconds(1));

    assertThat(tracker.read(namespace, key -> true))
        .isEqualTo(Map.of("zone-a", NOON, "zone-b", LATER, "zone-c", NOON));
    assertThat(theirs.get().getMetadata().getResourceVersion()).isEqualTo(version);
  }

  @Test
  void aCorruptEntryIsKeptAndHoldsOnlyItsOwnGroup() throws Exception {
    String corrupt = "{\"lastDownscaled\":\"yesterday\"}";
    store().load(namespace).writer().put("broken", corrupt);
    ZoneTracker tracker = tracker();

    fails("corrupt", "the entry broken", () -> tracker.read(namespace, key -> true));
    fails("corrupt", "the entry broken", () -> tracker.read(namespace, Set.of("broken")::contains));
    fails("corrupt", "the entry broken", () -> tracker.record(namespace, "broken", NOON));
    tracker.record(namespace, "zone-a", NOON);

    assertThat(tracker.read(namespace, Set.of("zone-a", "zone-b")::contains))
        .containsExactly(entry("zone-a", NOON));
    assertThat(stored()).containsEntry("broken", corrupt);
  }

  @Test
  void fieldsOfALaterReleaseSurvive() throws Exception {
    store()
        .load(namespace)
        .writer()
        .put("zone-a", "{\"lastDownscaled\":\"" + NOON + "\",\"by\":2}");

    tracker().record(namespace, "zone-a", LATER);

    assertThat(stored()).containsEntry("zone-a", "{\"lastDownscaled\":\"" + LATER + "\",\"by\":2}");
  }

  @Test
  void aStoreThatNeverAnswersIsUnreachable() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getByName("127.0.0.1"))) {
      TrackerStore store = storeAt("http://127.0.0.1:" + silent.getLocalPort());
      ZoneTracker tracker = ZoneTracker.on(store, operator, Duration.ofMillis(300));

      fails("unreachable", store.where(namespace), () -> tracker.read(namespace, key -> true));
      fails("unreachable", store.where(namespace), () -> tracker.record(namespace, "a", NOON));
    }
  }

  final ZoneTracker tracker() {
    return ZoneTracker.on(store(), operator, PATIENT);
  }

  static void fails(String fault, String message, ThrowingCallable call) {
    assertThatExceptionOfType(UnknownStateException.class)
        .isThrownBy(call)
        .withMessageContainingAll(" is " + fault + ": ", message);
  }

  private Map<String, String> stored() throws IOException {
    return store().load(namespace).entries();
  }
}
