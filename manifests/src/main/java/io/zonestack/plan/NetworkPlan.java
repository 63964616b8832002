package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.HashRing;
import io.zonestack.api.Tenants;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How Loki's pods reach each other and the world.
 *
 * @param advertisesPodIp whether a pod gives the ring its pod IP, or lets Loki search for one
 * @param proxyEnv the proxy variables that are set, by their upper-case names
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record NetworkPlan(boolean advertisesPodIp, boolean ipv6, Map<String, String> proxyEnv) {
  /** Whether a stack with this spec takes the cluster's proxy. An empty spec.proxy declines it. */
  public static boolean inheritsProxy(JsonNode spec) {
    String mode = spec.at("/tenants/mode").asText();
    return !spec.hasNonNull("proxy")
        && Stream.of(Tenants.Mode.values())
            .anyMatch(known -> known.reviewsTokens() && known.id().equals(mode));
  }

  static NetworkPlan of(ZoneStackSpec spec, Environment environment, Field field) {
    HashRing ring = Binder.orEmpty(spec.hashRing(), HashRing.class);
    HashRing.Memberlist memberlist = Binder.orEmpty(ring.memberlist(), HashRing.Memberlist.class);
    boolean podIp = memberlist.instanceAddrType() != HashRing.AddressType.DEFAULT;
    boolean ipv6 = Boolean.TRUE.equals(memberlist.enableIPv6());
    if (ipv6 && !podIp) {
      Field type = field.get("hashRing").get("memberlist").get("instanceAddrType");
      type.problem("must be podIP with enableIPv6");
    }
    Map<String, String> env = new TreeMap<>();
    Field proxy = field.get("proxy");
    if (environment.clusterProxy() != null && inheritsProxy(field.value())) {
      proxy = proxy.holding(Trees.mapper().valueToTree(environment.clusterProxy()));
    }
    put(env, "HTTP_PROXY", proxy.get("httpProxy"));
    put(env, "HTTPS_PROXY", proxy.get("httpsProxy"));
    Field noProxy = proxy.get("noProxy");
    put(env, "NO_PROXY", noProxy);
    if (env.containsKey("HTTPS_PROXY") && !env.containsKey("NO_PROXY")) {
      noProxy.warning(
          "is empty, so Loki's components call each other through the proxy;"
              + " list .%s and the pod network"
                  .formatted(
                      requireNonNullElse(
                          Planner.unlessEmpty(spec.clusterDomain()), Plan.DEFAULT_CLUSTER_DOMAIN)));
    }
    return new NetworkPlan(podIp, ipv6, Collections.unmodifiableMap(env));
  }

  private static void put(Map<String, String> env, String name, Field field) {
    String value = field.value().isTextual() ? field.text().strip() : "";
    // The message does not quote the value, because a proxy's URL can hold a password.
    if (value.chars().anyMatch(Character::isISOControl)) {
      field.problem("holds a line break or a control character; write it on one line");
    }
    if (!value.isEmpty()) {
      env.put(name, value);
    }
  }
}
