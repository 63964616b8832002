package io.zonestack.kube;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.fabric8.kubernetes.client.utils.IpAddressMatcher;
import java.net.URI;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Reads NO_PROXY as Go programs do. fabric8's own reader fails on a space or a star, and lets
 * "corp" cover "notcorp".
 */
public final class NoProxy {
  private NoProxy() {}

  /** Returns whether the list exempts this URL. A malformed entry exempts nothing. */
  public static boolean covers(String list, URI url) {
    String host = bare(requireNonNullElse(url.getHost(), "").toLowerCase(Locale.ROOT));
    int port = url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
    return Stream.of(list.toLowerCase(Locale.ROOT).split(","))
        .map(String::strip)
        .anyMatch(entry -> entry.equals("*") || (!entry.isEmpty() && covers(entry, host, port)));
  }

  private static boolean covers(String entry, String host, int port) {
    if (entry.matches("[^/]+/[0-9]{1,3}")) {
      String[] range = entry.split("/");
      return isAddress(host)
          && InetAddresses.isInetAddress(range[0])
          && Integer.parseInt(range[1]) <= InetAddresses.forString(range[0]).getAddress().length * 8
          && new IpAddressMatcher(entry).matches(host);
    }
    HostAndPort parsed;
    try {
      parsed = HostAndPort.fromString(entry);
    } catch (IllegalArgumentException malformed) {
      return false;
    }
    String name = parsed.getHost().replaceFirst("^\\*\\.", ".");
    if (parsed.getPortOrDefault(port) != port) {
      return false;
    }
    if (isAddress(host)) {
      return InetAddresses.isInetAddress(name)
          && InetAddresses.forString(name).equals(InetAddresses.forString(host));
    }
    return name.startsWith(".") ? host.endsWith(name) : ("." + host).endsWith("." + name);
  }

  /** Returns whether a URL's host is an IP address. */
  public static boolean isAddress(String host) {
    return InetAddresses.isInetAddress(bare(host));
  }

  private static String bare(String host) {
    return host.replaceAll("[\\[\\]]", "");
  }
}
