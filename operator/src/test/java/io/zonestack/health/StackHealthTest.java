package io.zonestack.health;

import static io.zonestack.health.Samples.NODES;
import static io.zonestack.health.Samples.around;
import static io.zonestack.health.Samples.boundClaim;
import static io.zonestack.health.Samples.crashing;
import static io.zonestack.health.Samples.deployment;
import static io.zonestack.health.Samples.ready;
import static io.zonestack.health.Samples.set;
import static io.zonestack.health.Samples.unschedulable;
import static io.zonestack.health.Samples.withoutZone;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.health.StackHealth.ZoneHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StackHealthTest {
  @Test
  void aHealthyStackCanLoseAZone() {
    var pods = ingesters("abc");
    pods.addAll(
        List.of(ready("querier-1", "a"), ready("querier-2", "b"), ready("compactor-0", "a")));
    var workloads =
        List.of(
            deployment("querier", 2, 2, 2, 2), set("compactor", 1, 1, 1), set("ingester", 3, 3, 3));
    var health = StackHealth.of(workloads, RelatedObjects.of(pods, List.of(), NODES));

    assertThat(health.verdict().outcome()).isEqualTo(Verdict.Outcome.SUCCEEDED);
    assertThat(health.components())
        .extracting(c -> c.name() + " " + c.ready() + "/" + c.desired())
        .containsExactly("ingester 3/3", "compactor 1/1", "querier 2/2");
    assertThat(health.zones()).extracting(ZoneHealth::name).containsExactly("a", "b", "c");
    assertThat(health.zoneLoss().survivable()).isTrue();
  }

  @Test
  void aComponentInOneZoneDoesNotSurviveIt() {
    var pods = ingesters("abc");
    pods.add(ready("querier-1", "b"));
    var workloads = List.of(deployment("querier", 1, 1, 1, 1), set("ingester", 3, 3, 3));
    var loss = StackHealth.of(workloads, RelatedObjects.of(pods, List.of(), NODES)).zoneLoss();
    assertThat(loss.survivable()).isFalse();
    assertThat(loss.reason()).isEqualTo("every ready querier is in b");
  }

  @Test
  void theGatewayCountsInTheZonesOfItsNodes() {
    assertThat(withGateways("a", "b", NODES).survivable()).isTrue();
    assertThat(withGateways("b", "b", NODES).reason()).isEqualTo("every ready gateway is in b");
    assertThat(withGateways("b", "b", null).reason()).contains("gateway's zones are not checked");
  }

  private static ZoneLoss withGateways(
      String one, String other, @Nullable Map<String, Map<String, String>> nodes) {
    var pods = ingesters("abc");
    pods.add(Samples.withoutZone(ready("gateway-1", one)));
    pods.add(Samples.withoutZone(ready("gateway-2", other)));
    var workloads = List.of(deployment("gateway", 2, 2, 2, 2), set("ingester", 3, 3, 3));
    return StackHealth.of(workloads, RelatedObjects.of(pods, List.of(), nodes)).zoneLoss();
  }

  @Test
  void anUnscheduledIngesterCountsInItsVolumesZone() {
    var pods = ingesters("ab");
    pods.add(unschedulable("ingester-2", "volume node affinity conflict"));
    var around = RelatedObjects.of(pods, List.of(boundClaim("ingester-2", "node-c")), NODES);
    var health = StackHealth.of(List.of(set("ingester", 3, 2, 3)), around);

    assertThat(health.zones()).contains(new ZoneHealth("c", 1, 0, 1));
    assertThat(health.verdict().message()).contains("ingester-2", "data-ingester-2", "zone c");
    assertThat(health.zoneLoss().serving()).isTrue();
    assertThat(health.zoneLoss().reason()).isEqualTo("c has 0 of 1 ingesters ready");
  }

  @Test
  void aMissingIngesterCountsWhereTheGuardsLastSawIt() {
    // Its volume was made for a node that has since been relabelled.
    var claims = List.of(boundClaim("ingester-2", "node-d"));
    var related =
        RelatedObjects.of(ingesters("ab"), claims, NODES).withLastZones(Map.of("ingester-2", "c"));

    assertThat(StackHealth.of(List.of(set("ingester", 3, 2, 2)), related).zones())
        .extracting(ZoneHealth::name)
        .containsExactly("a", "b", "c");
  }

  @Test
  void onlyAComponentOnTheRequestPathStopsAStackFromServing() {
    var related = RelatedObjects.of(ingesters("abc"), List.of(), NODES);
    var ingesters = set("ingester", 3, 3, 3);
    var offPath = List.of(ingesters, set("compactor", 1, 0, 0), deployment("extra", 1, 0, 0, 0));
    var onPath = List.of(ingesters, deployment("querier", 1, 0, 0, 0));

    assertThat(StackHealth.of(offPath, related).zoneLoss().serving()).isTrue();
    assertThat(StackHealth.of(onPath, related).zoneLoss().serving()).isFalse();
  }

  @Test
  void aContainerThatFailedBeforeTheReadyConditionFollowedIsNotReady() {
    var pods = ingesters("abc");
    pods.get(0)
        .getStatus()
        .getContainerStatuses()
        .add(new ContainerStatusBuilder().withReady(false).build());

    assertThat(
            StackHealth.of(
                    List.of(set("ingester", 3, 3, 3)), RelatedObjects.of(pods, List.of(), NODES))
                .zones())
        .contains(new ZoneHealth("a", 1, 0, 1));
  }

  @Test
  void aPinnedSetWithNoPodsStillHasItsZoneHoweverLarge() {
    var set = set("ingester-c", 2_000_000_000, 0, 0);
    set.getMetadata().getAnnotations().put(Keys.PINNED_TO, "c");
    assertThat(StackHealth.of(List.of(set), around()).zones())
        .containsExactly(new ZoneHealth("c", 2_000_000_000, 0, 0));
  }

  @Test
  void aLostPinnedZoneKeepsItsFullNameAndNamesTheClaim() {
    var set = set("ingester-c", 1, 0, 1);
    set.getMetadata().getAnnotations().put(Keys.PINNED_TO, "part-of-the-name");
    Pod pod = unschedulable("ingester-c-0", "4 node(s) didn't match Pod's node affinity/selector");
    var health =
        StackHealth.of(
            List.of(set),
            RelatedObjects.of(List.of(pod), List.of(boundClaim("ingester-c-0", "node-c")), NODES));
    assertThat(health.zones()).containsExactly(new ZoneHealth("c", 1, 0, 1));
    assertThat(health.verdict().message()).contains("claim data-ingester-c-0 ties it to zone c");
  }

  @Test
  void anIngesterThatRunsWithoutAZoneIsARisk() {
    var pods = ingesters("abcc");
    withoutZone(pods.get(3));
    var around = RelatedObjects.of(pods, List.of(), NODES);
    assertThat(StackHealth.of(List.of(set("ingester", 4, 4, 4)), around).zoneLoss().reason())
        .isEqualTo("1 ingester is running without a zone");
  }

  @Test
  void readyWorkloadsDoNotMakeAStackReadyInTooFewZonesOrWithoutAQuerier() {
    var set = set("ingester", 3, 3, 3);
    var twoZones = RelatedObjects.of(ingesters("aab"), List.of(), NODES);
    var threeZones = RelatedObjects.of(ingesters("abc"), List.of(), NODES);

    assertThat(StackHealth.of(List.of(set), twoZones).verdict().status()).isEqualTo("TooFewZones");
    assertThat(
            StackHealth.of(List.of(set, deployment("querier", 0, 0, 0, 0)), threeZones)
                .verdict()
                .status())
        .isEqualTo("NotServing");
  }

  @Test
  void safeIsSaidOnlyWhileTheRingAndTheStoreAgree() {
    var stale = new Fault("ingester-9", "c", Fault.STALE_RING_ENTRY, "it has no pod");
    Function<Findings, ZoneLoss> loss =
        found ->
            StackHealth.of(
                    List.of(set("ingester", 3, 3, 3)),
                    RelatedObjects.of(ingesters("abc"), List.of(), NODES).withFindings(found))
                .zoneLoss();

    assertThat(loss.apply(Findings.NONE).reason()).endsWith("rests on readiness alone");
    assertThat(
            loss.apply(new Findings(List.of(), Set.of(), true, null, List.of(), null, null))
                .reason())
        .endsWith("copies is left");
    assertThat(
            List.of(
                new Findings(
                    List.of(), Set.of(), true, null, List.of(), null, "an ingester has left"),
                new Findings(List.of(stale), Set.of(), true, null, List.of(), null, null),
                new Findings(List.of(), Set.of("node-a"), true, null, List.of(), null, null),
                new Findings(List.of(), Set.of(), true, "denied", List.of(), null, null)))
        .map(loss)
        .allMatch(each -> each.serving() && !each.survivable());
  }

  @Test
  void aFailureOutranksASlowComponent() {
    var workloads = List.of(set("ingester", 3, 0, 0), deployment("querier", 1, 1, 0, 1));
    var verdict = StackHealth.of(workloads, around(crashing(ready("querier-1", "a")))).verdict();
    assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.FAILED);
    assertThat(verdict.message()).startsWith("Deployment querier: ");
  }

  /** Checked against every way in which Loki's ring could pick a line's zones. */
  @Property(seed = "4", tries = 200)
  void survivableMeansThatEveryReplicaSetKeepsAMajorityWithoutAnyZone(
      @ForAll @CharRange(from = 'a', to = 'e') @StringLength(min = 1, max = 8) String layout,
      @ForAll @Size(max = 2) Set<@IntRange(max = 9) Integer> down,
      @ForAll @IntRange(min = 1, max = 5) int factor) {
    var pods = ingesters(layout);
    Set<Character> broken = new TreeSet<>();
    for (int ordinal : down) {
      if (ordinal < pods.size()) {
        pods.set(ordinal, crashing(pods.get(ordinal)));
        broken.add(layout.charAt(ordinal));
      }
    }
    var set = set("ingester", pods.size(), 0, 0);
    set.getMetadata().getAnnotations().put(Keys.REPLICATION_FACTOR, String.valueOf(factor));

    List<Character> zones = layout.chars().distinct().mapToObj(c -> (char) c).toList();
    boolean expected = true;
    for (int picked = 0; picked < 1 << zones.size(); picked++) {
      if (Integer.bitCount(picked) != Math.min(factor, zones.size())) {
        continue;
      }
      for (char lost : zones) {
        int left = 0;
        for (int i = 0; i < zones.size(); i++) {
          boolean up = zones.get(i) != lost && !broken.contains(zones.get(i));
          left += (picked >> i & 1) == 1 && up ? 1 : 0;
        }
        expected &= left > factor / 2;
      }
    }
    var health = StackHealth.of(List.of(set), RelatedObjects.of(pods, List.of(), NODES));
    assertThat(health.zoneLoss().survivable()).isEqualTo(expected);
    assertThat(health.zones().stream().mapToInt(ZoneHealth::desired).sum()).isEqualTo(pods.size());
  }

  /** One ready ingester for each letter, in the zone of that name. */
  private static List<Pod> ingesters(String zones) {
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < zones.length(); i++) {
      pods.add(ready("ingester-" + i, zones.substring(i, i + 1)));
    }
    return pods;
  }
}
