package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.kube.Json;
import io.zonestack.kube.Rest;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A webhook as the API server has it now.
 *
 * @param namespaces the namespaces that its selector lists by name
 * @param conditions the CEL expressions of its match conditions
 * @param annotations those of its webhook configuration; see {@link Match#annotated}
 */
public record Registered(
    Set<String> namespaces, List<String> conditions, Map<String, String> annotations) {

  /** Reads a validating webhook from the API server, for callers that have no cache. */
  public static Optional<Registered> read(Rest rest, String name) {
    return rest.get(WebhookConfigurations.VALIDATING, WebhookConfigurations.KEY)
        .flatMap(configuration -> in(configuration, name));
  }

  /** Finds the named webhook in a webhook configuration. */
  static Optional<Registered> in(JsonNode configuration, String name) {
    for (JsonNode webhook : configuration.path("webhooks")) {
      if (webhook.path("name").asText().equals(name)) {
        List<String> conditions = webhook.path("matchConditions").findValuesAsText("expression");
        Map<String, String> annotations = Json.strings(configuration.at("/metadata/annotations"));
        return Optional.of(new Registered(namespacesOf(webhook), conditions, annotations));
      }
    }
    return Optional.empty();
  }

  private static Set<String> namespacesOf(JsonNode webhook) {
    Set<String> namespaces = new HashSet<>();
    for (JsonNode term : webhook.at("/namespaceSelector/matchExpressions")) {
      if (term.path("operator").asText().equals("In")) {
        term.path("values").forEach(name -> namespaces.add(name.asText()));
      }
    }
    return namespaces;
  }
}
