package io.zonestack.release;

import static io.zonestack.testing.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Kubelets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Asks again and again for an eviction that only the webhook refuses: the group has another zone
 * down, and no PodDisruptionBudget. It is a dry run, so a wrong answer changes nothing.
 */
final class GuardWatch implements AutoCloseable {
  private static final String NAMESPACE = "guarded";
  private static final String SET =
      """
      ---
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: ZONE, labels: {rollout-group: db}}
      spec:
        replicas: 1
        updateStrategy: {type: OnDelete}
        selector: {matchLabels: {name: ZONE}}
        template:
          metadata: {labels: {name: ZONE, rollout-group: db}}
          spec: {containers: [{name: db, image: db}]}
      """;

  private final DevCluster cluster;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger refused = new AtomicInteger();
  private final AtomicInteger admitted = new AtomicInteger();
  private List<String> uids = List.of();

  GuardWatch(DevCluster cluster) {
    this.cluster = cluster;
    // The client would otherwise retry each refused eviction for many seconds.
    cluster.client().getConfiguration().setRequestRetryBackoffLimit(0);
  }

  /** Creates the group, waits until the operator guards it, and goes on asking from then on. */
  void start() {
    cluster.kubelets().holdUnready(Kubelets.named(NAMESPACE, "down-0"));
    if (cluster.client().namespaces().withName(NAMESPACE).get() == null) {
      cluster.createNamespace(NAMESPACE, Map.of("zonestack.io/guard", "enabled"));
    }
    String sets = SET.replace("ZONE", "down") + SET.replace("ZONE", "up");
    cluster.kubectlWithInput(sets, "apply", "-n", NAMESPACE, "-f", "-").orThrow();
    eventually(
        () -> {
          evict();
          assertThat(refused).hasPositiveValue();
        });
    admitted.set(0);
    uids = uids();
    var unused = timer.scheduleWithFixedDelay(this::evict, 0, 100, MILLISECONDS);
  }

  /** Waits for one more refusal, then checks that none was admitted and nothing was made anew. */
  void assertNeverDropped() {
    int before = refused.get();
    eventually(() -> assertThat(refused).hasValueGreaterThan(before));
    assertThat(uids()).as("the UIDs of the webhook configurations").hasSize(2).isEqualTo(uids);
    assertThat(admitted).as("evictions that were admitted").hasValue(0);
  }

  /** Returns those of the two webhook configurations that exist. */
  List<HasMetadata> configurations() {
    return Stream.of(MutatingWebhookConfiguration.class, ValidatingWebhookConfiguration.class)
        .<HasMetadata>flatMap(kind -> cluster.client().resources(kind).list().getItems().stream())
        .toList();
  }

  private List<String> uids() {
    return configurations().stream().map(it -> it.getMetadata().getUid()).toList();
  }

  private void evict() {
    var eviction = new EvictionBuilder().withNewMetadata().withName("up-0").endMetadata().build();
    String path = "/api/v1/namespaces/" + NAMESPACE + "/pods/up-0/eviction?dryRun=All";
    try {
      cluster.client().raw(path, "POST", eviction);
      admitted.incrementAndGet();
    } catch (KubernetesClientException e) {
      // Any other failure, such as a call to a replica that is stopping, evicts nothing either.
      if (String.valueOf(e.getMessage()).contains("down-0")) {
        refused.incrementAndGet();
      }
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
