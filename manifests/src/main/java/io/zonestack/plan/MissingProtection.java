package io.zonestack.plan;

import io.zonestack.api.Tenants;
import java.util.ArrayList;
import java.util.List;

/**
 * A way around a stack's gateway that the spec leaves open.
 *
 * @param reason NoInternalTLS, NoNetworkPolicies or PlainHTTP
 * @param problem the field to set, and what can happen until then
 */
public record MissingProtection(String reason, Problem problem) {
  static List<MissingProtection> of(Plan plan) {
    GatewayPlan gateway = plan.gateway();
    if (gateway == null) {
      return List.of();
    }
    List<MissingProtection> missing = new ArrayList<>();
    if (!plan.internalTls()) {
      missing.add(
          of(
              "NoInternalTLS",
              "spec.internalTLS",
              "is off, so whoever reaches Loki's pods can go around the gateway as any tenant;"
                  + " set enabled: true"));
    }
    if (!plan.networkPolicies()) {
      missing.add(
          of(
              "NoNetworkPolicies",
              "spec.networkPolicies",
              "is off, so any pod can join Loki's gossip and remove ingesters from the ring,"
                  + " which needs no certificate; set ruleSet: RestrictIngressEgress"));
    }
    if (!gateway.servesTls()) {
      missing.add(
          of(
              "PlainHTTP",
              "spec.tenants.gateway.tls",
              gateway.mode() == Tenants.Mode.PASSTHROUGH
                  ? "is not set, so the gateway authenticates nobody and callers can name any"
                      + " tenant; give it a certificate, and set spec.tenants.passthrough.ca"
                  : "is not set, so the gateway takes tokens over plain HTTP; give it a"
                      + " certificate and a privateKey"));
    }
    return List.copyOf(missing);
  }

  private static MissingProtection of(String reason, String path, String message) {
    return new MissingProtection(reason, new Problem(path, message));
  }
}
