package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds this release's ClusterRole to the owners of the webhook configurations, beside the previous
 * release's. OLM deletes the previous role once the new replicas are ready, and garbage collection
 * would then delete a configuration that had no other owner. So a replica is not ready until it has
 * done this. Every replica does it, because the leader may still be one of the previous release.
 */
final class OwnerHandover {
  private static final Logger LOG = LoggerFactory.getLogger(OwnerHandover.class);
  private static final Duration RETRY = Duration.ofSeconds(5);

  private record Added(String configurationUid, String ownerUid) {
    boolean isIn(JsonNode configuration) {
      return configuration.at("/metadata/uid").asText().equals(configurationUid)
          && WebhookConfigurations.ownerUids(configuration).contains(ownerUid);
    }
  }

  private final OperatorContext context;
  private final WebhookConfigurations configurations;
  private final ConfigurationOwner owner;
  private final WorkQueue<Kind> queue;
  private final Map<Kind, Added> added = new ConcurrentHashMap<>();

  OwnerHandover(
      OperatorContext context, WebhookConfigurations configurations, ConfigurationOwner owner) {
    this.context = context;
    this.configurations = configurations;
    this.owner = owner;
    this.queue = context.queue("webhook-owner", 1, configurations.caches(), this::addOwner);
    Runnable checkBoth = () -> WebhookConfigurations.KINDS.forEach(queue::add);
    configurations.onChange(checkBoth);
    checkBoth.run();
  }

  boolean isDone() {
    return added.keySet().containsAll(WebhookConfigurations.KINDS);
  }

  private void addOwner(Kind kind) {
    JsonNode live = configurations.get(kind).orElse(null);
    Added earlier = added.get(kind);
    if (live == null || (earlier != null && earlier.isIn(live))) {
      return;
    }
    OwnerReference role = owner.read().orElse(null);
    if (role != null) {
      String uid = live.at("/metadata/uid").asText();
      apply(kind, uid, role);
      added.put(kind, new Added(uid, role.getUid()));
    } else if (earlier == null) {
      LOG.warn(
          "Not ready until OLM has made this release's ClusterRole, which is to own the {}; to name another role, set ZONESTACK_CLUSTER_ROLE",
          kind.kind());
      queue.addAfter(kind, RETRY);
    }
  }

  /**
   * Applies the reference under a field manager of its own, so that no leader's apply removes it.
   * Garbage collection removes it once the role is gone. With the UID, the apply creates nothing.
   */
  private void apply(Kind kind, String uid, OwnerReference role) {
    HasMetadata configuration =
        kind.equals(WebhookConfigurations.MUTATING)
            ? new MutatingWebhookConfiguration()
            : new ValidatingWebhookConfiguration();
    configuration.setMetadata(
        new ObjectMetaBuilder()
            .withName(WebhookConfigurations.KEY.name())
            .withUid(uid)
            .withOwnerReferences(role)
            .build());
    String manager = "zonestack-owner-" + role.getUid();
    context.client().resource(configuration).fieldManager(manager).serverSideApply();
  }
}
