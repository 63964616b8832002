package io.zonestack.kube.controller;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.ManualClock;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Scope;
import io.zonestack.kube.StubApiServer;
import io.zonestack.kube.controller.StubLease.Fault;
import io.zonestack.kube.watch.Watches;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The tests take each step themselves, and move the monotonic clock. The lease is 30 s. */
class LeaderElectionTest {
  private static final Duration LEASE = Duration.ofSeconds(30);
  private static final Clock WALL =
      Clock.fixed(Instant.parse("2025-03-01T12:00:00Z"), ZoneOffset.UTC);

  /** As release 0.1.0 writes it, from a host whose clock is years behind. */
  private static final String HELD_BY_OLD =
      """
      {'holderIdentity': 'old', 'leaseDurationSeconds': 60, 'leaseTransitions': 4,
       'acquireTime': '2020-01-01T00:00:00.000000Z', 'renewTime': '2020-01-01T00:00:09.123456Z'}""";

  private final StubApiServer server = new StubApiServer();
  private final StubLease lease = new StubLease();
  private final ManualClock clock = new ManualClock();
  private final Watches watches =
      new Watches(
          new Rest(server.client()), new Scope("ns", Set.of()), Duration.ofMinutes(5), clock);
  private int replicas;

  @BeforeEach
  void serve() {
    server.handle(lease);
  }

  @AfterEach
  void stop() {
    watches.close();
    server.close();
  }

  @Test
  void ofTwoThatRaceForAMissingLeaseOneLeads() {
    LeaderElection a = replica("a");
    LeaderElection b = replica("b");
    watches.close();

    assertThat(leads(a)).isTrue();
    assertThat(leads(b)).isFalse();
    assertThat(lease.spec().path("holderIdentity").asText()).isEqualTo("a");
    assertThat(lease.spec().path("leaseTransitions").asInt(-1)).isZero();
  }

  @Test
  void aTakeoverKeepsTheLeasesAnnotations() {
    lease.put("{}");

    assertThat(leads(replica("a"))).isTrue();
    assertThat(lease.annotations().path("note").asText()).isEqualTo("kept");
  }

  @Test
  void aFrozenLeadersTermEndsBeforeAStandbyTakesOver() {
    LeaderElection a = replica("a");
    assertThat(leads(a)).isTrue();
    LeaderElection b = replica("b");

    pass(19);
    assertThat(a.isLeader()).isTrue();
    pass(1);
    assertThat(a.isLeader()).isFalse();
    pass(10);
    assertThat(leads(b)).isFalse();
    pass(1);
    assertThat(leads(b)).isTrue();

    assertThat(leads(a)).as("the former leader, on waking").isFalse();
    assertThat(lease.spec().path("holderIdentity").asText()).isEqualTo("b");
  }

  @Test
  void eachRenewalRestartsTheTermAndTheStandbysWait() {
    LeaderElection a = replica("a");
    assertThat(leads(a)).isTrue();
    LeaderElection b = replica("b");

    pass(19);
    assertThat(leads(a)).isTrue();
    pass(19);

    assertThat(a.isLeader()).isTrue();
    assertThat(leads(b)).isFalse();
    assertThat(lease.spec().path("leaseTransitions").asInt(-1)).isZero();
  }

  @Test
  void anEarlierReleaseKeepsItsOwnDurationAndCanReadWhatWeWrite() {
    lease.put(HELD_BY_OLD);
    LeaderElection a = replica("a");

    pass(60);
    assertThat(leads(a)).isFalse();
    pass(1);
    assertThat(leads(a)).isTrue();

    assertThat(lease.spec().properties())
        .map(Object::toString)
        .containsExactlyInAnyOrder(
            "holderIdentity=\"a\"",
            "leaseDurationSeconds=30",
            "leaseTransitions=5",
            "acquireTime=\"2025-03-01T12:00:00.000000Z\"",
            "renewTime=\"2025-03-01T12:00:00.000000Z\"");
  }

  @Test
  void aRunningStandbyTakesAReleasedLeaseWithNoTimePassing() {
    LeaderElection a = replica("a");
    assertThat(leads(a)).isTrue();
    try (LeaderElection b = replica("b")) {
      b.start();

      a.close();

      assertThat(a.isLeader()).isFalse();
      eventually(() -> assertThat(b.isLeader()).isTrue());
    }
    assertThat(lease.spec().has("holderIdentity")).isFalse();
  }

  @Test
  void aFormerLeaderDoesNotReleaseAnothersLease() {
    LeaderElection a = replica("a");
    assertThat(leads(a)).isTrue();
    lease.put(HELD_BY_OLD);

    a.close();

    assertThat(lease.spec().path("holderIdentity").asText()).isEqualTo("old");
  }

  @Test
  void aDeletedLeaseIsMadeAgainByItsHolderAtOnceButByAStandbyOnlyLater() {
    LeaderElection a = replica("a");
    assertThat(leads(a)).isTrue();
    LeaderElection b = replica("b");

    lease.delete();
    pass(1);
    assertThat(leads(b)).isFalse();
    assertThat(leads(a)).isTrue();
    assertThat(lease.spec().path("holderIdentity").asText()).isEqualTo("a");

    pass(1);
    lease.delete();
    pass(30);
    assertThat(leads(b)).isFalse();
    pass(1);
    assertThat(leads(b)).isTrue();
  }

  @Test
  void aRenewalWhoseAnswerIsLostExtendsNoTermButKeepsTheLease() {
    LeaderElection a = replica("a");
    assertThat(leads(a)).isTrue();
    pass(10);

    lease.failNextWrite(Fault.LOSE_ANSWER);
    assertThatThrownBy(a::acquireOrRenew).isInstanceOf(KubernetesClientException.class);
    pass(10);

    assertThat(a.isLeader()).isFalse();
    assertThat(leads(a)).isTrue();
  }

  @Test
  void aCallThatHangsIsGivenUp() {
    LeaderElection a = replica("a", Duration.ofSeconds(1));
    lease.failNextWrite(Fault.HANG);

    assertThatThrownBy(a::acquireOrRenew)
        .hasRootCauseMessage("the API server did not answer in time");
    assertThat(a.isLeader()).isFalse();
  }

  private LeaderElection replica(String name) {
    return replica(name, LEASE);
  }

  private LeaderElection replica(String name, Duration duration) {
    var settings = new OperatorContext.Settings(new Scope("ns", Set.of()), name, duration, LEASE);
    var election = new LeaderElection(server.client(), watches, settings, WALL, clock);
    replicas++;
    pass(0);
    return election;
  }

  private static boolean leads(LeaderElection replica) {
    replica.acquireOrRenew();
    return replica.isLeader();
  }

  /** Lets every replica see the Lease as it is, and then moves the clock. */
  private void pass(int seconds) {
    lease.awaitWatchers(replicas);
    clock.advance(Duration.ofSeconds(seconds));
  }
}
