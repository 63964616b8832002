package io.zonestack.guard.downscale.tracker;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.kube.NoProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sends HTTPS calls through HTTPS_PROXY, unless NO_PROXY names the host. Plain HTTP never goes
 * there, so a cloud's metadata server stays within reach.
 *
 * <p>Google's client reads neither variable. Azure's does only if a JVM property is set, and then
 * sends its calls to the metadata server through the proxy too.
 */
final class HttpsProxy extends ProxySelector {
  private static final Pattern URL =
      Pattern.compile("(?:http://)?([\\w.-]+|\\[[0-9a-fA-F:]+])(?::([0-9]{1,5}))?/?");

  private final String proxy;
  private final String noProxy;

  private HttpsProxy(String proxy, String noProxy) {
    this.proxy = proxy;
    this.noProxy = noProxy;
  }

  /** Without HTTPS_PROXY, the JVM's own proxy properties apply. */
  static ProxySelector of(Map<String, String> environment) {
    String proxy = variable(environment, "HTTPS_PROXY");
    return proxy.isEmpty()
        ? ProxySelector.getDefault()
        : new HttpsProxy(proxy, variable(environment, "NO_PROXY"));
  }

  private static String variable(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "").strip();
    return value.isEmpty()
        ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "").strip()
        : value;
  }

  /** The proxy's URL is checked only here, because one that no call uses does no harm. */
  @Override
  public List<Proxy> select(URI uri) {
    if (!"https".equals(uri.getScheme()) || NoProxy.covers(noProxy, uri)) {
      return List.of(Proxy.NO_PROXY);
    }
    Matcher url = URL.matcher(proxy);
    if (!url.matches()) {
      throw new IllegalArgumentException(
          "HTTPS_PROXY is not like http://HOST:PORT, with no user or password; correct it, or add "
              + uri.getHost()
              + " to NO_PROXY");
    }
    int proxyPort = Integer.parseInt(requireNonNullElse(url.group(2), "80"));
    return List.of(new Proxy(Proxy.Type.HTTP, new InetSocketAddress(url.group(1), proxyPort)));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress address, IOException failure) {
    // There is no other proxy to try, and the caller gets the failure.
  }
}
