package io.zonestack.plan;

import io.zonestack.api.Tenants;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A way around a stack's gateway that the spec leaves open.
 *
 * @param reason NoInternalTLS, NoNetworkPolicies, PlainHTTP or PlainIngress
 * @param problem the field to set, and what can happen until then
 */
public record MissingProtection(String reason, Problem problem) {
  private static final MissingProtection INTERNAL_TLS =
      of(
          "NoInternalTLS",
          "spec.internalTLS",
          "is off, so whoever reaches Loki's pods can go around the gateway as any tenant;"
              + " set enabled: true");
  private static final MissingProtection POLICIES =
      of(
          "NoNetworkPolicies",
          "spec.networkPolicies",
          "is off, so any pod can join Loki's gossip and remove ingesters from the ring,"
              + " which needs no certificate; set ruleSet: RestrictIngressEgress");
  private static final MissingProtection ANYONE =
      of(
          "PlainHTTP",
          "spec.tenants.gateway.tls",
          "is not set, so the gateway authenticates nobody and callers can name any"
              + " tenant; give it a certificate, and set spec.tenants.passthrough.ca");
  private static final MissingProtection TOKENS =
      of(
          "PlainHTTP",
          "spec.tenants.gateway.tls",
          "is not set, so the gateway takes tokens over plain HTTP; give it a"
              + " certificate and a privateKey");
  private static final MissingProtection INGRESS =
      of(
          "PlainIngress",
          "spec.tenants.disableIngress",
          "is not true, so an Ingress with no host and no certificate takes tokens unencrypted, on"
              + " the same paths as any other stack's; set it to true, and write your own Ingress");

  /** Those whose problem a text quotes, such as the message of a stack's Warning condition. */
  public static List<MissingProtection> quotedIn(String text) {
    return Stream.of(INTERNAL_TLS, POLICIES, ANYONE, TOKENS, INGRESS)
        .filter(each -> text.contains(each.problem().toString()))
        .toList();
  }

  static List<MissingProtection> of(Plan plan) {
    GatewayPlan gateway = plan.gateway();
    if (gateway == null) {
      return List.of();
    }
    List<MissingProtection> missing = new ArrayList<>();
    if (!plan.internalTls()) {
      missing.add(INTERNAL_TLS);
    }
    if (!plan.networkPolicies()) {
      missing.add(POLICIES);
    }
    if (!gateway.servesTls()) {
      missing.add(gateway.mode() == Tenants.Mode.PASSTHROUGH ? ANYONE : TOKENS);
    }
    if (gateway.isExposed() && !gateway.usesRoute(plan.environment())) {
      missing.add(INGRESS);
    }
    return List.copyOf(missing);
  }

  private static MissingProtection of(String reason, String path, String message) {
    return new MissingProtection(reason, new Problem(path, message));
  }
}
