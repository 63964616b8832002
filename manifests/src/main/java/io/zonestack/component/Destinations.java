package io.zonestack.component;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Tenants;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.storage.ObjectStore;
import io.zonestack.validation.Endpoint;
import io.zonestack.validation.RulerChecks;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a component calls outside its stack, in the terms that a NetworkPolicy has. A policy knows
 * no host names, so a server is a port at any address. A Service may forward to another port than
 * its own, so a server inside the cluster is its whole namespace too.
 */
final class Destinations {
  static final List<Integer> USUAL_STORE_PORTS = List.of(80, 443, 9000);

  /** The port of the Service "kubernetes", and those that API servers listen on behind it. */
  private static final List<Integer> API_SERVER_PORTS = List.of(443, 6443, 8443);

  /** The port behind an SRV name is not known here. */
  private static final int USUAL_ALERTMANAGER_PORT = 9093;

  private static final String LABEL = "[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?";

  /** SERVICE, SERVICE.NAMESPACE, or a name in NAMESPACE.svc. */
  private static final Pattern IN_CLUSTER =
      Pattern.compile("%s(?:\\.(%s))?|.+?\\.(%s)\\.svc(?:\\..*)?".formatted(LABEL, LABEL, LABEL));

  final SortedSet<Integer> ports = new TreeSet<>();

  /** An empty name stands for the stack's own namespace. */
  final SortedSet<String> namespaces = new TreeSet<>();

  Destinations(Plan plan, ComponentDefinition definition) {
    if (definition.traits.usesStore()) {
      ObjectStore.of(plan.storage().type())
          .endpoint(plan)
          .ifPresentOrElse(this::add, () -> ports.addAll(USUAL_STORE_PORTS));
      ObjectStore.of(plan.storage().type()).loginEndpoints(plan).forEach(this::add);
    }
    definition.addDestinations(this, plan);
    if (!definition.traits.runsLoki()) {
      // Only Loki uses a proxy.
      return;
    }
    plan.network().proxyEnv().forEach(this::addIfProxy);
    for (JsonNode variable : plan.component(definition.component).pod().env()) {
      addIfProxy(variable.path("name").asText(), variable.path("value").asText());
    }
  }

  /** Adds the servers that authenticate and authorize the gateway's callers. */
  void addAuthorities(GatewayPlan gateway) {
    if (gateway.reviewsTokens()) {
      ports.addAll(API_SERVER_PORTS);
    }
    for (Tenants.Authentication tenant : gateway.authentication()) {
      if (tenant.oidc() != null) {
        Endpoint.of(requireNonNull(tenant.oidc().issuerURL())).ifPresent(this::add);
        // An issuer may publish its keys on another server.
        ports.add(443);
      }
    }
    Tenants.Opa opa = gateway.authorization().opa();
    if (opa != null) {
      Endpoint.of(requireNonNull(opa.url())).ifPresent(this::add);
    }
  }

  /** Adds the Alertmanagers, and the server or the proxy that takes remote writes. */
  void addReceivers(JsonNode ruler) {
    for (JsonNode section :
        Stream.concat(Stream.of(ruler), ruler.path("overrides").valueStream()).toList()) {
      for (JsonNode endpoint : section.at("/alertmanager/endpoints")) {
        RulerChecks.serverOf(endpoint.asText()).ifPresent(this::add);
        if (RulerChecks.isSrv(endpoint.asText())) {
          ports.add(USUAL_ALERTMANAGER_PORT);
        }
      }
    }
    if (ruler.at("/remoteWrite/enabled").asBoolean()) {
      JsonNode client = ruler.at("/remoteWrite/client");
      Endpoint.of(client.path("proxyUrl").asText())
          .or(() -> Endpoint.of(client.path("url").asText()))
          .ifPresent(this::add);
    }
  }

  /** A proxy's address may have a password, and may lack a scheme. */
  private void addIfProxy(String variable, String address) {
    if (variable.toUpperCase(Locale.ROOT).matches("HTTPS?_PROXY")) {
      String scheme = address.startsWith("https:") ? "https://" : "http://";
      Endpoint.of(scheme + address.replaceFirst("^(\\w+://)?(.*@)?", "")).ifPresent(this::add);
    }
  }

  private void add(Endpoint server) {
    ports.add(server.port());
    Matcher service = IN_CLUSTER.matcher(server.host());
    if (server.host().matches("kubernetes\\.default(\\.svc(\\..*)?)?")) {
      ports.addAll(API_SERVER_PORTS);
    } else if (service.matches()) {
      namespaces.add(
          requireNonNullElse(service.group(1), requireNonNullElse(service.group(2), "")));
    }
  }
}
