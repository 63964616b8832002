package io.zonestack.guard.model;

import java.net.URI;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Where a pod is told that it is leaving. Only the pod's own address is ever called. */
public record PrepareDownscaleEndpoint(int port, String path) {
  private static final String UNIT = "(?:[A-Za-z0-9._~/-]|%[0-9A-Fa-f]{2})";
  private static final Pattern PATH =
      Pattern.compile(UNIT + "{1,256}(?:\\?(?:" + UNIT + "|[=&,:]){0,256})?");
  private static final Pattern IP =
      Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,3}){3}|[0-9A-Fa-f]*:[0-9A-Fa-f:.]+");

  static boolean isPort(String text) {
    return text.matches("[1-9][0-9]{0,4}") && Integer.parseInt(text) <= 65_535;
  }

  static boolean isPath(String text) {
    return PATH.matcher(text).matches()
        && !text.startsWith("/")
        && !Arrays.asList(text.split("[/?]")).contains("..");
  }

  /**
   * The URL on one pod.
   *
   * @throws IllegalArgumentException when {@code ip} is no IP address
   */
  public URI at(String ip) {
    if (!IP.matcher(ip).matches()) {
      throw new IllegalArgumentException("\"" + ip + "\" is not an IP address");
    }
    return URI.create(
        "http://" + (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port + "/" + path);
  }
}
