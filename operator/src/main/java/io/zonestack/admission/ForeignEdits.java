package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Sorts out what other writers have put into our webhook configurations. */
final class ForeignEdits {
  private static final String TERMS = "/namespaceSelector/matchExpressions";

  private ForeignEdits() {}

  /**
   * Copies the namespace exclusions that others have added to our live webhooks, as a managed
   * control plane does for its own namespaces. One that excludes a namespace which the webhook
   * names is dropped.
   */
  static void keepExclusions(
      ObjectNode desired, JsonNode live, Function<String, Map<String, String>> namespaceLabels) {
    for (JsonNode webhook : desired.path("webhooks")) {
      Set<String> needed = Registered.of(webhook).namespaces();
      WebhookConfigurations.entry(live, webhook.path("name").asText()).stream()
          .flatMap(found -> found.at(TERMS).valueStream())
          .filter(term -> !term.path("key").asText().startsWith("zonestack.io/"))
          .filter(term -> List.of("NotIn", "DoesNotExist").contains(term.path("operator").asText()))
          .filter(
              term ->
                  needed.stream().map(namespaceLabels).noneMatch(labels -> excludes(term, labels)))
          .forEach(term -> webhook.<ArrayNode>withArray(TERMS).add(term));
    }
  }

  private static boolean excludes(JsonNode term, Map<String, String> labels) {
    String value = labels.get(term.path("key").asText());
    return value != null
        && (!term.has("values")
            || term.path("values").valueStream().anyMatch(each -> each.asText().equals(value)));
  }

  /**
   * A JSON patch that removes what an apply cannot, because another manager holds it: a match
   * condition on one of our webhooks, and a webhook of ours that a backup has brought back.
   */
  static ArrayNode removals(ObjectNode desired, JsonNode stored) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    List<JsonNode> ours = WebhookConfigurations.ours(stored).toList();
    // Go backwards, so that each removal leaves the earlier indexes as they are.
    for (int i = stored.path("webhooks").size() - 1; i >= 0; i--) {
      JsonNode webhook = stored.path("webhooks").get(i);
      Optional<JsonNode> wanted =
          WebhookConfigurations.entry(desired, webhook.path("name").asText());
      if (wanted.isEmpty() && ours.contains(webhook)) {
        patch.addObject().put("op", "remove").put("path", "/webhooks/" + i);
      } else if (wanted.isPresent()
          && !wanted.get().path("matchConditions").equals(webhook.path("matchConditions"))) {
        patch
            .addObject()
            .put("op", "replace")
            .put("path", "/webhooks/" + i + "/matchConditions")
            .set("value", wanted.get().get("matchConditions"));
      }
    }
    return patch;
  }
}
