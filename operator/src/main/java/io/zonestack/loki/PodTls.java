package io.zonestack.loki;

import io.zonestack.api.Keys;
import io.zonestack.plan.Certificate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to call a pod that was started with internal TLS. Everything comes from the pod itself, so
 * that both kinds of pod can be called during a rollout, and so that a client certificate goes only
 * to pods of its own namespace.
 *
 * @param secret the name of the Secret with the operator's client certificate
 * @param serverName the name to send as SNI, and to verify
 */
public record PodTls(String namespace, String secret, String serverName) {
  /** Returns null for a pod that serves plain HTTP. */
  public static @Nullable PodTls of(
      String namespace, Map<String, String> labels, Map<String, String> annotations) {
    String stack = labels.get(Keys.INSTANCE);
    String component = labels.get(Keys.COMPONENT);
    return stack == null || component == null || !annotations.containsKey(Keys.INTERNAL_CA_DIGEST)
        ? null
        : new PodTls(
            namespace,
            Certificate.secretName(stack, Certificate.OPERATOR),
            Certificate.dnsName(stack, component, namespace));
  }
}
