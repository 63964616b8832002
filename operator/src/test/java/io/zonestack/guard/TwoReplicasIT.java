package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.zonestack.kube.Kind;
import io.zonestack.testing.Balancer;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two operator replicas behind one address; then one; then none. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwoReplicasIT {
  private static final int FLEETS = 5;
  private static final int ROUNDS_EACH = 20;
  private static final ExecutorService THREADS = Executors.newCachedThreadPool();
  private static final List<OperatorProcess> REPLICAS = new ArrayList<>();
  private static Balancer balancer;

  private enum Action {
    DOWNSCALE,
    EVICTION,
    ROLLOUT
  }

  @BeforeAll
  static void start() throws IOException {
    TestCluster.reset();
    balancer = new Balancer();
    for (int i = 0; i < 2; i++) {
      REPLICAS.add(
          OperatorProcess.start("--webhook-url", balancer.url(), "--lease-duration", "6s"));
      balancer.ports.add(REPLICAS.get(i).webhookPort());
    }
  }

  @AfterAll
  static void stop() throws IOException {
    REPLICAS.forEach(OperatorProcess::close);
    balancer.close();
    THREADS.shutdownNow();
  }

  private static <T> List<T> together(List<Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    var results = new ArrayList<T>();
    for (Future<T> result : THREADS.invokeAll(tasks)) {
      results.add(result.get());
    }
    return results;
  }

  @Test
  @Order(1)
  void simultaneousDisruptionsLetExactlyOneZoneThrough() throws Exception {
    List<List<Action>> winners =
        together(
            IntStream.range(0, FLEETS)
                .<Callable<List<Action>>>mapToObj(seed -> () -> race(new Random(seed)))
                .toList());

    assertThat(winners.stream().flatMap(List::stream)).hasSize(100).contains(Action.values());
    assertThat(REPLICAS)
        .allSatisfy(
            replica -> {
              assertThat(replica.metric("zonestack_guard_decisions_total{action=\"eviction\""))
                  .isPositive();
              assertThat(replica.metric("zonestack_guard_decisions_total{action=\"downscale\""))
                  .isPositive();
            });
  }

  @Test
  @Order(1)
  void simultaneousDrainsGiveOneZoneItsWholeBudgetAtTheFirstTry() throws Exception {
    try (Fleet fleet = Fleet.rolloutGroup(20, "19").awaitGuarded()) {
      fleet.rule(kubelets -> kubelets.holdTerminating(fleet.all()));
      List<Callable<String>> evictions =
          fleet.pods().keySet().stream()
              .<Callable<String>>map(pod -> () -> pod.charAt(0) + " " + firstAnswer(fleet, pod))
              .toList();

      List<String> answers = together(evictions);

      List<String> admitted = answers.stream().filter(answer -> answer.endsWith(" ok")).toList();
      assertThat(admitted).as("%s", answers).hasSize(19).containsOnly(admitted.get(0));
      assertThat(answers)
          .filteredOn(answer -> !admitted.contains(answer))
          .allMatch(answer -> answer.contains("zone " + admitted.get(0).charAt(0) + " is short"));
    }
  }

  /** Asks again only if the call did not reach the guard, as on an overloaded machine. */
  private static String firstAnswer(Fleet fleet, String pod) {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(2))
        .until(() -> fleet.evict(pod), answer -> !answer.contains("failed calling webhook"));
  }

  private static List<Action> race(Random random) throws Exception {
    var winners = new ArrayList<Action>();
    try (Fleet fleet = Fleet.prepared(1, "0").awaitGuarded()) {
      Outages outages = fleet.watch();
      for (int round = 0; round < ROUNDS_EACH; round++) {
        List<Action> actions =
            Fleet.SETS.stream().map(set -> Action.values()[random.nextInt(3)]).toList();
        winners.add(round(fleet, actions, "app:round-" + round));
        assertThat(outages.overlaps()).as("%s", actions).isEmpty();
      }
    }
    return winners;
  }

  /** Whichever pod goes first stays terminating until every request has its answer. */
  private static Action round(Fleet fleet, List<Action> actions, String image) throws Exception {
    var held = fleet.rule(kubelets -> kubelets.holdTerminating(fleet.all()));
    var line = new CyclicBarrier(3);
    List<String> answers =
        together(
            IntStream.range(0, 3)
                .<Callable<String>>mapToObj(
                    i ->
                        () -> {
                          line.await();
                          return decided(
                              () -> act(fleet, Fleet.SETS.get(i), actions.get(i), image));
                        })
                .toList());

    var going = new AtomicReference<List<String>>(List.of());
    eventually(
        () -> {
          going.set(
              fleet.pods().values().stream()
                  .filter(pod -> pod.path("metadata").has("deletionTimestamp"))
                  .map(pod -> pod.at("/metadata/labels/name").asText())
                  .toList());
          assertThat(going.get()).as("%s gave %s", actions, answers).isNotEmpty();
        });
    List<String> zones = requireNonNull(going.get());
    assertThat(zones).as("%s gave %s", actions, answers).hasSize(1);
    int winner = Fleet.SETS.indexOf(zones.get(0));
    for (int i = 0; i < 3; i++) {
      if (actions.get(i) != Action.ROLLOUT) {
        assertThat(answers.get(i))
            .as("%s gave %s", actions, answers)
            .matches(i == winner ? "ok" : "(429|403) .*zone [abc] is (short|rolling).*");
      }
    }
    fleet.scale(zones.get(0), 1);
    held.close();
    fleet.awaitSettled();
    return actions.get(winner);
  }

  /** Asks again, as a client does, if a busy machine let the guard run out of time. */
  private static String decided(Callable<String> request) {
    var answer = new AtomicReference<String>();
    eventually(
        () -> {
          answer.set(request.call());
          assertThat(answer.get()).doesNotContain("cannot tell whether this is safe");
        });
    return answer.get();
  }

  private static String act(Fleet fleet, String set, Action action, String image) {
    return switch (action) {
      case DOWNSCALE -> fleet.scale(set, 0);
      case EVICTION -> fleet.evict(set + "-0");
      case ROLLOUT -> {
        fleet.release(set, image);
        yield "released";
      }
    };
  }

  @Test
  @Order(2)
  void aRolloutGoesOnWhenItsLeaderIsKilled() {
    try (Fleet fleet = Fleet.rolloutGroup(2, "1").awaitGuarded()) {
      Outages outages = fleet.watch();
      var pending = fleet.rule(kubelets -> kubelets.holdPending(fleet.pod("b-0")));
      fleet.release("app:2");
      eventually(() -> assertThat(fleet.podsWithImage("app:2")).contains("b-0"));

      REPLICAS.stream().filter(OperatorProcess::isLeader).findFirst().orElseThrow().kill();
      eventually(() -> assertThat(fleet.evict("c-0")).contains("zone b is short"));
      pending.close();

      fleet.awaitSettled();
      assertThat(outages.order()).containsExactly("a", "b", "c");
      assertThat(outages.overlaps()).isEmpty();
    }
  }

  @Test
  @Order(3)
  void withTheOperatorDownOnlyGuardedDisruptionsWaitAndCanBeOverridden() {
    try (Fleet fleet = Fleet.prepared(2, "0").awaitGuarded()) {
      REPLICAS.forEach(OperatorProcess::kill);
      fleet.rest.create(
          Kind.STATEFUL_SET,
          fleet.set("a-stranger", 3, Map.of("role", "stranger"), Fleet.zoneOf("a")));
      eventually(
          () ->
              assertThat(fleet.live("a-stranger").at("/status/readyReplicas").asInt())
                  .isEqualTo(3));

      assertThat(fleet.scale("a-stranger", 2)).isEqualTo("ok");
      assertThat(fleet.scale("a", 3)).isEqualTo("ok");
      fleet.release("app:2");
      String zone = "topology.kubernetes.io/zone=" + Fleet.zoneOf("a");
      try {
        assertThat(
                fleet
                    .cluster
                    .kubectl("drain", "-l", zone, "--pod-selector", "role=stranger")
                    .orThrow())
            .contains("pod/a-stranger-0 evicted");
      } finally {
        fleet.cluster.kubectl("uncordon", "-l", zone).orThrow();
      }
      assertThat(fleet.scale("b", 1)).contains("failed calling webhook");
      assertThat(fleet.evict("c-0")).contains("failed calling webhook");

      fleet
          .cluster
          .kubectl(
              "label", "namespace", fleet.namespace, "zonestack.io/guard=disabled", "--overwrite")
          .orThrow();
      eventually(() -> assertThat(fleet.scale("b", 1)).isEqualTo("ok"));
      assertThat(fleet.evict("c-0")).isEqualTo("ok");
    }
  }
}
