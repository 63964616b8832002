package io.zonestack.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * A certificate that a stack with internal TLS needs. Its Secret has the keys tls.crt, tls.key and
 * ca.crt. Every certificate is for client authentication, and one with DNS names is for server
 * authentication too.
 *
 * @param holder a component's id, {@link #OPERATOR} or {@link #PROMETHEUS}
 * @param dnsNames the names that it is valid for
 */
public record Certificate(String holder, String secretName, List<String> dnsNames) {
  public static final String OPERATOR = "operator";
  public static final String PROMETHEUS = "prometheus";

  /** Copies the list, so that the caller cannot change a plan through it. */
  public Certificate {
    dnsNames = List.copyOf(dnsNames);
  }

  /** The name of the Secret with a holder's certificate. */
  public static String secretName(String stack, String holder) {
    return stack + "-" + holder + "-internal-tls";
  }

  /**
   * The name of the Secret with the CA, if the operator issues the certificates. No pod mounts it.
   */
  public static String caSecretName(String stack) {
    return stack + "-internal-ca";
  }

  /** The name that the operator verifies in a component's certificate, in any cluster domain. */
  public static String dnsName(String stack, String component, String namespace) {
    return "%s-%s-http.%s.svc".formatted(stack, component, namespace);
  }

  /** Whether its holder accepts connections with it. */
  public boolean serves() {
    return !dnsNames.isEmpty();
  }

  static List<Certificate> of(Plan plan) {
    List<Certificate> all = new ArrayList<>();
    for (ComponentPlan each : plan.components()) {
      Component component = each.component();
      String name = plan.serverName(component);
      List<String> names =
          plan.namespace() == null
              ? List.of(name)
              : List.of(name, dnsName(plan.name(), component.id(), plan.namespace()));
      all.add(of(plan, component.id(), component.runsLoki() ? names : List.of()));
    }
    all.add(of(plan, OPERATOR, List.of()));
    all.add(of(plan, PROMETHEUS, List.of()));
    return List.copyOf(all);
  }

  private static Certificate of(Plan plan, String holder, List<String> dnsNames) {
    return new Certificate(holder, secretName(plan.name(), holder), dnsNames);
  }
}
