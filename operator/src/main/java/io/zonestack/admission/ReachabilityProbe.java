package io.zonestack.admission;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Gauge;
import io.zonestack.kube.Key;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether the API server can reach the webhooks, which a firewall may prevent while every
 * replica looks healthy. The leader makes a dry run that only a webhook of ours is called for.
 */
final class ReachabilityProbe {
  private static final Logger LOG = LoggerFactory.getLogger(ReachabilityProbe.class);
  private static final String NAME = "probe.zonestack.io";
  private static final String LABEL = "zonestack.io/probe";
  private static final Duration PERIOD = Duration.ofSeconds(30);
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** A replica that starts or stops may miss a call or two. */
  private static final int FAILURES_TO_REPORT = 3;

  private final OperatorContext context;
  private final Runnable changed;
  private final WorkQueue<String> queue;
  private int failures;
  private volatile Optional<String> problem = Optional.empty();

  ReachabilityProbe(OperatorContext context, Runnable changed) {
    this.context = context;
    this.changed = changed;
    this.queue = context.leaderQueue("webhook-probe", 1, List.of(), unused -> probe());
    Gauge.builder(
            "zonestack.webhook.unreachable",
            () -> context.leadership().isLeader() && problem.isPresent() ? 1 : 0)
        .description("1 on the leader while the API server cannot reach the webhooks")
        .register(context.metrics());
  }

  Hook hook() {
    Match match =
        Match.inNamespaces(
                "CREATE", "coordination.k8s.io", List.of("leases"), List.of(context.scope().home()))
            .labelled(LABEL);
    return Hook.guard(NAME, 2, () -> Optional.of(match), review -> Answer.allow());
  }

  void probeSoon() {
    queue.addAfter(NAME, RETRY);
  }

  Optional<String> problem() {
    return problem;
  }

  private void probe() {
    Optional<String> failure = failure();
    failures = failure.isPresent() ? failures + 1 : 0;
    if (problem.isPresent() != failures >= FAILURES_TO_REPORT) {
      problem =
          failure.map(
              why ->
                  "the API server cannot reach the operator's webhooks, so evictions and downscales of guarded pods fail; let it through any firewall or NetworkPolicy to the operator's webhook port: "
                      + why);
      LOG.warn("{}", problem.orElse("The API server reaches the webhooks again"));
      changed.run();
    }
    queue.addAfter(NAME, failures > 0 && problem.isEmpty() ? RETRY : PERIOD);
  }

  private Optional<String> failure() {
    Lease lease =
        new LeaseBuilder()
            .withMetadata(new Key(context.scope().home(), NAME).metadata())
            .editMetadata()
            .addToLabels(LABEL, "true")
            .endMetadata()
            .build();
    try {
      context.client().resource(lease).dryRun().create();
      return Optional.empty();
    } catch (KubernetesClientException e) {
      String message = Rest.messageOf(e);
      if (!message.contains("failed calling webhook \"" + NAME)) {
        throw e;
      }
      // A replica of release 0.1.0 answers 404, which shows just as well that it was reached.
      return Optional.of(message)
          .filter(why -> !why.contains("could not find the requested resource"));
    }
  }
}
