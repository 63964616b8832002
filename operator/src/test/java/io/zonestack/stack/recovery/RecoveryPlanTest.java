package io.zonestack.stack.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.guard.Guard;
import io.zonestack.guard.model.DisruptionPolicy;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.policy.DisruptionPolicyReader;
import io.zonestack.kube.Json;
import io.zonestack.stack.model.StackFixtures;
import io.zonestack.topology.PodName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Plans over a stack with one pinned ingester, on a volume of its own, in each of a, b and c. */
class RecoveryPlanTest {
  private static final String ZONE = "topology.kubernetes.io/zone";
  private static final List<String> ZONES = List.of("a", "b", "c");

  /** What has become of a zone's only node. */
  enum Node {
    ALIVE,
    SILENT,
    DELETED
  }

  /** What has become of the pod that ran there. */
  enum Ingester {
    READY,
    UNREADY,
    PENDING,
    MISSING
  }

  record Zone(Node node, Ingester pod, boolean hasVolume, boolean heartbeat) {}

  private static final Zone FINE = new Zone(Node.ALIVE, Ingester.READY, true, false);
  private static final Zone GONE = new Zone(Node.DELETED, Ingester.PENDING, true, false);

  private final List<Replica> replicas = new ArrayList<>();
  private final List<NodeState> nodes = new ArrayList<>();

  private static PersistentVolume volume(String key, String value) {
    return Json.as(
        StackFixtures.tree(
            "spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}}\nmetadata: {}"
                .formatted(key, value)),
        PersistentVolume.class);
  }

  private static PersistentVolumeClaim claim(String uid) {
    return Json.as(
        StackFixtures.tree("{metadata: {uid: %s}, spec: {volumeName: v}}".formatted(uid)),
        PersistentVolumeClaim.class);
  }

  private static @Nullable Pod pod(Ingester state, String node) {
    String yaml =
        "{metadata: {uid: pod}, spec: {nodeName: %s}, status: {phase: Running, conditions: [{type: Ready, status: '%s'}]}}";
    return state == Ingester.MISSING
        ? null
        : Json.as(
            StackFixtures.tree(
                yaml.formatted(
                    state == Ingester.PENDING ? null : node,
                    state == Ingester.READY ? "True" : "False")),
            Pod.class);
  }

  @Test
  void anIngesterWhoseSidecarHasFailedStillRunsOnItsDeletedVolume() {
    String yaml =
        """
        metadata: {uid: pod}
        spec: {nodeName: node}
        status:
          phase: Running
          conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-01-01T11:00:00Z'}]
          containerStatuses: [{ready: true, state: {running: {startedAt: '2026-01-01T10:00:00Z'}}}]
          initContainerStatuses: [{name: agent, ready: false}]
        """;
    Pod pod = Json.as(StackFixtures.tree(yaml), Pod.class);
    var replica = new Replica("a-0", Keys.INGESTER, Map.of(), "a", true, pod, claim("c"), null);

    var finding = replica.judge(List.of(new NodeState("node", Map.of(), false)), false);

    assertThat(finding.fate()).isEqualTo(Replica.Fate.UNDECIDED);
    assertThat(finding.why()).contains("it still runs; evict its pod first");
  }

  private RecoveryPlan plan(@Nullable String only, List<Zone> zones) {
    List<Replica> all = new ArrayList<>(replicas);
    List<NodeState> living = new ArrayList<>(nodes);
    List<String> heartbeats = new ArrayList<>();
    List<OrdinalState> ordinals = new ArrayList<>();
    List<GuardedSet> sets = new ArrayList<>();
    Map<String, Boolean> ran = new HashMap<>();
    GroupId id = GroupId.stack("obs", "logs");
    DisruptionPolicy policy =
        new DisruptionPolicyReader(
                Map.of(), Map.of(Keys.REPLICATION_FACTOR, "3", Keys.PINNED_TO, "x"))
            .ofIngesters(3100);
    for (String name : ZONES) {
      Zone zone = zones.get(ZONES.indexOf(name));
      var pod = new PodName(name, 0);
      all.add(
          new Replica(
              pod.toString(),
              Keys.INGESTER,
              Map.of(ZONE, name),
              name,
              true,
              pod(zone.pod(), "node-" + name),
              claim("claim-" + name),
              zone.hasVolume() ? volume(ZONE, name) : null));
      if (zone.node() != Node.DELETED) {
        living.add(new NodeState("node-" + name, Map.of(ZONE, name), zone.node() == Node.SILENT));
      }
      if (zone.heartbeat()) {
        heartbeats.add(pod.toString());
      }
      var set =
          new GuardedSet(
              id,
              name,
              name,
              "1",
              new OrdinalRange(0, 1),
              true,
              "r",
              "r",
              true,
              name,
              Map.of(),
              Map.of(),
              Duration.ZERO,
              List.of(),
              policy);
      boolean up = zone.node() == Node.ALIVE && zone.pod() == Ingester.READY;
      var seen =
          new PodSnapshot(
              pod,
              "pod",
              "1",
              StackFixtures.NOW,
              name,
              "r",
              null,
              null,
              true,
              up,
              false,
              null,
              StackFixtures.NOW,
              PodSnapshot.Trouble.NONE);
      sets.add(set);
      ordinals.add(new OrdinalState(set, pod, name, seen, List.of(), null, false));
      ran.put(pod.toString(), true);
    }
    var ledger = new Ledger(List.of(), Map.of(), ran, Map.of(), null, Map.of(), List.of(), null);
    var ingesters = new Guard.Ingesters(new Group(id, sets, List.of()), ordinals, ledger, null);
    return RecoveryPlan.of(
        new RecoverySnapshot(all, living, ingesters, heartbeats, true, StackFixtures.NOW), only);
  }

  @Provide
  Arbitrary<List<Zone>> zones() {
    Arbitrary<Boolean> mostly = Arbitraries.of(true, true, false);
    return Combinators.combine(
            Arbitraries.of(Node.class),
            Arbitraries.of(Ingester.class),
            mostly,
            mostly.map(yes -> !yes))
        .as(Zone::new)
        .flatMap(zone -> Arbitraries.of(zone, zone, FINE))
        .list()
        .ofSize(3);
  }

  @Property(seed = "1", maxDiscardRatio = 50)
  void aPlanThatMayBeginTakesOnlyWhatIsGoneAndOnlyWhileAllElseIsUp(
      @ForAll("zones") List<Zone> zones) {
    RecoveryPlan plan = plan(null, zones);
    Assume.that(plan.refusals().isEmpty() && !plan.removals().isEmpty());
    for (String name : ZONES) {
      Zone zone = zones.get(ZONES.indexOf(name));
      boolean isUp = zone.node() == Node.ALIVE && zone.pod() == Ingester.READY;
      if (plan.removals().stream().anyMatch(removal -> removal.zone().equals(name))) {
        assertThat(zone.node() == Node.DELETED || !zone.hasVolume()).as("gone").isTrue();
        assertThat(isUp || zone.heartbeat() || zone.node() == Node.SILENT).as("may run").isFalse();
      } else {
        assertThat(isUp).isTrue();
      }
    }
  }

  @Test
  void withTwoZonesGoneItStatesTheLossAndDoesNotWait() {
    RecoveryPlan plan = plan("c", List.of(FINE, GONE, GONE));
    assertThat(plan.refusals()).isEmpty();
    assertThat(plan.writesDown()).isTrue();
    assertThat(plan.removals())
        .extracting(RecoveryPlan.Removal::claimUid)
        .containsExactly("claim-c");
    assertThat(String.join("\n", plan.risks()))
        .contains("only copies were in b and c are lost", "b-0 is gone too", "zone c has no node");
    assertThat(plan(null, List.of(FINE, FINE, GONE)).writesDown()).isFalse();
  }

  @Test
  void aPodOnALivingNodeKeepsAVolumeThatExists() {
    replicas.add(
        new Replica(
            "x-0",
            Keys.INGESTER,
            Map.of(ZONE, "relabelled"),
            "a",
            true,
            pod(Ingester.UNREADY, "node-a"),
            claim("own"),
            volume(ZONE, "a")));
    assertThat(plan(null, List.of(FINE, FINE, FINE)).removals()).isEmpty();
  }

  @Test
  void aVolumeThatAnotherNodeCanMountIsKept() {
    nodes.add(new NodeState("spare", Map.of(ZONE, "c"), false));
    assertThat(
            plan(null, List.of(FINE, FINE, new Zone(Node.DELETED, Ingester.READY, true, false)))
                .removals())
        .containsExactly(
            new RecoveryPlan.Removal(
                "c-0", Keys.INGESTER, "c", "its node node-c is gone", "pod", true, null));
  }

  @Test
  void aCompactorIsInTheZoneOfItsVolumeEvenIfNoIngesterIs() {
    replicas.add(
        new Replica(
            "compactor-0",
            "compactor",
            Map.of(),
            null,
            false,
            pod(Ingester.PENDING, ""),
            claim("own"),
            volume(ZONE, "old")));
    assertThat(plan("old", List.of(FINE, FINE, FINE)).removals())
        .extracting(RecoveryPlan.Removal::claimUid)
        .containsExactly("own");
    assertThat(plan("c", List.of(FINE, FINE, GONE)).removals())
        .extracting(RecoveryPlan.Removal::pod)
        .containsExactly("c-0");
  }
}
