package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookBuilder;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the two webhook configurations whenever they differ from the hooks. Only the leader uses
 * it. The two kinds share no Java type, so it handles both as JSON trees.
 */
final class Registrar {
  private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);

  private final OperatorContext context;
  private final WebhookSettings settings;
  private final WebhookConfigurations configurations;
  private final Supplier<Optional<OwnerReference>> owner;

  /**
   * What we last sent, and what the API server stored. Other admission controllers may add to our
   * configuration, and without this record we would write it again for ever.
   */
  private final Map<Kind, List<JsonNode>> lastApplied = new HashMap<>();

  Registrar(
      OperatorContext context,
      WebhookSettings settings,
      WebhookConfigurations configurations,
      Supplier<Optional<OwnerReference>> owner) {
    this.context = context;
    this.settings = settings;
    this.configurations = configurations;
    this.owner = owner;
  }

  /** Writes one configuration, with those of the hooks that are of its kind. */
  void register(Kind kind, List<Hook> hooks, String caBundle) {
    ObjectNode desired = desired(kind, hooks, caBundle);
    JsonNode wanted = comparedFields(desired, desired);
    ObjectNode live = configurations.get(kind).orElse(null);
    if (live != null) {
      JsonNode found = comparedFields(live, desired);
      if (wanted.equals(found) || List.of(wanted, found).equals(lastApplied.get(kind))) {
        return;
      }
      WebhookConfigurations.refuseOtherInstall(context, live);
      desired.withObject("/metadata").set("resourceVersion", live.at("/metadata/resourceVersion"));
    }
    ObjectNode stored = context.leaderRest().apply(kind, desired);
    lastApplied.put(kind, List.of(wanted, comparedFields(stored, desired)));
    var names = desired.path("webhooks").valueStream().map(hook -> hook.path("name").asText());
    LOG.info("Registered {} {}", kind.kind(), names.toList());
  }

  private ObjectNode desired(Kind kind, List<Hook> hooks, String caBundle) {
    ObjectNode desired = kind.skeleton(WebhookConfigurations.KEY);
    ObjectMetaBuilder metadata =
        new ObjectMetaBuilder()
            .withName(WebhookConfigurations.KEY.name())
            .addToLabels(Keys.NAME, Keys.MANAGER)
            .addToAnnotations(WebhookConfigurations.INSTALL_NAMESPACE, context.scope().home());
    owner.get().ifPresent(metadata::addToOwnerReferences);
    boolean guards = kind.equals(WebhookConfigurations.VALIDATING);
    for (Hook hook : hooks) {
      Match match = hook.isGuard() == guards ? hook.match().get().orElse(null) : null;
      if (match != null) {
        metadata.addToAnnotations(match.annotations());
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
            .withObjectSelector(new LabelSelector());
    match.conditions().forEach((name, cel) -> webhook.addNewMatchCondition(cel, name));
    ObjectNode tree = Json.tree(webhook.build());
    // A mutating webhook has the fields of a validating one, and this one more.
    return hook.isGuard() ? tree : tree.put("reinvocationPolicy", "Never");
  }

  /** Returns the fields whose change calls for a write. Others' annotations are not among them. */
  private static JsonNode comparedFields(ObjectNode configuration, ObjectNode desired) {
    JsonNode metadata = configuration.path("metadata");
    ArrayNode fields =
        Json.MAPPER
            .createArrayNode()
            .add(configuration.get("webhooks"))
            .add(metadata.get("ownerReferences"));
    desired
        .at("/metadata/annotations")
        .forEachEntry((key, unused) -> fields.add(metadata.path("annotations").get(key)));
    return fields;
  }
}
