package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A webhook as the API server has it now.
 *
 * @param namespaces the namespaces that its selector lists by name
 */
public record Registered(Set<String> namespaces) {
  /** Finds the named webhook in a webhook configuration. */
  static Optional<Registered> in(JsonNode configuration, String name) {
    return WebhookConfigurations.entry(configuration, name).map(Registered::of);
  }

  static Registered of(JsonNode webhook) {
    Set<String> namespaces = new HashSet<>();
    for (JsonNode term : webhook.at("/namespaceSelector/matchExpressions")) {
      if (term.path("operator").asText().equals("In")) {
        term.path("values").forEach(name -> namespaces.add(name.asText()));
      }
    }
    return new Registered(namespaces);
  }
}
