package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookBuilder;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the two webhook configurations whenever they differ from the hooks. Only the leader uses
 * it. The two kinds share no Java type, so it handles both as JSON trees.
 */
final class Registrar {
  private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);

  private static final Duration FIGHT_IS_OVER = Duration.ofMinutes(5);

  private final OperatorContext context;
  private final WebhookSettings settings;
  private final WebhookConfigurations configurations;
  private final ConfigurationOwner owner;

  /**
   * What we last sent, and what the API server stored. Other admission controllers may add to our
   * configuration, and without this record we would write it again for ever.
   */
  private final Map<Kind, List<JsonNode>> lastApplied = new HashMap<>();

  /** How often in a row we have undone another writer's edit, and when we last did. */
  private record Repairs(int count, Instant last) {
    /** The first repairs come at once. After those the pause doubles, up to about a minute. */
    Instant nextAllowed() {
      return count < 3 ? last : last.plusSeconds(1L << Math.min(count - 2, 6));
    }
  }

  private final Map<Kind, Repairs> repairs = new HashMap<>();

  Registrar(
      OperatorContext context,
      WebhookSettings settings,
      WebhookConfigurations configurations,
      ConfigurationOwner owner) {
    this.context = context;
    this.settings = settings;
    this.configurations = configurations;
    this.owner = owner;
  }

  /**
   * Writes one configuration, with those of the hooks that are of its kind.
   *
   * @return when to try again, if the write was put off because another writer keeps undoing it
   */
  Optional<Instant> register(Kind kind, List<Hook> hooks, String caBundle) {
    ObjectNode live = configurations.get(kind).orElse(null);
    // A missing configuration may have gone with its owner, which may have a successor by now. If
    // it has none, this is an uninstall, and naming the deleted owner lets that finish.
    Optional<OwnerReference> role =
        live == null ? owner.read().or(owner::lastKnown) : owner.lastKnown();
    ObjectNode desired = desired(kind, hooks, caBundle, role);
    if (live != null) {
      ForeignEdits.keepExclusions(
          desired, live, name -> context.namespaces().get("", name).orElse(Map.of()));
    }
    JsonNode wanted = comparedFields(desired, desired);
    if (live != null) {
      JsonNode found = comparedFields(live, desired);
      List<JsonNode> last = lastApplied.getOrDefault(kind, List.of());
      if (wanted.equals(found) || List.of(wanted, found).equals(last)) {
        return Optional.empty();
      }
      WebhookConfigurations.refuseOtherInstall(context, live);
      Optional<Instant> later = last.indexOf(wanted) == 0 ? putOffRepair(kind) : Optional.empty();
      if (later.isPresent()) {
        return later;
      }
      desired.withObject("/metadata").set("resourceVersion", live.at("/metadata/resourceVersion"));
    }
    ObjectNode stored =
        removeForeignEdits(kind, desired, context.leaderRest().apply(kind, desired));
    lastApplied.put(kind, List.of(wanted, comparedFields(stored, desired)));
    var names = desired.path("webhooks").valueStream().map(hook -> hook.path("name").asText());
    LOG.info("Registered {} {}", kind.kind(), names.toList());
    return Optional.empty();
  }

  private Optional<Instant> putOffRepair(Kind kind) {
    Instant now = context.clock().instant();
    Repairs before = repairs.get(kind);
    boolean fighting = before != null && now.isBefore(before.last().plus(FIGHT_IS_OVER));
    if (before != null && now.isBefore(before.nextAllowed())) {
      LOG.warn("Another writer keeps changing the {}; see its managedFields", kind.kind());
      return Optional.of(before.nextAllowed());
    }
    repairs.put(kind, new Repairs(before != null && fighting ? before.count() + 1 : 1, now));
    return Optional.empty();
  }

  private ObjectNode removeForeignEdits(Kind kind, ObjectNode desired, ObjectNode stored) {
    ArrayNode patch = ForeignEdits.removals(desired, stored);
    if (patch.isEmpty()) {
      return stored;
    }
    // The patch names entries by index, so it must conflict if they have moved.
    patch
        .addObject()
        .put("op", "replace")
        .put("path", "/metadata/resourceVersion")
        .set("value", stored.at("/metadata/resourceVersion"));
    return context.leaderRest().patch(kind.path(WebhookConfigurations.KEY), patch);
  }

  private ObjectNode desired(
      Kind kind, List<Hook> hooks, String caBundle, Optional<OwnerReference> role) {
    ObjectNode desired = kind.skeleton(WebhookConfigurations.KEY);
    ObjectMetaBuilder metadata =
        new ObjectMetaBuilder()
            .withName(WebhookConfigurations.KEY.name())
            .addToLabels(Keys.NAME, Keys.MANAGER)
            // This asks the admissions enforcer of AKS to leave the configuration alone.
            .addToAnnotations("admissions.enforcer/disabled", "true")
            .addToAnnotations(WebhookConfigurations.INSTALL_NAMESPACE, context.scope().home());
    role.ifPresent(metadata::addToOwnerReferences);
    boolean guards = kind.equals(WebhookConfigurations.VALIDATING);
    for (Hook hook : hooks) {
      Match match = hook.isGuard() == guards ? hook.match().get().orElse(null) : null;
      if (match != null) {
        desired.withArrayProperty("webhooks").add(webhook(hook, match, caBundle));
      }
    }
    return desired.set("metadata", Json.tree(metadata.build()));
  }

  /** Spells out the API server's defaults, so that the result equals what is stored. */
  private ObjectNode webhook(Hook hook, Match match, String caBundle) {
    ValidatingWebhookBuilder webhook =
        new ValidatingWebhookBuilder()
            .withName(hook.name())
            .withFailurePolicy(hook.isGuard() ? "Fail" : "Ignore")
            .withSideEffects(hook.isGuard() ? "NoneOnDryRun" : "None")
            .withMatchPolicy("Equivalent")
            .withTimeoutSeconds(hook.timeoutSeconds())
            .withAdmissionReviewVersions("v1")
            .withClientConfig(settings.clientConfig(context.scope().home(), hook.path(), caBundle))
            .withRules(match.rule())
            .withNamespaceSelector(match.namespaceSelector())
            .withObjectSelector(match.objectSelector());
    match.conditions().forEach((name, cel) -> webhook.addNewMatchCondition(cel, name));
    ObjectNode tree = Json.tree(webhook.build());
    // A mutating webhook has the fields of a validating one, and this one more.
    return hook.isGuard() ? tree : tree.put("reinvocationPolicy", "Never");
  }

  /** Returns the fields whose change calls for a write. Others' additions are not among them. */
  private static JsonNode comparedFields(ObjectNode configuration, ObjectNode desired) {
    JsonNode metadata = configuration.path("metadata");
    ObjectNode webhooks = Json.object();
    WebhookConfigurations.ours(configuration)
        .forEach(webhook -> webhooks.set(webhook.path("name").asText(), webhook));
    ArrayNode fields = Json.MAPPER.createArrayNode().add(webhooks);
    WebhookConfigurations.ownerUids(desired).stream()
        .filter(WebhookConfigurations.ownerUids(configuration)::contains)
        .forEach(fields::add);
    desired
        .at("/metadata/annotations")
        .forEachEntry((key, unused) -> fields.add(metadata.path("annotations").get(key)));
    return fields;
  }
}
