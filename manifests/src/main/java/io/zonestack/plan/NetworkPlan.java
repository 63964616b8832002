package io.zonestack.plan;

import io.zonestack.api.HashRing;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Findings;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How Loki's pods reach each other and the world.
 *
 * @param advertisesPodIp whether a pod gives the ring its pod IP, or lets Loki search for one
 * @param proxyEnv the proxy variables that are set, by their upper-case names
 * @deprecated This is an internal part of a {@link Plan}, and was public by accident. Read the
 *     rendered objects instead.
 */
@Deprecated
public record NetworkPlan(boolean advertisesPodIp, boolean ipv6, Map<String, String> proxyEnv) {
  static NetworkPlan of(ZoneStackSpec spec, Findings findings) {
    HashRing ring = Binder.orEmpty(spec.hashRing(), HashRing.class);
    HashRing.Memberlist memberlist = Binder.orEmpty(ring.memberlist(), HashRing.Memberlist.class);
    boolean podIp = memberlist.instanceAddrType() != HashRing.AddressType.DEFAULT;
    boolean ipv6 = Boolean.TRUE.equals(memberlist.enableIPv6());
    if (ipv6 && !podIp) {
      findings.problem(
          "spec.hashRing.memberlist.instanceAddrType", "must be podIP with enableIPv6");
    }
    Map<String, String> env = new TreeMap<>();
    ZoneStackSpec.Proxy proxy = spec.proxy();
    if (proxy != null) {
      put(env, "HTTP_PROXY", proxy.httpProxy(), "httpProxy", findings);
      put(env, "HTTPS_PROXY", proxy.httpsProxy(), "httpsProxy", findings);
      put(env, "NO_PROXY", proxy.noProxy(), "noProxy", findings);
    }
    if (env.containsKey("HTTPS_PROXY") && !env.containsKey("NO_PROXY")) {
      findings.warning(
          "spec.proxy.noProxy",
          "is empty, so Loki's components call each other through the proxy;"
              + " list .cluster.local and the pod network");
    }
    return new NetworkPlan(podIp, ipv6, Collections.unmodifiableMap(env));
  }

  private static void put(
      Map<String, String> env,
      String name,
      @Nullable String value,
      String field,
      Findings findings) {
    if (value == null || value.isBlank()) {
      return;
    }
    // The message does not quote the value, because a proxy's URL can hold a password.
    if (value.strip().chars().anyMatch(Character::isISOControl)) {
      findings.problem(
          "spec.proxy." + field, "holds a line break or a control character; write it on one line");
    }
    env.put(name, value.strip());
  }
}
