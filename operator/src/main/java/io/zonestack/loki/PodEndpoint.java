package io.zonestack.loki;

import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import java.net.URI;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** An HTTP port and path on a pod. The host is always the IP address that the API server gives. */
public record PodEndpoint(int port, String path) {
  private static final String UNIT = "(?:[A-Za-z0-9._~/-]|%[0-9A-Fa-f]{2})";
  private static final Pattern PATH =
      Pattern.compile(UNIT + "{1,256}(?:\\?(?:" + UNIT + "|[=&,:]){0,256})?");
  private static final Pattern IP =
      Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,3}){3}|[0-9A-Fa-f]*:[0-9A-Fa-f:.]+");

  /** Where a Loki ingester is told to flush and leave the ring when it next stops. */
  public static PodEndpoint prepareShutdown(int port) {
    return new PodEndpoint(port, "ingester/prepare_shutdown");
  }

  /** The port of Loki's HTTP API in a stack's pod. */
  public static Optional<Integer> httpPort(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getPorts().stream())
        .filter(port -> Keys.HTTP_PORT_NAME.equals(port.getName()))
        .map(ContainerPort::getContainerPort)
        .findFirst();
  }

  public static boolean isPort(String text) {
    return text.matches("[1-9][0-9]{0,4}") && Integer.parseInt(text) <= 65_535;
  }

  public static boolean isPath(String text) {
    return PATH.matcher(text).matches()
        && !text.startsWith("/")
        && !Arrays.asList(text.split("[/?]")).contains("..");
  }

  /**
   * The URL on one pod.
   *
   * @throws IllegalArgumentException if {@code ip} is not an IP address
   */
  public URI at(String ip, boolean tls) {
    if (!IP.matcher(ip).matches()) {
      throw new IllegalArgumentException("\"" + ip + "\" is not an IP address");
    }
    return URI.create(
        (tls ? "https://" : "http://")
            + (ip.contains(":") ? "[" + ip + "]" : ip)
            + ":"
            + port
            + "/"
            + path);
  }
}
