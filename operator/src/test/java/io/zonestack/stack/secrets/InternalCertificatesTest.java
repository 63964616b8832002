package io.zonestack.stack.secrets;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.pki.CertificateSet;
import io.zonestack.pki.Leaf;
import io.zonestack.pki.TlsSecret;
import io.zonestack.plan.Certificate;
import io.zonestack.plan.Digests;
import io.zonestack.plan.Plan;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackFixtures;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.testing.TestStack;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class InternalCertificatesTest {
  private static final String YAML = TestStack.PINNED + "  internalTLS: {enabled: true}";
  private static final Plan PLAN = StackFixtures.plan(YAML);
  private static final String CA = "logs-internal-ca";
  private static final String QUERIER = "logs-querier-internal-tls";
  private static final String OURS =
      "ownerReferences: [{uid: %s, controller: true}]".formatted(StackFixtures.UID);
  private static final Map<String, Leaf> WANTED =
      PLAN.certificates().stream()
          .collect(
              Collectors.toMap(
                  Certificate::secretName,
                  each -> new Leaf(Set.copyOf(each.dnsNames()), each.serves())));
  private static final CertificateSet ISSUED =
      new CertificateSet(null, Map.of()).renewed(WANTED, bundle -> true, StackFixtures.NOW);

  private final Map<String, ObjectNode> cluster = new HashMap<>();
  private final StackSecrets secrets =
      new StackSecrets(
          (kind, key) -> Optional.ofNullable(cluster.get(key.name())),
          StackFixtures.stack(YAML, "{}"));

  @Test
  void theCaIsWrittenBeforeItsLeaves() throws StackRefusedException {
    onDay(0).issue(PLAN);

    assertThat(written()).hasSize(1 + PLAN.certificates().size()).startsWith(CA);
  }

  @Test
  void aUsersOwnCertificatesAreUsedAndNeverWritten() throws StackRefusedException {
    storeAll("labels: {}");
    cluster.remove("logs-prometheus-internal-tls");

    assertThat(onDay(80).issue(PLAN)).isEqualTo(Digests.of(requireNonNull(ISSUED.ca()).caData()));
    UnusedSecrets.prune(
        secrets, StackFixtures.plan(TestStack.PINNED), new StackFixtures().observed());
    assertThat(written()).isEmpty();
  }

  @Test
  void aGapInAUsersOwnCertificatesRefusesTheSpec() {
    storeAll("labels: {}");
    cluster.remove(QUERIER);

    assertThatThrownBy(() -> onDay(0).issue(PLAN))
        .hasMessageContaining("Secret " + QUERIER + " is missing");
  }

  @Test
  void aUsersCertificateFromAnotherCaRefusesTheSpec() {
    storeAll("labels: {}");
    CertificateSet other =
        new CertificateSet(null, Map.of()).renewed(WANTED, bundle -> true, StackFixtures.NOW);
    store(QUERIER, requireNonNull(other.leaves().get(QUERIER)), "labels: {}");

    assertThatThrownBy(() -> onDay(0).issue(PLAN)).hasMessageContaining("is not signed by a CA");
  }

  @Test
  void aStrangersSecretAmongOursIsReportedAndTheRestAreRenewed() throws StackRefusedException {
    storeAll(OURS);
    store(QUERIER, requireNonNull(ISSUED.leaves().get(QUERIER)), "labels: {}");

    onDay(61).issue(PLAN);

    assertThat(written()).hasSize(PLAN.certificates().size() - 1).doesNotContain(QUERIER, CA);
    assertThat(secrets.problems()).singleElement().asString().contains(QUERIER);
  }

  @Test
  void aStrangersCaIsNeverUsedToSign() {
    store(CA, requireNonNull(ISSUED.ca()), "labels: {}");

    assertThatThrownBy(() -> onDay(0).issue(PLAN))
        .hasMessageStartingWith("Secret " + CA + " exists and does not belong");
  }

  @Test
  void anotherStacksCertificateIsANameConflictAndNotAUsersOwn() {
    String shared = "logs-index-gateway-internal-tls";
    store(
        shared,
        requireNonNull(ISSUED.leaves().get(shared)),
        "labels: {%s: %s, %s: logs-index}".formatted(Keys.MANAGED_BY, Keys.MANAGER, Keys.INSTANCE));

    assertThatThrownBy(() -> onDay(0).issue(PLAN))
        .hasMessageStartingWith("Secret " + shared + " belongs to the stack logs-index;");
  }

  @Test
  void restoredSecretsKeepTheirKeys() throws StackRefusedException {
    storeAll("labels: " + Json.tree(PLAN.labels()));

    assertThat(onDay(1).issue(PLAN)).isEqualTo(Digests.of(requireNonNull(ISSUED.ca()).caData()));
    assertThat(written()).isEmpty();
  }

  @Test
  void certificatesAreRenewedWithoutAPlan() throws StackRefusedException {
    storeAll(OURS);

    onDay(61).renewExisting();

    assertThat(written()).containsExactlyInAnyOrderElementsOf(ISSUED.leaves().keySet());
    assertThat(secrets.changes().get(0).summary()).endsWith("data.tls.key: (hidden) -> (hidden)");
  }

  @Test
  void aFailedPodDoesNotHoldBackANewCa() throws StackRefusedException {
    CertificateSet both =
        new CertificateSet(null, ISSUED.leaves())
            .renewed(WANTED, bundle -> false, StackFixtures.NOW);
    store(CA, requireNonNull(both.ca()), OURS);
    both.leaves().forEach((name, leaf) -> store(name, leaf, OURS));
    Pod pod = new Pod();
    pod.setMetadata(
        new ObjectMetaBuilder().addToAnnotations(Keys.INTERNAL_CA_DIGEST, "old").build());
    var observed = new ObservedState(Map.of(), List.of(), List.of(), List.of(pod), List.of());
    var later = new InternalCertificates(secrets, observed, StackFixtures.NOW.plusSeconds(3600));

    later.issue(PLAN);
    assertThat(written()).isEmpty();
    assertThat(secrets.warnings()).singleElement().asString().contains("ReplacingCA");

    pod.setStatus(new PodStatusBuilder().withPhase("Failed").build());
    later.issue(PLAN);
    assertThat(written()).contains(QUERIER);
    assertThat(observed.usesTls()).isFalse();
  }

  private InternalCertificates onDay(int day) {
    return new InternalCertificates(
        secrets, new StackFixtures().observed(), StackFixtures.NOW.plus(Duration.ofDays(day)));
  }

  private List<String> written() {
    return secrets.changes().stream().map(ObjectChange::name).toList();
  }

  private void storeAll(String metadata) {
    store(CA, requireNonNull(ISSUED.ca()), metadata);
    ISSUED.leaves().forEach((name, leaf) -> store(name, leaf, metadata));
  }

  private void store(String name, TlsSecret content, String metadata) {
    cluster.put(
        name,
        StackFixtures.tree(
                "metadata: {name: %s, uid: u, resourceVersion: '1', %s}".formatted(name, metadata))
            .set("data", Json.tree(content.toSecretData())));
  }
}
