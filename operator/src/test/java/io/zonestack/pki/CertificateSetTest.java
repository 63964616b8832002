package io.zonestack.pki;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CertificateSetTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration A_WHILE = CertificateSet.DELIVERY.plusSeconds(1);
  private static final Map<String, Leaf> WANTED =
      Map.of("server", new Leaf(Set.of("a.obs.svc"), true), "client", new Leaf(Set.of(), false));
  private static final CertificateSet FIRST =
      new CertificateSet(null, Map.of()).renewed(WANTED, bundle -> true, START);

  @Test
  void aSetThatIsReadBackNeedsNothingFor60Days() {
    Map<String, TlsSecret> leaves = new HashMap<>();
    FIRST.leaves().forEach((name, leaf) -> leaves.put(name, readBack(leaf)));
    var stored = new CertificateSet(readBack(ca(FIRST)), leaves);

    assertThat(stored.renewed(WANTED, bundle -> true, day(59))).isEqualTo(FIRST);
    assertThat(Leaf.of(leaf(FIRST, "server"))).isEqualTo(WANTED.get("server"));
    assertThat(Leaf.of(leaf(FIRST, "client"))).isEqualTo(WANTED.get("client"));
  }

  @Test
  void leavesAreRenewedAMonthEarlyUnderTheSameBundle() {
    CertificateSet next = FIRST.renewed(WANTED, bundle -> false, day(60));

    assertThat(next.ca()).isEqualTo(FIRST.ca());
    assertThat(leaf(next, "server").expires()).isEqualTo(day(150));
  }

  @Test
  void onlyTheLeafThatLacksANameIsIssuedAgain() {
    Map<String, Leaf> wider = new HashMap<>(WANTED);
    wider.put("server", new Leaf(Set.of("a.obs.svc", "b.obs.svc"), true));

    CertificateSet next = FIRST.renewed(wider, bundle -> true, day(1));

    assertThat(leaf(next, "server").names()).contains("b.obs.svc");
    assertThat(leaf(next, "client")).isEqualTo(leaf(FIRST, "client"));
  }

  @Test
  void aLeafOfAnotherCaIsReplacedAndItsCaIsNotTrusted() {
    CertificateSet other =
        new CertificateSet(null, Map.of()).renewed(WANTED, bundle -> true, START);

    CertificateSet next =
        new CertificateSet(FIRST.ca(), other.leaves()).renewed(WANTED, bundle -> true, START);

    assertThat(next.ca()).isEqualTo(FIRST.ca());
    assertThat(verifies(ca(FIRST).caData(), leaf(next, "server"), START)).isTrue();
  }

  @Test
  void aRenewedCaAndItsPredecessorTrustTheSameLeaves() {
    CertificateSet next = FIRST.renewed(WANTED, bundle -> false, day(2440));

    assertThat(ca(next).identity().expires()).isEqualTo(day(2440 + 3650));
    assertThat(ca(next).trusted()).hasSize(1);
    assertThat(verifies(ca(FIRST).caData(), leaf(next, "server"), day(2440))).isTrue();
  }

  @Test
  void aLostCaIsReplacedInThreeSteps() {
    CertificateSet both =
        new CertificateSet(null, FIRST.leaves()).renewed(WANTED, bundle -> true, day(1));
    assertThat(ca(both).trusted()).hasSize(2);
    assertThat(leaf(both, "server")).isEqualTo(leaf(FIRST, "server"));
    assertThat(both.renewed(WANTED, bundle -> false, day(2))).isEqualTo(both);

    CertificateSet reissued = both.renewed(WANTED, bundle -> true, day(2));
    assertThat(leaf(reissued, "server").isSignedBy(ca(both).identity().certificate())).isTrue();
    assertThat(reissued.renewed(WANTED, bundle -> true, day(2).plusSeconds(60)))
        .isEqualTo(reissued);

    CertificateSet done = reissued.renewed(WANTED, bundle -> true, day(2).plus(A_WHILE));
    assertThat(ca(done).trusted()).containsExactly(ca(both).identity().certificate());
  }

  @Test
  void leavesDoNotExpireWhileAReplacementWaits() {
    CertificateSet both =
        new CertificateSet(null, FIRST.leaves()).renewed(WANTED, bundle -> false, day(1));

    assertThat(both.renewed(WANTED, bundle -> false, day(75))).isEqualTo(both);
    assertThat(leaf(both.renewed(WANTED, bundle -> false, day(76)), "server").expires())
        .isEqualTo(day(166));
  }

  enum Event {
    MINUTE,
    A_WHILE,
    WEEKS,
    RESTART_ONE,
    RESTART_OTHER,
    LOSE_CA,
    LOSE_LEAF
  }

  /** Two peers keep the bundle that they started with, and get their leaves late. */
  @Property(tries = 15, seed = "13")
  void everyPeerTrustsEveryLeafAtEachMoment(
      @ForAll @Size(30) List<Event> events, @ForAll boolean caIsOld) {
    Instant now = caIsOld ? day(2420) : START;
    CertificateSet set = FIRST.renewed(WANTED, bundle -> true, now);
    String[] peers = {ca(set).caData(), ca(set).caData()};
    Map<ServingCertificate, Instant> mountedUntil = new HashMap<>();

    for (Event event : events) {
      boolean settled = ca(set).trusted().size() == 1;
      CertificateSet stored = set;
      switch (event) {
        case MINUTE -> now = now.plusSeconds(60);
        case A_WHILE -> now = now.plus(A_WHILE);
        // A rollout that takes longer than a leaf has left is an outage under any scheme.
        case WEEKS -> now = now.plus(Duration.ofDays(settled ? 20 : 0));
        case RESTART_ONE -> peers[0] = ca(set).caData();
        case RESTART_OTHER -> peers[1] = ca(set).caData();
        case LOSE_CA -> stored = new CertificateSet(null, set.leaves());
        // Without the old key, no new leaf can be trusted until the peers have restarted.
        case LOSE_LEAF -> stored = settled ? new CertificateSet(set.ca(), Map.of()) : set;
      }
      mountedUntil.put(leaf(set, "server"), now.plusSeconds(120));
      set = stored.renewed(WANTED, bundle -> Stream.of(peers).allMatch(bundle::equals), now);
      mountedUntil.put(leaf(set, "server"), now.plusSeconds(120));
      mountedUntil.values().removeIf(now::isAfter);

      for (ServingCertificate mounted : mountedUntil.keySet()) {
        for (String bundle : peers) {
          assertThat(verifies(bundle, mounted, now)).as("after %s", event).isTrue();
        }
      }
    }
  }

  private static boolean verifies(String bundle, ServingCertificate leaf, Instant now) {
    try {
      var parameters =
          new PKIXParameters(
              Pem.decodeCertificates(bundle).stream()
                  .map(ca -> new TrustAnchor(ca, null))
                  .collect(Collectors.toSet()));
      parameters.setRevocationEnabled(false);
      parameters.setDate(Date.from(now));
      var path =
          CertificateFactory.getInstance("X.509").generateCertPath(List.of(leaf.certificate()));
      CertPathValidator.getInstance("PKIX").validate(path, parameters);
      return true;
    } catch (GeneralSecurityException refused) {
      return false;
    }
  }

  private static TlsSecret readBack(TlsSecret secret) {
    return TlsSecret.fromSecretData(secret.toSecretData()).orElseThrow();
  }

  private static TlsSecret ca(CertificateSet set) {
    return requireNonNull(set.ca());
  }

  private static ServingCertificate leaf(CertificateSet set, String name) {
    return requireNonNull(set.leaves().get(name)).identity();
  }

  private static Instant day(int number) {
    return START.plus(Duration.ofDays(number));
  }
}
