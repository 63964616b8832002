package io.zonestack.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.plan.Documents;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Transitions;
import io.zonestack.testing.OperatorBuild;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The CRD's rules about zones, on an API server with no operator. The tests write the status. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ZoneRulesIT {
  private static final Key STACK = new Key("default", "logs");
  private static final String ACCEPTED = "accepted";
  private static final String PINNED = "zones: [{topologyKey: z, values: [a, b, c]}]";
  private static final String SPREAD = "zones: [{topologyKey: z}]";
  private static final String OTHER_KEY = "zones: [{topologyKey: r, values: [a, b, c]}]";
  private static final String NEW_KEYS = "spec.replication.zones: .*topology keys cannot change.*";
  private static final String UNPINNED = "spec.replication.zones: .*from Pinned to Spread.*";

  private final DevCluster cluster = DevCluster.options().apiServerOnly().start();
  private final Rest rest = new Rest(cluster.client());

  @BeforeAll
  void install() {
    OperatorBuild.CURRENT.install(cluster);
  }

  @AfterEach
  void delete() {
    rest.get(Kind.STACK, STACK)
        .ifPresent(
            found ->
                rest.delete(Kind.STACK, STACK, found.at("/metadata/uid").asText(), "Background"));
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          zones: [{topologyKey: z, values: [a, b]}]                | fewer zones .* lower the factor
          factor: 4, zones: [{topologyKey: z, values: [a, b, c]}]  | fewer zones .* lower the factor
          zones: [{topologyKey: z, values: [a, b, c, a]}]          | value is repeated; list each
          zones: [{topologyKey: z}, {topologyKey: z, maxSkew: 2}]  | topologyKey is repeated; list
          factor: 1, zones: [{topologyKey: r, values: [a]}, {topologyKey: z, values: [a]}] | only one key .* remove
          """)
  void aRefusalNamesTheFieldTheCauseAndTheFix(String replication, String words) {
    String expected = "spec.replication.zones: .*" + words + ".*";
    assertThat(apply(stack(replication))).matches(expected);
    assertThat(apply(stack(PINNED))).isEqualTo(ACCEPTED);
    assertThat(apply(stack(replication))).matches(expected);
    assertThat(apply(unmanaged(stack(replication)))).isEqualTo(ACCEPTED);
  }

  @Test
  void aLargerSizeRaisesTheDefaultFactor() {
    ObjectNode stack = stack("zones: [{topologyKey: z, values: [a]}]");
    stack.withObject("/spec").put("size", "1x.demo");
    assertThat(apply(stack)).isEqualTo(ACCEPTED);
    stack.withObject("/spec").put("size", "1x.pico");
    assertThat(apply(stack)).contains("fewer zones");
  }

  @Test
  void theLargestValidZonesFitTheCostBudget() {
    ObjectNode stack = stack("factor: 32");
    ArrayNode zones = stack.withArray("/spec/replication/zones");
    String prefix = ("k".repeat(61) + ".").repeat(4) + "io/" + "k".repeat(62);
    IntStream.range(0, 8).forEach(i -> zones.addObject().put("topologyKey", prefix + i));
    IntStream.range(10, 42).forEach(i -> zones.withArray("/7/values").add("v".repeat(36) + i));
    assertThat(plan(stack)).isNotNull();
    run(stack, 32);
    stack.withObject("/spec/replication/zones/0").put("maxSkew", 2);
    assertThat(apply(stack)).isEqualTo(ACCEPTED);
  }

  @Test
  void keysAndThePinnedLayoutStayWhileIngestersRun() {
    run(stack(PINNED), 1);
    assertThat(apply(stack(OTHER_KEY))).matches(NEW_KEYS);
    assertThat(apply(stack(PINNED.replace("}]", "}, {topologyKey: r}]")))).matches(NEW_KEYS);
    assertThat(apply(stack(SPREAD))).matches(UNPINNED);
    assertThat(apply(stack(PINNED.replace("a, b, c", "")))).matches(UNPINNED);
    assertThat(apply(stack("factor: 3"))).contains("topology keys", "Pinned to Spread");
    assertThat(apply(unmanaged(stack("factor: 3")))).isEqualTo(ACCEPTED);
  }

  @Test
  void aRunningStackMayBePinnedAndThenReplaceAndLoseValues() {
    run(stack(SPREAD), 3);
    run(stack(PINNED.replace("c]", "c, d]")), 4);
    assertThat(apply(stack(PINNED.replace("a,", "e,")))).isEqualTo(ACCEPTED);
  }

  @Test
  void keysAndLayoutMayBeCorrectedWhileNoIngesterIsReady() {
    run(stack(OTHER_KEY), 0);
    assertThat(apply(stack(SPREAD))).isEqualTo(ACCEPTED);
  }

  @Test
  void onlyTheOperatorJudgesTheWayBackDuringAMove() {
    run(stack(PINNED), 3);
    patch("/status", "status: {transition: {phase: Joining, message: waits, next: leaves}}");
    assertThat(apply(stack(OTHER_KEY))).matches(NEW_KEYS);
    assertThat(apply(stack(SPREAD))).isEqualTo(ACCEPTED);
  }

  @Test
  void anEditThatWasNotAppliedMayBeTakenBack() {
    run(stack(SPREAD), 3);
    assertThat(apply(stack(PINNED))).isEqualTo(ACCEPTED);
    assertThat(apply(stack(SPREAD))).isEqualTo(ACCEPTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "zones: [{topologyKey: z, values: [a, a]}, {topologyKey: z, values: [b]}]",
        OTHER_KEY,
        SPREAD,
        "factor: 3"
      })
  void aStackStoredInARefusedStateGetsItsStatusAndMayRevertOrGo(String replication) {
    run(stack(PINNED), 3);
    ObjectNode refused = stack(replication);
    assertThat(apply(refused)).isNotEqualTo(ACCEPTED);
    store(refused);
    patch("/status", "status: {observedGeneration: 3}");
    patch("", "spec: {image: other, template: {ingester: {replicas: 3}}}");
    patch("/scale", "spec: {replicas: 6}");
    assertThat(apply(stack(PINNED))).isEqualTo(ACCEPTED);

    store(refused);
    patch("", "metadata: {finalizers: [example.com/hold]}");
    delete();
    patch("", "metadata: {finalizers: null}");
    assertThat(rest.get(Kind.STACK, STACK)).isEmpty();
  }

  @Test
  void aNewStackIsRefusedExactlyWhenThePlannerRefusesItsZones() {
    Random random = new Random(1);
    Set<String> answers = new HashSet<>();
    for (int i = 0; i < 400; i++) {
      ObjectNode stack = anyStack(random);
      String answer = answerTo(() -> rest.applyDryRun(Kind.STACK, stack));
      assertThat(answer.equals(ACCEPTED))
          .as("%s: %s", stack, answer)
          .isEqualTo(plan(stack) != null);
      answers.add(answer);
    }
    assertThat(String.join("\n", answers))
        .contains(ACCEPTED, "fewer zones", "value is repeated", "Key is repeated", "only one key");
  }

  @Test
  void noEditIsRefusedThatTheOperatorAccepts() {
    Random random = new Random(2);
    Set<String> answers = new HashSet<>();
    for (int i = 0; i < 80; i++) {
      ObjectNode first = anyStack(random);
      Plan running = plan(first);
      if (running == null) {
        continue;
      }
      run(first, 3);
      ObjectNode stored = random.nextBoolean() ? first : anyStack(random);
      store(stored);
      for (int edit = 0; edit < 12; edit++) {
        ObjectNode next = edit == 0 ? first : anyStack(random);
        Plan plan = plan(next);
        String answer = answerTo(() -> rest.applyDryRun(Kind.STACK, next));
        if (plan != null && Transitions.check(running.applied(), plan, Instant.EPOCH).isEmpty()) {
          assertThat(answer).as("%s, then %s, then %s", first, stored, next).isEqualTo(ACCEPTED);
        }
        answers.add(answer);
      }
      delete();
    }
    assertThat(String.join("\n", answers)).contains(ACCEPTED, "topology keys", "Pinned to Spread");
  }

  /** Draws on few keys and values, so that they often repeat. Any optional field may be unset. */
  private static ObjectNode anyStack(Random random) {
    ObjectNode stack = stack("");
    ObjectNode spec = stack.withObject("/spec");
    spec.put("size", random.nextBoolean() ? "1x.demo" : "1x.small").remove("replication");
    spec.withObject("/template/ingester").put("replicas", 12);
    if (random.nextBoolean()) {
      spec.withObject("/replication").put("factor", 1 + random.nextInt(4));
    }
    if (random.nextInt(8) > 0) {
      ArrayNode zones = spec.withArray("/replication/zones");
      for (int keys = (2 + random.nextInt(8)) / 3; keys > 0; keys--) {
        ObjectNode zone = zones.addObject().put("topologyKey", "k" + random.nextInt(4) / 3);
        if (random.nextInt(3) > 0) {
          ArrayNode values = zone.putArray("values");
          random.ints(random.nextInt(5), 0, 12).forEach(value -> values.add("v" + value));
        }
      }
    }
    return stack;
  }

  private static ObjectNode stack(String replication) {
    return yaml(
        """
        apiVersion: zonestack.io/v1
        kind: ZoneStack
        metadata: {name: logs, namespace: default}
        spec: {size: 1x.small, storage: {secret: {name: bucket, type: s3}}, replication: {%s}}
        """
            .formatted(replication));
  }

  private static ObjectNode unmanaged(ObjectNode stack) {
    ObjectNode copy = stack.deepCopy();
    copy.withObject("/spec").put("managementState", "Unmanaged");
    return copy;
  }

  private static ObjectNode yaml(String text) {
    return Documents.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "test").get(0);
  }

  private static @Nullable Plan plan(ObjectNode stack) {
    return Planner.plan(stack, Environment.offline()).plan();
  }

  /** Applies a stack, and gives it the status of one with so many ready ingesters. */
  private void run(ObjectNode stack, int ready) {
    rest.apply(Kind.STACK, stack);
    JsonNode applied = Json.tree(requireNonNull(plan(stack)).applied());
    patch(
        "/status",
        "status: {applied: %s, components: [{name: querier, ready: 1}, {name: ingester, ready: %d}]}"
            .formatted(applied, ready));
  }

  /** Stores a stack whatever its zones are, as one from before the rules may be stored. */
  private void store(ObjectNode stack) {
    rest.apply(Kind.STACK, unmanaged(stack));
    rest.apply(Kind.STACK, stack);
  }

  private void patch(String subresource, String patch) {
    rest.patch(Kind.STACK.path(STACK) + subresource, yaml(patch));
  }

  private String apply(ObjectNode stack) {
    return answerTo(() -> rest.apply(Kind.STACK, stack));
  }

  private static String answerTo(Runnable write) {
    try {
      write.run();
      return ACCEPTED;
    } catch (KubernetesClientException refusal) {
      assertThat(refusal.getCode()).as("%s", refusal).isEqualTo(422);
      return Rest.messageOf(refusal).replaceFirst(".* is invalid: \\[?", "");
    }
  }
}
